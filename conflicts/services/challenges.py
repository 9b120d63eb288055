from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, enforce, parse, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Permission, Role
from conflicts.models import Challenge, Deed, Item, Scene
from conflicts.queries.loading import snapshot_of
from conflicts.queries.parties import (
    Matchup,
    check_specialty,
    check_ticks,
    defenders_ticks,
    match,
    match_proposed,
)
from conflicts.queries.sight import in_play, present_in
from conflicts.queries.situation import scene_for
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.wording import circumstances, result_text, with_details
from conflicts.services import chance
from conflicts.services.attention import direct_attention
from conflicts.services.backdating import backdated
from conflicts.services.beast import spend_surge
from conflicts.services.consequences import befall
from conflicts.services.deeds import begin_condition, open_scene, record
from conflicts.services.moves import add_to_line, move_trackers, pay
from conflicts.services.scenes import bring_into_scene
from conflicts.services.trackers import change_humanity
from rulebook.character.in_force import distinct
from rulebook.play import challenges as rule
from rulebook.play import consequences, results, secrecy
from rulebook.play.challenges import Attempt
from rulebook.play.moves import Move
from rulebook.play.pools import Pool
from rulebook.play.results import Result
from rulebook.rulesets import sentences

A_PLAYERS = {
    "attack",
    "traits",
    "against",
    "spend_willpower",
    "throw",
    "ticks",
    "potency",
    "specialty",
}


def _result(matchup: Matchup) -> Result:
    if result := results.result(matchup.rules, matchup.pools, matchup.tried, chance.source):
        return result
    raise ValidationError(dict([rule.unsettled(matchup.tried.throw)]))


def _text(matchup: Matchup, result: Result) -> str:
    who = " → ".join(str(x) for x in (matchup.character, matchup.target) if x)
    parts = [result_text(matchup.rules, result, matchup.pools.damage_kind)]
    parts += [ngettext("%d success", "%d successes", n) % n for _dice, n in result.rolls[:1]]
    if matchup.pools.dodged:
        parts += [_("%d dodged") % n for _dice, n in result.rolls[1:]]
    humanity = matchup.character.sheet.rating("humanity")
    if humanity and rule.costs_humanity(matchup.tried, result.succeeded):
        parts.append(_("1 Humanity lost"))
    details = (
        [str(matchup.item)]
        if matchup.item
        else [matchup.rules.gear[x].name for x in matchup.tried.weapon]
    )
    offered = distinct([*matchup.ticks, *consequences.ticks(matchup.pools)])  # to either side
    details += circumstances(matchup.tried.throw, matchup.tried.ticks, offered)
    details += sentences.quality(matchup.pools.own.quality)
    return with_details(f"{who}, {matchup.tried.name}: {'; '.join(parts)}", details)


def _as_known(matchup: Matchup, result: Result) -> dict[str, Any]:
    pools = matchup.pools
    known = matchup.known
    found = secrecy.as_known(pools.own, known.own, next(iter(result.rolls), None), chance.source)
    if matchup.target and known.opposing.parts != pools.opposing.parts:
        found["opposing"] = known.opposing.parts
    return found


def _apply_outcomes(deed: Deed, challenge: Challenge, matchup: Matchup, result: Result) -> None:
    pools = matchup.pools
    hers, theirs = consequences.of_challenge(pools, result)
    if hers and pools.own.force:
        challenge.changes = befall(
            deed, matchup.character, pools.own.force, hers, pools.damage_kind
        )
    if theirs and matchup.target and (force := pools.opposing.force):
        challenge.target_changes = befall(deed, matchup.target, force, theirs, pools.damage_kind)
    if hers or theirs:
        challenge.save(update_fields=["changes", "target_changes"])


def _new(member: Member, matchup: Matchup, scene: Scene | None, openly: bool) -> Challenge:
    return Challenge(
        chronicle_id=member.chronicle_id,
        scene=scene,
        character=matchup.character,
        target=matchup.target,
        item=matchup.item,
        attempt=matchup.tried.model_dump(mode="json", exclude_defaults=True),
        openly=openly,
        anonymous=matchup.unseen,
    )


def _leave_condition(deed: Deed, who: Character, own: Pool, condition: str) -> None:
    if because := own.force and own.force.immunity(condition):
        name = sentences.condition(deed.by.rules, condition)
        add_to_line(deed, who, [consequences.immunity_line(name, because)])
    else:
        begin_condition(deed, who, condition)


def _apply_result(
    deed: Deed, challenge: Challenge, matchup: Matchup, result: Result, overruling: Overruling
) -> None:
    who = matchup.character
    target = matchup.target
    tried = matchup.tried
    pools = matchup.pools
    if tried.spend_willpower:
        pay(deed, who, {"willpower": -1})
    for side, pool in ((who, pools.own), (target, pools.opposing)):
        if side and pool.surged:
            spend_surge(deed, side)
    if target and tried.attack:
        secret = target if challenge.anonymous else None
        direct_attention(deed, who, target, "attack", secret_from=secret)
        for kind, points in result.wounds.items():
            move_trackers(deed, {target: Move(damage=points, damage_kind=kind)})
    if condition := rule.aftermath(matchup.rules, tried, bool(challenge.succeeded)):
        _leave_condition(deed, who, pools.own, condition)
    if rule.costs_humanity(tried, bool(challenge.succeeded)):
        change_humanity(deed, who, -1, _("Failed at a breaking point"), overruling)


def _carry_out(
    member: Member,
    snapshot: Snapshot,
    challenge: Challenge,
    matchup: Matchup,
    overruling: Overruling,
    at: datetime | None = None,
) -> Challenge:
    result = _result(matchup)
    pools = matchup.pools
    scene = challenge.scene
    deed = record(member, _text(matchup, result), scene, overruling=overruling, at=at)
    challenge.created_at = at or challenge.created_at
    challenge.status = Challenge.Status.DONE
    challenge.deed = deed
    challenge.terms = pools.own.parts
    challenge.opposing = pools.opposing.parts
    challenge.succeeded = result.succeeded
    challenge.critical = result.critical
    challenge.damage = result.damage
    challenge.damage_kind = result.worst or pools.damage_kind
    challenge.lighter_damage = result.lighter
    challenge.dodged = pools.dodged
    challenge.throws = list(result.rolls)
    challenge.as_known = _as_known(matchup, result)
    if scene and not deed.was_told_late and (order := snapshot.orders.get(scene.pk)):
        challenge.combat_id = order.combat_id
        challenge.turn = order.now.turn
    challenge.save()
    _apply_result(deed, challenge, matchup, result, overruling)
    _apply_outcomes(deed, challenge, matchup, result)
    return challenge


@service(Permission.RUN_SCENES)
def settle_challenge(
    member: Member,
    /,
    character: Character,
    target: Character | None = None,
    *,
    item: Item | None = None,
    scene: Scene | None = None,
    override: str = "",
    shown: str | None = None,
    at: datetime | None = None,
    **attempt: Any,
) -> Challenge:
    """`attempt` is as in `Attempt`. A target knows of an attack, and of nothing else."""
    with backdated(member, at, [character, target]) as at:
        cast = Character.objects.open_to(member)
        character = reload_visible(cast, character)
        target = target and reload_visible(cast, target)
        item = item and reload_visible(Item.objects.visible_to(member), item)
        scene = (
            open_scene(member, scene)
            if scene
            else scene_for(member, character, *filter(None, [target]), at=at)
        )
        snapshot = snapshot_of(member, scene, character, target, at=at)
        matchup = match(snapshot, member, character, target, parse(Attempt, attempt), item, scene)
        check_shown(shown, matchup.lines)
        check_ticks(matchup.tried.ticks, matchup.ticks)
        overruling = enforce(member, matchup.refusals, override)
        if scene and character.is_active and character.pk not in snapshot.present[scene.pk]:
            bring_into_scene(member, scene, [character])
        challenge = _new(member, matchup, scene, openly=bool(matchup.tried.attack))
        return _carry_out(member, snapshot, challenge, matchup, overruling, at)


@service(Role.PLAYER)
def propose_challenge(
    member: Member,
    /,
    character: Character,
    target: Character | None = None,
    *,
    item: Item | None = None,
    **attempt: Any,
) -> Challenge:
    """It waits until the target's player agrees. A roll against nobody is made at once."""
    character = reload_visible(in_play(member), character)
    tried = parse(Attempt, attempt)
    if tried.model_dump(exclude_defaults=True).keys() - A_PLAYERS:
        raise PermissionDenied(_("Only a storyteller records results, modifiers and difficulties."))
    scene = scene_for(member, character)
    if target and not scene:
        raise Conflict(_("Join a scene first, or ask a storyteller to record it."))
    target = target and reload_visible(present_in(member, scene), target)
    item = item and reload_visible(Item.objects.visible_to(member), item)
    snapshot = snapshot_of(member, scene, character, target)
    matchup = match(snapshot, member, character, target, tried, item)
    check_ticks(tried.ticks, matchup.ticks)
    if tried.specialty:
        check_specialty(member, character, rule.traits_of(member.rules, tried))
    overruling = enforce(member, matchup.refusals)
    challenge = _new(member, matchup, scene, openly=True)
    if not target and member.rules.ruleset.rolls_dice:
        return _carry_out(member, snapshot, challenge, matchup, overruling)
    if not (target and (tried.attack or tried.against)):
        raise ValidationError(
            {"against": _("Choose whom it is against, and with what they resist.")}
        )
    if not (tried.throw or member.rules.ruleset.rolls_dice):
        raise ValidationError(dict([rule.unsettled(None)]))
    earlier = Challenge.objects.filter(character=character, status=Challenge.Status.PENDING)
    earlier.update(status=Challenge.Status.WITHDRAWN)
    challenge.save()
    return challenge


def _pending(member: Member, challenge: Challenge) -> Challenge:
    challenge = reload_visible(Challenge.objects.visible_to(member).with_names(), challenge)
    if not challenge.is_pending:
        raise Conflict(_("That has been settled already."))
    return challenge


@service(Role.PLAYER)
def agree(
    member: Member,
    challenge: Challenge,
    override: str = "",
    ticks: Sequence[str] = (),
    shown: str | None = None,
) -> Challenge:
    """`ticks` are the defender's, on top of those that were proposed."""
    challenge = _pending(member, challenge)
    if not (challenge.target and challenge.target.is_open_to(member)):
        raise PermissionDenied(_("The other player or a storyteller has to agree to that."))
    snapshot = snapshot_of(member, challenge.scene, challenge.character, challenge.target)
    proposed = challenge.attempt
    if ticks:
        challenge.attempt = proposed | {"ticks": [*proposed.get("ticks", ()), *ticks]}
    matchup = match_proposed(snapshot, member, challenge)
    challenge.attempt = proposed  # as an undo leaves it
    offered = (
        matchup.ticks if member.runs_scenes else defenders_ticks(snapshot, member.rules, challenge)
    )
    check_ticks(ticks, offered)
    if member.runs_scenes:  # the lines are not for players
        check_shown(shown, matchup.lines)
    else:
        prices = consequences.check_prices(challenge.target.name, matchup.known.opposing.force)
        enforce(member, prices)
    if matchup.refusals and not member.runs_scenes:  # they are the other player's secret
        raise Conflict(_("This one needs a storyteller."))
    challenge.answered_at = timezone.now()
    return _carry_out(
        member, snapshot, challenge, matchup, enforce(member, matchup.refusals, override)
    )


@service(Role.PLAYER)
def drop_challenge(member: Member, challenge: Challenge) -> Challenge:
    """Its player withdraws it, or the other side turns it down."""
    challenge = _pending(member, challenge)
    own = challenge.character.is_played_by(member)
    challenge.status = Challenge.Status.WITHDRAWN if own else Challenge.Status.DECLINED
    challenge.answered_at = None if own else timezone.now()
    challenge.save(update_fields=["status", "answered_at"])
    return challenge

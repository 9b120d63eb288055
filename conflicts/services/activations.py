from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.moments import moment
from chronicles.core.services import enforce, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Permission, Role
from conflicts.models import Activation, Aim, Scene
from conflicts.queries import previews, situation
from conflicts.queries.aiming import Aiming
from conflicts.queries.loading import snapshot_of
from conflicts.queries.parties import check_specialty, check_ticks
from conflicts.queries.sight import is_unseen, present_in
from conflicts.queries.situation import moves_trackers, scene_for
from conflicts.queries.states import state_of
from conflicts.queries.ticks import against_a_power, sole_target
from conflicts.queries.wording import request_lines
from conflicts.services.backdating import backdated
from conflicts.services.carrying_out import Checked, at_others, carry_out, keep_timing
from conflicts.services.deeds import open_scene, record
from conflicts.services.scenes import bring_into_scene
from rulebook.core.dice import AGAIN
from rulebook.core.refusals import Refusal
from rulebook.core.words import no_such
from rulebook.play import focus, rolls, using, workings
from rulebook.play.challenges import Party
from rulebook.play.using import Choices, Target

MAX_TARGETS = 50


def _throw_faults(member: Member, use: Activation, targets: Sequence[Target]) -> dict[str, str]:
    power = member.rules.powers[use.power]
    choices = Choices(**use.choices)
    user = Party(use.character.name, use.character.sheet)
    return dict(rolls.faults(member.rules, user, power, targets, choices))


def _check(member: Member, use: Activation, aims: Sequence[Aim], at: datetime) -> Checked:
    rules = member.rules
    choices = Choices(**use.choices)
    power = rules.powers[use.power]
    if faults := dict(using.faults(power, choices)):
        raise ValidationError(faults)
    aimed_at = [aim.target for aim in aims]
    snapshot = snapshot_of(member, use.scene, use.character, *aimed_at, at=use.as_of)
    when = situation.timing_of(snapshot, member, use)
    user = situation.user_of(snapshot, member, use.character, when, at)
    targets = situation.targets_of(snapshot, member, use.character, at_others(use, aims), use.scene)
    faults = _throw_faults(member, use, targets)
    if not member.runs_scenes:  # a tie with no other pool waits for a storyteller to give one
        faults.pop("difficulty", None)
    if faults:
        raise ValidationError(faults)
    if not focus.needs_focus(power):
        for aim in aims:
            aim.attention = None
    broken = using.refusals(rules, user, power, targets, choices)
    if member.runs_scenes and choices.ticks:  # a player ticks a defence only as she agrees
        broken += workings.check_targets_prices(rules, power, targets, choices.ticks)
    if not moves_trackers(member, use, at):
        broken = [x for x in broken if x.code not in using.BY_TRACKERS]
    return Checked(at, snapshot, when, targets, broken)


def _check_ticks(member: Member, use: Activation, aims: Sequence[Aim], checked: Checked) -> None:
    choices = Choices(**use.choices)
    if choices.ticks:
        power = member.rules.powers[use.power]
        aiming = Aiming(checked.snapshot, member, use.character, power, choices)
        on_herself = len(checked.targets) < len(aims)
        check_ticks(choices.ticks, aiming.ticks(checked.targets, on_herself))


def _check_figures(member: Member, use: Activation, aims: Sequence[Aim], shown: str | None) -> None:
    if shown is not None:
        power = member.rules.powers[use.power]
        choices = Choices(**use.choices)
        preview = previews.of_power(member, use.character, power, aims, use.scene, choices)
        check_shown(shown, preview.lines)


def _needs_ruling(member: Member, use: Activation) -> bool:
    return rolls.needs_ruling(member.rules, member.rules.powers[use.power])


def _over_vitae_limit(member: Member, use: Activation) -> Refusal | None:
    power = member.rules.powers[use.power]
    user = use.character
    return using.over_a_turn(member.rules, user.name, user.sheet, power, Choices(**use.choices))


def _scene_for(
    member: Member,
    scene: Scene | None,
    user: Character,
    targets: Sequence[Character],
    at: datetime | None,
) -> Scene | None:
    if not scene:
        # A player's own scene comes first: which scene their target is in may be a secret.
        return scene_for(member, user, *(targets if member.runs_scenes else ()), at=at)
    scene = open_scene(member, scene)
    if member.runs_scenes:
        bring_into_scene(member, scene, [user])
    reload_visible(Character.objects.filter(presences__scene=scene), user)
    return scene


def _check_may_say(member: Member, choices: Choices, speaks_for_others: bool) -> None:
    plain = replace(choices, succeeded=None, successes=None, throw=None, difficulty=None)
    plain = replace(plain, modifier=0, target_modifier=0, again=AGAIN, rote=False)
    gives_results = plain != choices
    if (gives_results or speaks_for_others) and not member.runs_scenes:
        message = _("Only a storyteller records results, modifiers and earlier times.")
        raise PermissionDenied(message)


def _check_named(
    member: Member, power: str, targets: Sequence[Character], answering: set[Character]
) -> None:
    if power not in member.rules.powers:
        raise ValidationError({"power": no_such(power)})
    if len(targets) > MAX_TARGETS or not answering <= set(targets):
        message = _("Name up to %(most)d targets, among them all who relent or resist.")
        raise ValidationError({"targets": message % {"most": MAX_TARGETS}})


def _aims(member: Member, use: Activation, targets: Sequence[Character]) -> list[Aim]:
    allowed = present_in(member, None if member.runs_scenes else use.scene)
    ids = list(dict.fromkeys(x.pk for x in targets))
    found = allowed.in_bulk(ids)
    if len(found) < len(ids):
        raise Http404
    return [
        Aim(chronicle_id=use.chronicle_id, activation=use, place=place, target=found[pk])
        for place, pk in enumerate(ids)
    ]


@service(Role.PLAYER)
def use_power(
    member: Member,
    /,
    character: Character,
    power: str,
    targets: Sequence[Character] = (),
    *,
    scene: Scene | None = None,
    relenting: Collection[Character] = (),
    resisting: Collection[Character] = (),
    openly: bool = False,
    at: datetime | None = None,
    paid_then: bool = False,
    override: str = "",
    shown: str | None = None,
    **choices: Any,
) -> Activation:
    """`choices` are as in `Choices`.

    A player's rite, or power on another, waits for a ruling. An open one may instead be agreed.
    One of an earlier night moves no tracker, unless it was `paid_then`, with no signal.
    """
    said = Choices(**choices)
    _check_named(member, power, targets, {*relenting, *resisting})
    # She may say how a throw went that her targets must agree to, or that is against nobody.
    is_alone = not targets and member.rules.powers[power].difficulty is not None
    if is_alone or (openly and set(targets) - {character}):
        said = replace(said, throw=None)
    _check_may_say(member, said, bool(at or relenting or resisting))
    with backdated(member, at, [character, *targets]) as at:
        user = reload_visible(Character.objects.open_to(member), character)
        if not (user.is_active or situation.has_left_play_since(user, at)):
            raise Http404
        if said.specialty:
            check_specialty(member, user, rolls.traits_of(member.rules.powers[power]))
        scene = _scene_for(member, scene, user, targets, at)
        use = Activation(chronicle_id=member.chronicle_id, scene=scene, character=user, power=power)
        use.name = member.rules.powers[power].name
        use.choices = choices
        use.openly = openly
        use.paid_then = paid_then
        use.as_of = at
        use.created_at = moment(at)
        aims = _aims(member, use, targets)
        for aim in aims:
            aim.relents = aim.target in relenting
            aim.resists = aim.target in resisting
        if openly and is_unseen(member, user, [aim.target for aim in aims]):
            use.choices["unseen"] = True
        _check_figures(member, use, aims, shown)

        _carry_out_or_ask(member, use, aims, use.created_at, override)
    return use


def _carry_out_or_ask(
    member: Member, use: Activation, aims: Sequence[Aim], at: datetime, override: str
) -> None:
    checked = _check(member, use, aims, at)
    _check_ticks(member, use, aims, checked)
    broken = checked.broken
    # If no turn allows that much Vitae, a player may ask for a ruling instead of being refused.
    asks = [] if member.runs_scenes else [x for x in broken if x == _over_vitae_limit(member, use)]
    overruling = enforce(member, [x for x in broken if x not in asks], override)
    # Aimed at herself, a throw has no other player to agree to it.
    needs_throw = bool(aims) and rolls.is_thrown(member.rules, member.rules.powers[use.power])
    must_wait = checked.targets or asks or needs_throw or _needs_ruling(member, use)
    if member.runs_scenes or not must_wait:
        carry_out(member, use, aims, checked, overruling)
    else:
        keep_timing(use, checked.when)
        use.save()
        Aim.objects.bulk_create(aims)


def _pending(member: Member, use: Activation) -> tuple[Activation, list[Aim]]:
    use = reload_visible(
        Activation.objects.visible_to(member).select_related("character", "scene"), use
    )
    if not Activation.objects.pending().filter(pk=use.pk).exists():
        raise Conflict(_("That has been settled already."))
    return use, list(use.aims.select_related("target"))


def _note_answer(use: Activation, at: datetime) -> None:
    use.asked_choices = use.choices
    use.answered_at = at


@service(Permission.RUN_SCENES)
def allow(
    member: Member,
    /,
    use: Activation,
    override: str = "",
    shown: str | None = None,
    figures: str | None = None,
    **choices: Any,
) -> Activation:
    """Rules on a player's request: it is rolled, or its result is given.

    `shown` is what was seen of the request, and `figures` what was seen of its preview.
    """
    use, aims = _pending(member, use)
    check_shown(shown, request_lines(use, aims))
    at = timezone.now()
    _note_answer(use, at)
    use.choices = use.choices | choices
    checked = _check(member, use, aims, at)
    _check_figures(member, use, aims, figures)
    if "ticks" in choices:
        _check_ticks(member, use, aims, checked)
    carry_out(member, use, aims, checked, enforce(member, checked.broken, override))
    return use


def _answer(member: Member, use: Activation, aims: Sequence[Aim], **answer: bool) -> list[Aim]:
    """For each target whom the member plays. The caller saves them."""
    if not (own := [aim for aim in at_others(use, aims) if aim.target.is_open_to(member)]):
        raise PermissionDenied(_("Only a target can answer that."))
    for aim in own:
        if answer.get("resists") and not aim.target.counters(member.rules)["willpower"]:
            raise Conflict(_("%(name)s has no Willpower left.") % {"name": aim.target})
        for name, value in answer.items():
            setattr(aim, name, value)
    return own


def _save_answers(aims: Sequence[Aim]) -> None:
    """After the power has been checked, since any write has its scene loaded again."""
    for aim in aims:
        aim.save(update_fields=["relents", "agrees", "resists"])


def _are_all_there(use: Activation, aims: Sequence[Aim]) -> bool:
    everybody = {use.character_id, *(aim.target_id for aim in aims)}
    if not use.scene:
        return True
    return everybody <= set(use.scene.presences.values_list("character", flat=True))


def _settle_if_answered(
    member: Member, use: Activation, aims: Sequence[Aim], ticked: Sequence[str] = ()
) -> None:
    """Whatever stands in its way may be the user's secret, so it is left for staff to rule on."""
    others = at_others(use, aims)
    if not all(aim.relents or aim.agrees for aim in others) or _needs_ruling(member, use):
        return
    if any(aim.agrees for aim in others) and not _are_all_there(use, aims):
        return
    checked = _check(member, use, aims, timezone.now())
    if not checked.broken and not _throw_faults(member, use, checked.targets):
        _note_answer(use, checked.at)
        if ticked:
            use.choices = use.choices | {"ticks": [*use.choices.get("ticks", ()), *ticked]}
        carry_out(member, use, aims, checked, enforce(member, ()))


def _check_targets_ticks(
    member: Member, use: Activation, aims: Sequence[Aim], ticked: Sequence[str]
) -> None:
    if not (target := sole_target(member, aims)):
        raise Conflict(_("This one needs a storyteller."))
    known = state_of(member.rules, target, known=True)
    check_ticks(ticked, against_a_power(member.rules, use, target, known))
    hers = Target(target.name, target.sheet, state=known)
    power = member.rules.powers[use.power]
    enforce(member, workings.check_targets_prices(member.rules, power, [hers], ticked))


@service(Role.PLAYER)
def relent(member: Member, use: Activation) -> Activation:
    """The power succeeds on her, once its other targets have answered too."""
    use, aims = _pending(member, use)
    own = _answer(member, use, aims, relents=True)
    _settle_if_answered(member, use, aims)
    _save_answers(own)
    return use


@service(Role.PLAYER)
def agree(
    member: Member, /, use: Activation, resists: bool = False, ticks: Sequence[str] = ()
) -> Activation:
    """A target accepts the throw that its user gave, or that the dice be rolled.

    `ticks` are her own, on top of those that were asked for.
    """
    use, aims = _pending(member, use)
    rules = member.rules
    power = rules.powers[use.power]
    resists = resists and rolls.is_opposed(rules, power)
    own = _answer(member, use, aims, agrees=True, resists=resists)
    if rolls.is_thrown(rules, power) and not use.choices.get("throw"):
        raise Conflict(_("No throw was given. Relent, or leave it to a storyteller."))
    if ticks:
        _check_targets_ticks(member, use, aims, ticks)
    _settle_if_answered(member, use, aims, ticks)
    if ticks and not use.deed:  # they would be lost while it waited
        raise Conflict(_("This one needs a storyteller."))
    _save_answers(own)
    return use


@service(Role.PLAYER)
def dispute(member: Member, use: Activation) -> Activation:
    """A target does not agree, so it waits for a ruling."""
    use, aims = _pending(member, use)
    _save_answers(_answer(member, use, aims, agrees=False))
    return use


@service(Role.PLAYER)
def drop_request(member: Member, use: Activation, shown: str | None = None) -> Activation:
    """A storyteller declines it, or its player withdraws it. Nothing has been paid."""
    use, aims = _pending(member, use)
    if not use.character.is_open_to(member):
        raise PermissionDenied(_("Leave it unanswered, and a storyteller will rule."))
    if declined := member.runs_scenes:  # the lines are not for players
        check_shown(shown, request_lines(use, aims))
    use.status = Activation.Status.DECLINED if declined else Activation.Status.WITHDRAWN
    if declined:
        _note_answer(use, timezone.now())
        facts = {"user": use.character, "power": use.name}
        use.dropped_by = record(member, _("Not allowed: %(power)s by %(user)s") % facts, use.scene)
    use.save()
    return use

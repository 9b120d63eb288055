"""A power or a challenge just before its result, as one member may be shown it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Aim, Challenge, Scene
from conflicts.queries import situation
from conflicts.queries.aiming import Aiming, Throws
from conflicts.queries.loading import snapshot_of
from conflicts.queries.parties import Matchup, defenders_ticks, match_proposed
from conflicts.queries.wording import result_text
from rulebook.character.in_force import Tick
from rulebook.core.dice import Part
from rulebook.core.refusals import Refusal
from rulebook.play import bodies, focus, rolls, using
from rulebook.play.challenges import THROWS
from rulebook.play.pools import Pool
from rulebook.play.results import Result
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class ShownPool:
    who: str
    parts: Sequence[Part]
    reminders: Sequence[str] = ()


@dataclass(frozen=True)
class Preview:
    """A player's holds her own pool, and nothing that comes off another's sheet."""

    name: str
    pools: list[ShownPool]
    throws: dict[str, str] = field(default_factory=dict)  # what each comes to, if it is thrown
    is_rolled: bool = False
    notes: list[str] = field(default_factory=list)
    warnings: list[Refusal] = field(default_factory=list)
    ticks: list[Tick] = field(default_factory=list)  # on offer
    if_won: list[str] = field(default_factory=list)  # what a success does, besides a blow's damage
    lines: list[str] = field(default_factory=list)  # see `chronicles.core.shown`
    unattending: list[str] = field(default_factory=list)  # the targets whose attention it lacks

    @property
    def has_pools(self) -> bool:
        return any(x.parts or x.reminders for x in self.pools)


def _meaning(rules: Rules, results: Sequence[Result | None]) -> str:
    """Of one throw, against each of a power's targets."""
    won = [x for x in results if x and x.succeeded]
    if all(results) and 0 < len(won) < len(results):
        return _("Works on %(won)d of %(all)d") % {"won": len(won), "all": len(results)}
    texts = {result_text(rules, x) for x in results}
    return texts.pop() if len(texts) == 1 else result_text(rules, Result(True))


def _against(aiming: Aiming, target: using.Target) -> tuple[Pool, Throws]:
    if target.relents:
        return Pool(), dict.fromkeys(THROWS, Result(True))
    return aiming.against(target)


def of_power(
    member: Member,
    user: Character,
    power: Power,
    aims: Sequence[Aim],
    scene: Scene | None,
    choices: using.Choices,
) -> Preview:
    rules = member.rules
    choices = replace(choices, throw=None, succeeded=None, successes=None)
    snapshot = snapshot_of(member, scene, user, *(aim.target for aim in aims))
    aiming = Aiming(snapshot, member, user, power, choices)
    at_others = [aim for aim in aims if aim.target != user]
    targets = situation.targets_of(snapshot, member, user, at_others, scene)
    on_herself = len(targets) < len(aims)
    against = [(x.name, *_against(aiming, x)) for x in targets]
    against = against or [(_("Against"), *aiming.against(None))]
    own = aiming.own(targets)
    remarks = [translated(power.challenge_remark)] if power.challenge_remark else []
    pools = [ShownPool(user.name, own.parts, remarks + own.reminders)]
    pools += [ShownPool(name, x.parts, x.reminders) for name, x, _throws in against if x.parts]
    throws = dict.fromkeys(THROWS if rolls.is_thrown(rules, power) else (), "")
    if member.runs_scenes:
        throws = {x: _meaning(rules, [each[x] for _name, _parts, each in against]) for x in throws}
    when = situation.timing_in(snapshot, member, user, scene)
    state = situation.user_of(snapshot, member, user, when)
    warnings = [
        *bodies.check_able(state.name, state.conditions),
        *using.cost_refusals(rules, state, power, choices),
    ]
    is_rolled = rolls.is_rolled(rules, power) or rolls.needs_ruling(rules, power)
    ticks = aiming.ticks(targets, on_herself)
    if_won = aiming.if_won(targets, on_herself)
    lines = [f"{x.who}: {describe.terms([*x.parts])}" for x in pools if x.parts] + if_won
    unattending = [x.name for x in targets if focus.needs_focus(power) and not x.attending]
    return Preview(
        power.name, pools, throws, is_rolled, [], warnings, ticks, if_won, lines, unattending
    )


def _challenge_notes(matchup: Matchup) -> list[str]:
    tried = matchup.tried
    notes = []
    if tried.attack:
        more = f"{matchup.pools.margin:+d}".replace("-", "−")
        facts = {"more": more, "kind": describe.damage_kind(matchup.pools.damage_kind)}
        notes.append(_("A hit does its successes %(more)s, as %(kind)s damage.") % facts)
        if lighter := matchup.pools.lighter:
            notes.append(_("Up to %d of it is one step lighter.") % lighter)
        if matchup.pools.dodged:
            notes.append(_("The target dodges: each of their successes cancels one."))
    if tried.frenzy or tried.breaking_point:
        notes.append(_("Give any Beat from the character’s trackers."))
    if tried.breaking_point:
        notes.append(_("A failure costs one Humanity."))
    return notes


def of_challenge(member: Member, matchup: Matchup) -> Preview:
    rules = member.rules
    dice = rules.ruleset.rolls_dice
    name = matchup.tried.name
    if not member.runs_scenes:
        own = matchup.known.own
        pools = [ShownPool(matchup.character.name, own.parts, own.reminders)]
        throws = dict.fromkeys(matchup.by_throw, "")
        return Preview(name, pools, throws, dice, [], matchup.refusals, matchup.ticks)
    own = matchup.pools.own
    other = matchup.pools.opposing
    pools = [
        ShownPool(matchup.character.name, matchup.parts, own.reminders),
        ShownPool(str(matchup.target or _("Against")), other.parts, other.reminders),
    ]
    kind = matchup.pools.damage_kind
    throws = {throw: result_text(rules, x, kind) for throw, x in matchup.by_throw.items()}
    notes = _challenge_notes(matchup) if dice else []
    if (foregone := matchup.pools.foregone) is not None:
        notes.append(_("It cannot fail.") if foregone else _("It cannot succeed."))
    if_won = matchup.follows(matchup.by_throw.get("win") or Result(True))
    ticks = matchup.ticks
    return Preview(name, pools, throws, dice, notes, matchup.refusals, ticks, if_won, matchup.lines)


def of_proposal(member: Member, proposal: Challenge, ticked: Sequence[str]) -> Preview:
    """For staff or its target, with the ticks that she adds to those that were proposed."""
    snapshot = snapshot_of(member, proposal.scene, proposal.character, proposal.target)
    proposed = proposal.tried.ticks
    answered = copy(proposal)
    answered.attempt = proposal.attempt | {"ticks": [*proposed, *ticked]}
    matchup = match_proposed(snapshot, member, answered)
    if member.runs_scenes:
        preview = of_challenge(member, matchup)
    else:
        hers = matchup.known.opposing
        pools = [ShownPool(str(proposal.target), hers.parts, hers.reminders)]
        offered = defenders_ticks(snapshot, member.rules, proposal)
        preview = Preview(matchup.tried.name, pools, ticks=offered)
    chosen = {x.source for x in preview.ticks if x.kind == "choice" and x.slug in proposed}
    left = [
        x
        for x in preview.ticks
        if x.slug not in proposed and not (x.kind == "choice" and x.source in chosen)
    ]
    return replace(preview, ticks=left)

"""What outcomes come to for the character on whom they fall."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rulebook.character import trackers
from rulebook.character.in_force import InForce, Tick, distinct, might_hold
from rulebook.character.state import Source
from rulebook.core.refusals import Refusal
from rulebook.core.words import _
from rulebook.play import harm
from rulebook.play.challenges import Pools
from rulebook.play.moves import Move
from rulebook.play.results import Result, result_facts
from rulebook.rulesets import describe, sentences
from rulebook.rulesets.modifiers import Outcome

Due = tuple[Source, Outcome]


class Given(NamedTuple):
    condition: str
    duration: str | None  # its own
    source: Source
    unnoticed: bool = False  # she is not told of it


@dataclass
class Consequence:
    moves: list[Move] = field(default_factory=list)
    gives: list[Given] = field(default_factory=list)
    lifts: list[str] = field(default_factory=list)
    rouse_checks: int = 0
    humanity: int = 0
    spent: list[Source] = field(default_factory=list)  # effects that count once, and now have

    # In words: what the trackers will show, and the rest.
    tracker_lines: list[str] = field(default_factory=list)
    other_lines: list[str] = field(default_factory=list)
    secret_lines: list[str] = field(default_factory=list)  # those that name a secret from her

    @property
    def lines(self) -> list[str]:
        return self.tracker_lines + self.other_lines

    @property
    def lines_for_her(self) -> list[str]:
        return [x for x in self.lines if x not in self.secret_lines]


def immunity_line(what: str, because: str) -> str:
    return _("immune to %(what)s, by %(power)s") % {"what": what, "power": because}


def _refuse(found: Consequence, force: InForce, what: str, because: str) -> None:
    line = immunity_line(what, because)
    found.other_lines.append(line)
    if any(x.secret and x.name == because for x in force.sources):
        found.secret_lines.append(line)


def _wound(found: Consequence, force: InForce, outcome: Outcome, kind_taken: str) -> None:
    lightest = force.rules.ruleset.damage_kinds[0]
    kind = (kind_taken if outcome.kind == "same" else outcome.kind) or lightest
    if outcome.heal:
        found.moves.append(Move(steps={kind: -outcome.heal}))
        found.tracker_lines.append(_("heals %s") % describe.damage({kind: outcome.heal}))
    if points := harm.suffered(force, outcome.damage):
        kind = harm.kind_suffered(force, kind)
        wounds = harm.by_kind(force.rules, kind, points, harm.eased(force, kind))
        found.moves += [Move(damage=count, damage_kind=name) for name, count in wounds.items()]
        found.tracker_lines.append(describe.damage(wounds))
    elif outcome.damage and (because := force.immunity("damage")):
        _refuse(found, force, _("the damage"), because)


def _hunger_taken(found: Consequence, force: InForce, points: int) -> int:
    """What lessens it does so once."""
    lessening = force.of("hunger-taken")
    found.spent += [x.source for x in lessening if x.source.effect]
    return max(points + sum(x.amount for x in lessening), 0)


def _trackers(found: Consequence, force: InForce, outcome: Outcome) -> None:
    """A creature is untouched in a tracker that it lacks."""
    held = trackers.counters(force.rules, force.sheet, force.state.counters)
    steps = {x: getattr(outcome, x) for x in ("hunger", "vitae", "willpower", "stains")}
    if outcome.kind == "vitae":
        steps["vitae"] += outcome.heal - outcome.damage
    steps = {slug: step for slug, step in steps.items() if slug in held}
    if steps.get("hunger", 0) > 0:
        steps["hunger"] = _hunger_taken(found, force, steps["hunger"])
    steps = {slug: step for slug, step in steps.items() if step}
    found.tracker_lines += [sentences.step(slug, step) for slug, step in steps.items()]
    if steps.get("hunger", 0) < 0:
        found.moves.append(Move(feeds=-steps.pop("hunger"), hunger_floor=harm.hunger_floor(force)))
    if steps:
        found.moves.append(Move(steps=steps))
    if "hunger" not in held:
        return
    if outcome.hunger_to is not None:
        found.moves.append(Move(levels={"hunger": outcome.hunger_to}))
        found.tracker_lines.append(_("Hunger is %d") % outcome.hunger_to)
    if outcome.rouse_checks:
        found.rouse_checks += outcome.rouse_checks
        found.tracker_lines.append(sentences.rouse_checks(outcome.rouse_checks))


def _conditions(found: Consequence, force: InForce, source: Source, outcome: Outcome) -> None:
    if outcome.lifts in force.state.conditions:
        found.lifts.append(outcome.lifts)
        found.other_lines.append(
            _("no longer %s") % sentences.condition(force.rules, outcome.lifts)
        )
    if not outcome.condition:
        return
    name = sentences.condition(force.rules, outcome.condition)
    if because := force.immunity(outcome.condition):
        _refuse(found, force, name, because)
        return
    unnoticed = source.secret and outcome.condition in force.rules.unnoticed
    found.gives.append(Given(outcome.condition, outcome.duration, source, unnoticed))
    found.other_lines.append(name)
    if unnoticed:
        found.secret_lines.append(name)


def of_outcomes(force: InForce, due: Iterable[Due], kind_taken: str = "") -> Consequence:
    """`force` is that of whoever they fall on. `kind_taken` is of the blow that they answer."""
    found = Consequence()
    for source, outcome in due:
        if outcome.kind != "vitae":
            _wound(found, force, outcome, kind_taken)
        _trackers(found, force, outcome)
        _conditions(found, force, source, outcome)
        if outcome.humanity and force.sheet.rating("humanity"):
            found.humanity += outcome.humanity
            found.other_lines.append(sentences.step("humanity", outcome.humanity))
    return found


def of_challenge(both: Pools, result: Result) -> tuple[list[Due], list[Due]]:
    """The outcomes that fall on whoever started it, and on her target."""
    on_starter: list[Due] = []
    on_target: list[Due] = []
    sides = (
        (both.own, result.facts, on_starter, on_target),
        (both.opposing, result_facts(not result.succeeded), on_target, on_starter),
    )
    for pool, facts, on_her, on_the_other in sides:
        for due in pool.force.given(*facts).outcomes("challenge") if pool.force else ():
            (on_her if due[1].on == "user" else on_the_other).append(due)
    return on_starter, on_target


def ticks(both: Pools) -> list[Tick]:
    """Those on the pools, and those that would ward off a Condition which the other side gives."""
    found = [*both.own.ticks, *both.opposing.ticks]
    for pool, other in ((both.own, both.opposing), (both.opposing, both.own)):
        if pool.force and other.force:
            outcomes = [x for source in other.force.sources for x in source.outcomes]
            given = [
                x for x in outcomes if x.at == "challenge" and might_hold(x, other.force.facts)
            ]
            found += pool.force.offers((), [x.condition for x in given if x.condition])
    return distinct(found)


def check_prices(name: str, force: InForce | None) -> Iterator[Refusal]:
    if force and any(x.rouse_checks for _source, x in prices(force)):
        yield from harm.check_rouse(name, force.state.counters)


def unknown_ticks(given: Iterable[str], offered: Iterable[Tick]) -> Iterator[tuple[str, str]]:
    """Field and message."""
    slugs = {x.slug for x in offered}
    for slug in given:
        if slug not in slugs:
            yield "ticks", _("“%s” is not among the ticks for this.") % slug


def prices(force: InForce | None) -> list[Due]:
    """What her ticks cost her, whatever the result."""
    ticked = force.outcomes("challenge") if force else []
    return [(source, x) for source, x in ticked if x.tick and x.on == "user"]

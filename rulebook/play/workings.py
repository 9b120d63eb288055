"""What a power does to its user and one target, as its figures stand when it is used."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import TypeVar

from rulebook.character.in_force import (
    InForce,
    Tick,
    counting,
    distinct,
    in_force,
    might_hold,
    tick_slug,
    ticks_of,
)
from rulebook.character.state import source_of
from rulebook.core.refusals import Refusal
from rulebook.play import rolls
from rulebook.play.challenges import Party, defence, opposing_traits
from rulebook.play.consequences import Due, check_prices, prices
from rulebook.play.pools import OF_A_WOUND, facts_about
from rulebook.play.results import result_facts
from rulebook.play.using import Choices, Target, price
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.circumstances import group_of, hold
from rulebook.rulesets.modifiers import Clause, Modifier, Outcome
from rulebook.rulesets.rules import Rules

C = TypeVar("C", Modifier, Outcome)


@dataclass(frozen=True)
class Working:
    """An effect keeps these, so that a later correction to the power rewrites nothing."""

    modifiers: Sequence[Modifier] = ()
    outcomes: Sequence[Outcome] = ()

    @property
    def at_once(self) -> list[Outcome]:
        return [x for x in self.outcomes if x.at == "works"]

    @property
    def lasting(self) -> "Working":
        """Without what happens at once, but for the Conditions on its target."""
        later = [x for x in self.outcomes if x.at != "works"]
        given = [
            Outcome(on="target", condition=x.condition, duration=x.duration)
            for x in self.at_once
            if x.condition and x.on == "target"
        ]
        return Working(self.modifiers, [*given, *later])

    @property
    def on_user(self) -> "Working":
        modifiers = [x for x in self.modifiers if falls_on(x) == "user"]
        return Working(modifiers, [x for x in self.outcomes if falls_on(x) == "user"])


@dataclass(frozen=True)
class Share:
    """What one use of a power comes to for one target, or for its user where it has none."""

    succeeded: bool
    working: Working
    user: InForce
    target: InForce | None
    on_user: Sequence[Outcome] = ()  # at once
    on_target: Sequence[Outcome] = ()
    prices: list[Due] = field(default_factory=list)  # of the target's ticks

    @property
    def lasting(self) -> "Share":
        """For a power of an earlier night: only the Conditions that go with its effect."""
        given = [x for x in self.working.lasting.at_once if not x.duration]
        return replace(self, on_user=(), on_target=given, prices=[])


def falls_on(clause: Clause) -> str:
    """Whether the user or the target carries it. A challenge's outcomes are all the user's."""
    return "user" if isinstance(clause, Outcome) and clause.at == "challenge" else clause.on


def has_nothing_to_use(power: Power) -> bool:
    """It is always on, and nothing more follows from using it."""
    return power.duration == "passive" and not any(x.at == "works" for x in power.outcomes)


def is_for_a_target(power: Power) -> bool:
    return any(falls_on(x) == "target" for x in (*power.modifiers, *power.outcomes))


def _settled_groups(clause: Modifier | Outcome) -> set[str]:
    """The circumstances that are those of the power's use. The others are asked each time."""
    if isinstance(clause, Modifier):
        return {"result", "target"} if clause.on == "target" else {"result"}
    return set() if clause.at == "challenge" else {"result", "target"}


def _settled(clause: C, facts: Set[str], ticks: Collection[str]) -> C | None:
    groups = _settled_groups(clause)
    when = [x for x in clause.when if group_of(x) in groups]
    unless = [x for x in clause.unless if group_of(x) in groups]
    if not hold(when, unless, facts) or ("lost" in facts and "lost" not in when):
        return None
    if clause.option and tick_slug(clause.option) not in ticks:
        return None
    left = {
        "when": tuple(x for x in clause.when if x not in when),
        "unless": tuple(x for x in clause.unless if x not in unless),
    }
    return clause.model_copy(update={**left, "option": ""})


def _concerned(clauses: Sequence[C], aimed: bool) -> list[C]:
    return [x for x in clauses if aimed or falls_on(x) == "user"]


def working(power: Power, user: InForce, aimed: bool) -> Working:
    """`user` has the circumstances of the result and of the target, if it is `aimed` at one."""
    source = source_of(power, user.sheet.dots(power.discipline))
    modifiers = []
    for listed in _concerned(power.modifiers, aimed):
        if modifier := _settled(listed, user.facts, user.ticks):
            amount = modifier.by + user.scaled(source, modifier.dots, modifier.times)
            worked_out = modifier.model_copy(update={"by": amount, "dots": "", "times": 1})
            modifiers.append(modifier if modifier.changes == "stand-in" else worked_out)

    listed_outcomes = _concerned(power.outcomes, aimed)
    at_once = counting([x for x in listed_outcomes if x.at == "works"], user.facts, user.ticks)
    later = [x for x in listed_outcomes if x.at != "works"]
    kept = filter(None, (_settled(x, user.facts, user.ticks) for x in (*at_once, *later)))
    return Working(modifiers, [user.settled(source, x) for x in kept])


def _is_for_each_target(power: Power) -> bool:
    """What falls on its user happens once, unless it goes by whom she uses it on."""
    hers = [x for x in power.outcomes if x.on == "user" and x.at == "works"]
    return any(group_of(circumstance) == "target" for x in hers for circumstance in x.when)


def _own_ticks(power: Power, facts: Set[str] | None, aimed: bool) -> Iterator[Tick]:
    """With no `facts` about a target, those for any target."""
    outcomes = _concerned(power.outcomes, aimed)
    clauses: list[Clause] = [*_concerned(power.modifiers, aimed), *outcomes]
    yield from (Tick(x.option, power.name, "option") for x in clauses if x.option)
    at_once = [x for x in outcomes if x.at == "works" and (facts is None or might_hold(x, facts))]
    yield from ticks_of(source_of(power), at_once)


def users_ticks(rules: Rules, user: Party, power: Power, aimed: bool) -> list[Tick]:
    """Those that tell her nothing of any target."""
    own = rolls.own_pool(rules, user.sheet, user.state, power, Choices())
    return distinct([*_own_ticks(power, None, aimed), *own.ticks])


def _ticks_against_harm(rules: Rules, power: Power, target: Target) -> list[Tick]:
    at_once = [x for x in power.outcomes if x.at == "works" and x.on == "target"]
    harms = [x.condition for x in at_once if x.condition]
    force = rolls.bearing_on(rules, target, power, ())
    if any(x.damage or x.dots for x in at_once):
        return force.offers(OF_A_WOUND, [*harms, "damage"])
    return force.offers((), harms)


def targets_ticks(rules: Rules, power: Power, target: Target) -> list[Tick]:
    """Those that tell her nothing of its user."""
    party = Party(target.name, target.sheet, target.state)
    if power.attack:
        pool = defence(rules, party, power.attack)
    elif power.against:
        pool = opposing_traits(rules, party, power.against)
    else:
        pool = rolls.defence(rules, target, power, Choices())
    return distinct([*pool.ticks, *_ticks_against_harm(rules, power, target)])


def check_targets_prices(
    rules: Rules, power: Power, targets: Sequence[Target], ticked: Sequence[str]
) -> Iterator[Refusal]:
    """A defence that costs a Rouse check is closed to a target who can make none."""
    for target in targets:
        yield from check_prices(target.name, rolls.bearing_on(rules, target, power, ticked))


def ticks(
    rules: Rules, user: Party, power: Power, targets: Sequence[Target], on_herself: bool = False
) -> list[Tick]:
    """All that bear on a use of it."""
    if not targets:
        return users_ticks(rules, user, power, aimed=on_herself)
    found: list[Tick] = []
    for target in targets:
        both = rolls.pools(rules, user, power, target, Choices())
        found += _own_ticks(power, {*facts_about(rules, target.sheet, target.state)}, aimed=True)
        found += [*both.own.ticks, *both.opposing.ticks]
        found += _ticks_against_harm(rules, power, target)
    return distinct(found)


def on_target(
    rules: Rules,
    user: Party,
    power: Power,
    target: Target | None,
    result: Sequence[str],
    ticked: Collection[str],
    successes: int = 1,
) -> Working:
    """`result` is the circumstances of how it went."""
    facts = [*result, *(facts_about(rules, target.sheet, target.state) if target else ())]
    force = in_force(rules, user.sheet, user.state, facts, ticked)
    return working(power, replace(force, successes=successes), aimed=bool(target))


def _successes(power: Power, result: rolls.PowerResult) -> int:
    """A rite counts those past its target. Whatever works has at least one."""
    return max((result.roll.successes if result.roll else 0) - power.target_successes, 1)


def shares(
    rules: Rules,
    user: Party,
    power: Power,
    targets: Sequence[Target],
    choices: Choices,
    result: rolls.PowerResult,
    on_herself: bool = False,
) -> Iterator[Share]:
    """One for each target, and then one for herself if she is a target or there is none."""
    overall = rolls.TargetResult(result.succeeded, [], critical=result.critical)
    aims: list[tuple[Target | None, rolls.TargetResult]] = [
        *zip(targets, result.fates, strict=True)
    ]
    if on_herself or not targets:
        herself = Target(user.name, user.sheet, state=user.state)
        aims.append((herself if on_herself else None, overall))
    hers = in_force(rules, user.sheet, user.state, ticks=choices.ticks)
    done: list[Outcome] = []
    for target, fate in aims:
        facts = result_facts(fate.succeeded, fate.critical)
        if price(power, choices)["vitae"]:
            facts.append("paid")
        successes = _successes(power, result)
        found = on_target(rules, user, power, target, facts, choices.ticks, successes)
        theirs = rolls.bearing_on(rules, target, power, choices.ticks) if target else None
        on_user = [x for x in found.at_once if x.on == "user" and x not in done]
        done += [] if _is_for_each_target(power) else on_user
        on_the_target = [x for x in found.at_once if x.on == "target"]
        yield Share(fate.succeeded, found, hers, theirs, on_user, on_the_target, prices(theirs))

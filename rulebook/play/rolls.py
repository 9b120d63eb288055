"""Whether a power works: its pool, what opposes it, and the dice or the throw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from rulebook.character.sheet import Sheet
from rulebook.core.dice import WILLPOWER_DICE, Part, Roll, roll, size
from rulebook.core.words import _
from rulebook.play import challenges
from rulebook.play.clash import potency, rated
from rulebook.play.pools import SURGE, Pool, State, pool_of, terms
from rulebook.play.using import Choices, Target
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules
from rulebook.rulesets.tables import PowerPools

WILLPOWER_RESISTANCE = 2


def is_rolled(rules: Rules, power: Power) -> bool:
    return rules.ruleset.rolls_dice and bool(power.attribute)


def listed_pools(rules: Rules, power: Power) -> PowerPools:
    return rules.tables.powers.get(power.slug) or PowerPools(why="none")


def is_thrown(rules: Rules, power: Power) -> bool:
    return bool(listed_pools(rules, power).pool)


def needs_ruling(rules: Rules, power: Power) -> bool:
    """A rite is an extended roll, for which the catalogue has no pool. The table makes it."""
    return rules.ruleset.rolls_dice and power.kind == "rite" and not power.attribute


def is_opposed(rules: Rules, power: Power) -> bool:
    return is_rolled(rules, power) and bool(power.opposition)


def pool(rules: Rules, sheet: Sheet, power: Power) -> list[Part]:
    """Her traits for it. Dice add all dots in the Discipline. Empty where it simply works."""
    if not is_rolled(rules, power):
        return terms(rules, sheet, listed_pools(rules, power).pool)
    parts = terms(rules, sheet, filter(None, (power.attribute, power.skill)))
    pick = max if power.pool_takes == "higher" else min
    discipline = pick(power.pool_disciplines or power.disciplines, key=sheet.dots)
    return [*parts, rated(rules, sheet, f"discipline:{discipline}")]


def defence(rules: Rules, target: Target, power: Power, modifier: int = 0) -> list[Part]:
    """What the victim rolls in a contest, or takes off the pool in a resisted roll."""
    if not is_opposed(rules, power) or target.relents:
        return []
    contested = power.opposition == "contested"
    parts = [rated(rules, target.sheet, f"attribute:{power.opposed_attribute}")]
    if contested:
        parts += potency(rules, target.sheet)
        parts = pool_of(rules, target.sheet, target.state, parts, ()).parts
    if target.resists:
        parts.append(Part(_("Willpower"), WILLPOWER_DICE if contested else WILLPOWER_RESISTANCE))
    if modifier:
        parts.append(Part(_("Modifier"), modifier))
    return parts


@dataclass(frozen=True)
class TargetResult:
    """How it went for one target. `parts` and `roll` are theirs, in a contest."""

    succeeded: bool
    parts: list[Part]
    roll: Roll | None = None


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    parts: list[Part]  # the user's own
    resistance: list[Part]  # what the best defended victim takes off them
    roll: Roll | None
    fates: list[TargetResult]
    difficulty: int | None = None
    surged: bool = False


def own_pool(rules: Rules, sheet: Sheet, state: State, power: Power, choices: Choices) -> Pool:
    if not (parts := pool(rules, sheet, power)):
        return Pool()
    if choices.spend_willpower and is_rolled(rules, power):
        parts.append(Part(_("Willpower"), WILLPOWER_DICE))
    listed = listed_pools(rules, power)
    tags = ["starts", *listed.pool]
    if listed.attack:
        tags += ["attack", f"by-{listed.attack}"]
    return pool_of(rules, sheet, state, parts, tags, choices.modifier)


def opposing_pool(
    rules: Rules, sheet: Sheet, power: Power, target: Target | None, choices: Choices
) -> Pool:
    """What a thrown power is set against. Empty where a storyteller has yet to supply it."""
    listed = listed_pools(rules, power)
    modifier = choices.target_modifier
    if choices.difficulty is not None:
        return challenges.difficulty(choices.difficulty, Pool(), modifier)
    if target and listed.attack:
        # Her Blood Surge is left alone, since its going would betray a secret power.
        state = replace(target.state, conditions={*target.state.conditions} - {SURGE})
        defender = challenges.Party(target.name, target.sheet, state)
        return challenges.defence(rules, defender, listed.attack, modifier)
    if target and listed.against:
        return challenges.opposing_traits(
            rules, target.sheet, target.state, listed.against, modifier
        )
    harder = terms(rules, sheet, filter(None, [listed.harder_by]))
    return challenges.difficulty(listed.difficulty, Pool(), modifier, *harder)


def faults(
    rules: Rules, sheet: Sheet, power: Power, targets: Sequence[Target], choices: Choices
) -> Iterator[tuple[str, str]]:
    """Field and message for a throw that cannot settle it."""
    if choices.throw and rules.ruleset.rolls_dice:
        yield challenges.foreign_to(rules, "throw")
    if is_thrown(rules, power) and choices.throw == "tie" and choices.succeeded is None:
        resisting = [x for x in targets if not x.relents] if targets else [None]
        if not all(opposing_pool(rules, sheet, power, x, choices).parts for x in resisting):
            yield challenges.unsettled(choices.throw)


def _throw(
    rules: Rules, sheet: Sheet, own: Pool, power: Power, targets: Sequence[Target], choices: Choices
) -> Outcome:
    def fate(target: Target | None) -> TargetResult:
        if target and target.relents:
            return TargetResult(True, [])
        against = opposing_pool(rules, sheet, power, target, choices)
        if choices.succeeded is not None:
            return TargetResult(choices.succeeded, against.parts)
        result = challenges.thrown(rules, challenges.Pools(own, against), choices.throw or "win")
        return TargetResult(bool(result and result.succeeded), against.parts)

    fates = list(map(fate, targets))
    alone = fate(None)
    succeeded = any(x.succeeded for x in fates or [alone])
    difficulty = size(alone.parts) if alone.parts and not fates else None
    return Outcome(succeeded, own.parts, [], None, fates, difficulty, own.surged)


def attempt(
    rules: Rules,
    sheet: Sheet,
    power: Power,
    targets: Sequence[Target],
    choices: Choices,
    source: Random,
    state: State = State(),  # noqa: B008 (frozen)
) -> Outcome:
    own_side = own_pool(rules, sheet, state, power, choices)
    if is_thrown(rules, power):
        return _throw(rules, sheet, own_side, power, targets, choices)
    parts = own_side.parts
    defences = [defence(rules, target, power, choices.target_modifier) for target in targets]
    best: list[Part] = max(defences, key=size, default=[]) if power.opposition == "resisted" else []
    resistance = [Part(_("Target’s %(trait)s") % {"trait": x.name}, -x.dice) for x in best]

    own = None
    if choices.successes is not None:
        own = Roll(None, choices.successes)
    elif parts and choices.succeeded is None:
        own = roll(size(parts + resistance), source)
    needed = max(power.target_successes, 1) if needs_ruling(rules, power) else 1
    reached = not own or own.successes >= needed
    works = reached if choices.succeeded is None else choices.succeeded

    def fate(target: Target, theirs: list[Part]) -> TargetResult:
        theirs = theirs if power.opposition == "contested" else []
        if not (own and theirs) or choices.succeeded is not None:
            return TargetResult(works or target.relents, theirs)
        against = roll(size(theirs), source)
        wins = own.successes > against.successes  # a tie is the defender's
        return TargetResult(wins, theirs, against)

    fates = list(map(fate, targets, defences))
    succeeded = any(x.succeeded for x in fates) if fates else works
    return Outcome(succeeded, parts, resistance, own, fates)


def sign_of_the_beast(signs: Sequence[str], source: Random) -> str:
    return source.choice(signs) if signs else _("The lights flicker.")

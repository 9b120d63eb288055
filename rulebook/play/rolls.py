"""Whether a power works: its pool, what opposes it, and the dice."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rulebook.character.sheet import Sheet
from rulebook.core.dice import WILLPOWER_DICE, Part, Roll, roll, size
from rulebook.core.words import _
from rulebook.play.clash import potency, rated
from rulebook.play.using import Choices, Target
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

UNSKILLED_MENTAL, UNSKILLED = -3, -1
WILLPOWER_RESISTANCE = 2


def is_rolled(rules: Rules, power: Power) -> bool:
    return rules.ruleset.rolls_dice and bool(power.attribute)


def needs_ruling(rules: Rules, power: Power) -> bool:
    """A rite is an extended roll, for which the catalogue has no pool. The table makes it."""
    return rules.ruleset.rolls_dice and power.kind == "rite" and not power.attribute


def is_opposed(rules: Rules, power: Power) -> bool:
    return is_rolled(rules, power) and bool(power.opposition)


def pool(rules: Rules, sheet: Sheet, power: Power) -> list[Part]:
    """Attribute + Skill + all dots in the Discipline. Empty where nothing is rolled."""
    if not is_rolled(rules, power):
        return []
    parts = [rated(rules, sheet, f"attribute:{power.attribute}")]
    if power.skill:
        skill = rated(rules, sheet, f"skill:{power.skill}")
        penalty = UNSKILLED_MENTAL if power.skill in rules.ruleset.skills["mental"] else UNSKILLED
        unskilled = Part(_("Unskilled (%(skill)s)") % {"skill": skill.name}, penalty)
        parts.append(skill if skill.dice else unskilled)
    pick = max if power.pool_takes == "higher" else min
    discipline = pick(power.pool_disciplines or power.disciplines, key=sheet.dots)
    return [*parts, rated(rules, sheet, f"discipline:{discipline}")]


def defence(rules: Rules, target: Target, power: Power) -> list[Part]:
    """What the victim rolls in a contest, or takes off the pool in a resisted roll."""
    if not is_opposed(rules, power) or target.relents:
        return []
    contested = power.opposition == "contested"
    parts = [rated(rules, target.sheet, f"attribute:{power.opposed_attribute}")]
    if contested:
        parts += potency(rules, target.sheet)
    if target.resists:
        parts.append(Part(_("Willpower"), WILLPOWER_DICE if contested else WILLPOWER_RESISTANCE))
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


def own_pool(rules: Rules, sheet: Sheet, power: Power, choices: Choices) -> list[Part]:
    parts = pool(rules, sheet, power)
    extra = [
        Part(_("Willpower"), WILLPOWER_DICE * choices.spend_willpower),
        Part(_("Modifier"), choices.modifier),
    ]
    return parts and parts + [part for part in extra if part.dice]


def attempt(
    rules: Rules,
    sheet: Sheet,
    power: Power,
    targets: Sequence[Target],
    choices: Choices,
    source: Random,
) -> Outcome:
    parts = own_pool(rules, sheet, power, choices)
    defences = [defence(rules, target, power) for target in targets]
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
        return TargetResult(
            own.successes > against.successes, theirs, against
        )  # a tie is the defender's

    fates = list(map(fate, targets, defences))
    succeeded = any(x.succeeded for x in fates) if fates else works
    return Outcome(succeeded, parts, resistance, own, fates)


def sign_of_the_beast(signs: Sequence[str], source: Random) -> str:
    return source.choice(signs) if signs else _("The lights flicker.")

"""Health, Willpower, and Hunger or Vitae: which a character has, and how far each runs."""

from dataclasses import dataclass

from rulebook.character.sheet import Sheet
from rulebook.core.words import _
from rulebook.rulesets.rules import Formula, Rules

MAX_HUNGER = 5


@dataclass(frozen=True)
class Tracker:
    slug: str
    name: str
    maximum: int
    at_rest: int


def derive(formula: Formula, sheet: Sheet) -> int:
    return formula.base + sum(sheet.rating(trait) for trait in formula.traits)


def _by_potency(table: tuple[int, ...], sheet: Sheet) -> int:
    return table[max(sheet.potency, 1) - 1]


def vitae_per_turn(rules: Rules, sheet: Sheet) -> int:
    return _by_potency(rules.ruleset.vitae_per_turn, sheet)


def trackers(rules: Rules, sheet: Sheet) -> dict[str, Tracker]:
    ruleset, creature = rules.ruleset, rules.creatures[sheet.creature]
    health, willpower = derive(ruleset.health, sheet), derive(ruleset.willpower, sheet)
    found = [
        Tracker("health", _("Health"), health, health),
        Tracker("willpower", _("Willpower"), willpower, willpower),
    ]
    if ruleset.fuel == "hunger" and sheet.creature == "vampire":
        found.append(Tracker("hunger", _("Hunger"), MAX_HUNGER, 1))
    elif ruleset.fuel == "vitae" and creature.fuel:
        # Other creatures keep their own fuel in the same tracker, under its own name.
        held = _by_potency(ruleset.vitae_held, sheet)
        found.append(Tracker("vitae", creature.fuel, held, held))
    return {tracker.slug: tracker for tracker in found}

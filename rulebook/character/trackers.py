"""Health, Willpower, Hunger or Vitae, and Stains: which a character has, and how far each runs.

What is stored are *counters*: each tracker's level, with the damage of each kind in Health's place,
and the `tally` of Rouse checks that wait for the turn's end. Health's `boxes` depend on what is in
force, so they are passed in: see `figures.health`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from rulebook.character.sheet import Sheet
from rulebook.character.wounds import Wounds
from rulebook.core.words import _
from rulebook.rulesets.rules import Formula, Rules

MAX_HUNGER = 5
MAX_STAINS = 10
MAX_TALLY = 20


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


def besides_health(rules: Rules, sheet: Sheet) -> list[Tracker]:
    ruleset = rules.ruleset
    creature = rules.creatures[sheet.creature]
    willpower = derive(ruleset.willpower, sheet)
    found = [Tracker("willpower", _("Willpower"), willpower, willpower)]
    if ruleset.fuel == "hunger" and sheet.creature == "vampire":
        found.append(Tracker("hunger", _("Hunger"), MAX_HUNGER, 1))
    elif ruleset.fuel == "vitae" and creature.fuel:
        # Other creatures keep their own fuel in the same tracker, under its own name.
        held = _by_potency(ruleset.vitae_held, sheet)
        if sheet.creature == "ghoul":
            held = sheet.rating("attribute:stamina")
        found.append(Tracker("vitae", creature.fuel, held, held))
    if ruleset.has_stains and sheet.creature == "vampire":
        found.append(Tracker("stains", _("Stains"), MAX_STAINS, 0))
    return found


def trackers(rules: Rules, sheet: Sheet, boxes: int) -> dict[str, Tracker]:
    found = [Tracker("health", _("Health"), boxes, boxes), *besides_health(rules, sheet)]
    return {tracker.slug: tracker for tracker in found}


def damage(rules: Rules, sheet: Sheet, stored: Mapping[str, int]) -> dict[str, int]:
    """All of it, even if the track has grown shorter since it was marked."""
    found = {kind: stored.get(kind, 0) for kind in rules.ruleset.damage_kinds}
    if "health" in stored:  # the first release stored only the boxes left
        lost = derive(rules.ruleset.health, sheet) - stored["health"]
        found[rules.ruleset.damage_kinds[0]] = max(lost, 0)
    return found


def wounds(rules: Rules, sheet: Sheet, stored: Mapping[str, int], boxes: int) -> Wounds:
    marked = Wounds(boxes, damage(rules, sheet, stored))
    return marked if marked.left >= 0 else marked.with_marks(marked.marks)


def levels(rules: Rules, sheet: Sheet, stored: Mapping[str, int], boxes: int) -> dict[Tracker, int]:
    stored = {**stored, "health": wounds(rules, sheet, stored, boxes).left}
    return {x: _level(x, stored) for x in trackers(rules, sheet, boxes).values()}


def _level(tracker: Tracker, stored: Mapping[str, int]) -> int:
    return min(stored.get(tracker.slug, tracker.at_rest), tracker.maximum)


def counters(rules: Rules, sheet: Sheet, stored: Mapping[str, int]) -> dict[str, int]:
    plain = {x.slug: _level(x, stored) for x in besides_health(rules, sheet)}
    if "hunger" in plain:
        plain["tally"] = min(stored.get("tally", 0), MAX_TALLY)
    return plain | damage(rules, sheet, stored)


def moved(
    rules: Rules, sheet: Sheet, stored: Mapping[str, int], by: Mapping[str, int]
) -> dict[str, int]:
    """What to store once each counter has gone as far as it will. One at rest is left out."""
    now = counters(rules, sheet, stored)
    after = counters(rules, sheet, {x: max(n + by.get(x, 0), 0) for x, n in now.items()})
    resting = counters(rules, sheet, {})
    return {slug: level for slug, level in after.items() if level != resting[slug]}

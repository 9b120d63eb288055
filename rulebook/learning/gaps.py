"""What a sheet in play is still owed for nothing, as when a roster gave dots and no powers."""

from collections.abc import Iterator

from rulebook.character.sheet import Sheet, knows
from rulebook.learning.checks import is_offered
from rulebook.learning.legality import check_buying
from rulebook.learning.prices import FREE, Purchase, power_price
from rulebook.rulesets.catalogue import Power, Trait
from rulebook.rulesets.rules import Rules


def _for_empty_dots(rules: Rules, sheet: Sheet) -> Iterator[Power]:
    for power in rules.powers.values():
        near = power.kind != "devotion" and any(map(sheet.dots, power.disciplines))
        is_new = near and not knows(rules, sheet, power) and is_offered(rules, power)
        if is_new and power_price(rules, sheet, power) == FREE:
            yield power


def free_powers(rules: Rules, sheet: Sheet) -> list[Power]:
    """Those that an empty dot could bring now."""
    found = _for_empty_dots(rules, sheet)
    return [x for x in found if not check_buying(rules, sheet, Purchase(f"power:{x.slug}"))]


def free_rituals(rules: Rules, sheet: Sheet, kind: str) -> list[Trait]:
    """Those that could be her first, which comes with the Discipline."""
    has_art = any(x.rites == kind and sheet.dots(slug) for slug, x in rules.disciplines.items())
    if not (has_art and rules.ruleset.creation.rituals) or sheet.of_kind(kind):
        return []
    return [x for x in rules.traits.of_kind(kind) if x.is_offered and x.dots[0] == 1]

"""Which Discipline's dot each picked power fills.

A sheet does not say. An amalgam fills a dot of the Discipline that it is listed under, or where
those are full, one of its second Discipline. The house rule `amalgam_slot` says whether a new pick
may do that, and so changing it leaves every sheet as it was.
"""

from collections.abc import Callable, Sequence

from rulebook.character.sheet import Sheet, comes_with_dots, known_powers
from rulebook.rulesets.catalogue import Dots, Power
from rulebook.rulesets.rules import Rules

Dot = tuple[str, int]  # a Discipline, and which of its dots


def is_picked(rules: Rules, power: Power) -> bool:
    """It takes up a dot. Rites and formulae are also sold on their own."""
    if power.kind != "power" or not power.discipline or comes_with_dots(rules, power):
        return False
    return rules.disciplines[power.discipline].price != "alchemy"


def _swapped(rules: Rules, power: Power) -> Power | None:
    """An amalgam as its second Discipline would list it."""
    if not (power.amalgam and power.discipline and is_picked(rules, power)):
        return None
    first = Dots(discipline=power.discipline, dots=power.amalgam.dots)
    return power.model_copy(update={"discipline": power.amalgam.discipline, "amalgam": first})


def ways_to_pick(rules: Rules, power: Power) -> list[Power]:
    """The power, as each Discipline whose dot can bring it would list it."""
    second = _swapped(rules, power) if rules.house.amalgam_slot == "either" else None
    return [power, second] if second else [power]


def picked_with(rules: Rules, power: Power, discipline: str) -> Power:
    return next((x for x in ways_to_pick(rules, power) if x.discipline == discipline), power)


def picks_of(rules: Rules, discipline: str) -> list[Power]:
    """All that its dots can bring."""
    ways = (way for power in rules.powers.values() for way in ways_to_pick(rules, power))
    return sorted((x for x in ways if x.discipline == discipline), key=lambda x: (x.level, x.name))


def _dots_reaching(sheet: Sheet, power: Power) -> list[Dot]:
    slug = power.discipline or ""
    return [(slug, dot) for dot in range(power.level, sheet.dots(slug) + 1)]


def _fill(
    power: Power, filled: dict[Dot, Power], options: Callable[[Power], list[Dot]], tried: set[Dot]
) -> bool:
    """Finds it a dot, moving others along if need be: an augmenting path, as in any matching."""
    for dot in options(power):
        if dot not in tried:
            tried.add(dot)
            if dot not in filled or _fill(filled[dot], filled, options, tried):
                filled[dot] = power
                return True
    return False


def _placed(rules: Rules, sheet: Sheet, powers: Sequence[Power]) -> dict[str, str]:
    """The Discipline of each one's dot, for those that have one. The earlier come first."""

    def as_listed(power: Power) -> list[Dot]:
        return _dots_reaching(sheet, power)

    def either_way(power: Power) -> list[Dot]:
        second = _swapped(rules, power)
        if second and second.amalgam and sheet.dots(power.discipline) >= second.amalgam.dots:
            return as_listed(power) + as_listed(second)
        return as_listed(power)

    filled: dict[Dot, Power] = {}
    left = [x for x in powers if not _fill(x, filled, as_listed, set())]
    for power in left:
        _fill(power, filled, either_way, set())
    return {power.slug: slug for (slug, _dot), power in filled.items()}


def _as_placed(rules: Rules, power: Power, discipline: str | None) -> Power:
    moved = discipline and discipline != power.discipline
    return (_swapped(rules, power) if moved else None) or power


def held(rules: Rules, sheet: Sheet) -> list[Power]:
    """Her powers, each as the Discipline whose dot it fills would list it."""
    powers = known_powers(rules, sheet)
    if not any(x.amalgam for x in powers):
        return powers
    placed = _placed(rules, sheet, [x for x in powers if is_picked(rules, x)])
    return [_as_placed(rules, x, placed.get(x.slug)) for x in powers]


def in_any_empty_dot(rules: Rules, sheet: Sheet, power: Power) -> Power | None:
    """Where amalgams go either way: a new power as it would be held, if a dot is left for it."""
    if rules.house.amalgam_slot != "either" or not is_picked(rules, power):
        return None
    others = [x for x in known_powers(rules, sheet) if is_picked(rules, x) and x != power]
    placed = _placed(rules, sheet, [*others, power])
    if power.slug not in placed or len(placed) == len(_placed(rules, sheet, others)):
        return None
    return _as_placed(rules, power, placed[power.slug])

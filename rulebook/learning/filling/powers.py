"""Disciplines, their powers, and the free ritual."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement

from rulebook.character.sheet import Sheet, is_in_clan, is_thin_blooded
from rulebook.learning.allowances import thin_bloods_dots
from rulebook.learning.checks import DISCIPLINE_MERITS, check_power
from rulebook.learning.filling.chooser import Chooser, is_open
from rulebook.learning.gaps import free_powers, free_rituals
from rulebook.learning.prices import RITUAL_KINDS, buys_single_powers

MAX_CONSIDERED = 5  # Disciplines, since every way to share the dots among them may be tried


def _best_disciplines(chooser: Chooser, sheet: Sheet) -> list[str]:
    """Her clan's first, and then those that she has begun."""
    rules = chooser.rules
    picked = {rules.powers[slug].discipline for slug in sheet.of_kind("power")}
    begun = picked | sheet.of_kind("discipline").keys()
    found = [
        slug
        for slug, discipline in rules.disciplines.items()
        if is_open(discipline) and (not discipline.price or slug in begun)
    ]
    return sorted(
        found, key=lambda x: (not is_in_clan(rules, sheet, x), x not in begun, chooser.rank(x))
    )


def disciplines(chooser: Chooser, sheet: Sheet) -> Sheet:
    rules = chooser.rules
    if buys_single_powers(rules, sheet):
        return _of_a_ghoul(chooser, sheet)
    if is_thin_blooded(rules, sheet) and sheet.creature == "vampire":
        return of_thin_blood(chooser, sheet)
    fallback = None  # for a Discipline that she has begun, whose powers are all restricted
    placed = (x for x in _with_dots(chooser, sheet) if chooser.count(x, "discipline").met)
    for option in chooser.allowed(sheet, placed):
        with_powers = _with_powers(chooser, option)
        if chooser.is_complete(with_powers, "power"):
            return with_powers
        fallback = fallback or with_powers
    return fallback or _with_powers(chooser, sheet)


def _with_dots(chooser: Chooser, sheet: Sheet) -> Iterator[Sheet]:
    """Each way to place the dots that are left, the best first."""
    rules = chooser.rules
    creation = rules.ruleset.creation
    due = creation.ghoul_picks if sheet.creature == "ghoul" else creation.discipline_dots
    held = sheet.of_kind("discipline")
    best = _best_disciplines(chooser, sheet)[:MAX_CONSIDERED]

    def best_first(added: Counter[str]) -> tuple[int, ...]:
        after = added + Counter(held)
        foreign = sum(n for slug, n in added.items() if not is_in_clan(rules, sheet, slug))
        raised = len(added.keys() & held.keys())
        # Two dots in one Discipline and one in each other is the usual shape.
        return foreign, raised, abs(max(after.values(), default=0) - 2), -len(after)

    ways = map(Counter, combinations_with_replacement(best, max(due - sum(held.values()), 0)))
    for added in sorted(ways, key=best_first):
        yield sheet.with_ratings({f"discipline:{x}": sheet.dots(x) + n for x, n in added.items()})


def _with_powers(chooser: Chooser, sheet: Sheet) -> Sheet:
    """The highest power that each empty dot can bring."""
    while True:
        found = filter(is_open, free_powers(chooser.rules, sheet))
        best = sorted(found, key=lambda x: (-x.level, bool(x.amalgam), chooser.rank(x.slug)))
        more = chooser.first(sheet, [sheet.with_ratings({f"power:{x.slug}": 1}) for x in best])
        if more == sheet:
            return sheet
        sheet = more


def _of_a_ghoul(chooser: Chooser, sheet: Sheet) -> Sheet:
    rules = chooser.rules
    for _pick in range(rules.ruleset.creation.ghoul_picks - len(sheet.of_kind("power"))):
        picked = {rules.powers[slug].discipline for slug in sheet.of_kind("power")}
        best = _best_disciplines(chooser, sheet)
        own = [x for x in best if is_in_clan(rules, sheet, x)] or best
        options = [
            sheet.with_ratings({f"power:{power.slug}": 1})
            for slug in sorted(own, key=picked.__contains__)
            for power in rules.powers_of(slug)
            if not any(check_power(rules, sheet, power, 1))
        ]
        sheet = chooser.first(sheet, options)
    return sheet


def of_thin_blood(chooser: Chooser, sheet: Sheet) -> Sheet:
    """The dots that her merits bring."""
    rules = chooser.rules
    if not is_thin_blooded(rules, sheet) or sheet.creature != "vampire":
        return sheet
    if sheet.has_merit(*DISCIPLINE_MERITS) and not sheet.chosen_discipline:
        best = [x for x in _best_disciplines(chooser, sheet) if not rules.disciplines[x].price]
        sheet = replace(sheet, chosen_discipline=next(iter(best), ""))
    brought = [x for x in thin_bloods_dots(rules, sheet) if x and not sheet.dots(x)]
    sheet = sheet.with_ratings({f"discipline:{slug}": 1 for slug in brought})
    return rituals(chooser, _with_powers(chooser, sheet))


def rituals(chooser: Chooser, sheet: Sheet) -> Sheet:
    for kind in RITUAL_KINDS:
        found = free_rituals(chooser.rules, sheet, kind)
        sheet = chooser.first(sheet, [sheet.with_ratings({x.key: 1}) for x in found])
    return sheet

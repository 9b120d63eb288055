"""Her clan, her generation, and the choices of which she has one."""

from collections.abc import Iterator
from dataclasses import replace

from rulebook.character import grants
from rulebook.character.sheet import Sheet
from rulebook.learning.allowances import generations, given_ratings
from rulebook.learning.creation import follow_choices, ways_to_take
from rulebook.learning.filling.chooser import Chooser, is_open
from rulebook.rulesets.rules import Rules

USUAL_GENERATION = 12


def with_a_clan(rules: Rules, sheet: Sheet) -> Sheet:
    """For one who has none: the clan that has most of her dots of Disciplines."""
    clans = [x for x in rules.clans.values() if is_open(x) and x.blood == "clan"]
    if sheet.clan or not clans:
        return sheet
    best = max(clans, key=lambda clan: sum(map(sheet.dots, clan.disciplines)))
    return follow_choices(rules, sheet, replace(sheet, clan=best.slug))


def generation(chooser: Chooser, sheet: Sheet) -> Sheet:
    rules = chooser.rules
    if rules.ruleset.generations and not sheet.rating("generation"):
        usual_first = sorted(generations(rules, sheet), key=lambda n: abs(n - USUAL_GENERATION))
        options = (sheet.with_ratings({"generation": n}) for n in usual_first)
        sheet = chooser.first(sheet, (follow_choices(rules, sheet, x) for x in options))
    free = given_ratings(rules, sheet)["potency"]
    return chooser.first(sheet, [sheet.with_ratings({"potency": max(sheet.potency, free)})])


def _is_due(rules: Rules, sheet: Sheet, kind: str) -> bool:
    required = sheet.creature == "vampire" and kind in rules.ruleset.creation.required
    return required and not sheet.choice(kind)


def choices(chooser: Chooser, sheet: Sheet) -> Sheet:
    kinds = chooser.rules.ruleset.choices
    for kind in kinds:
        if kind != "predator_type" and _is_due(chooser.rules, sheet, kind):
            taken = set(map(sheet.choice, kinds))  # a Mask and a Dirge should differ
            slugs = [x.slug for x in chooser.entries(kind) if x.slug not in taken]
            sheet = chooser.first(sheet, [sheet.with_choice(kind, slug) for slug in slugs])
    return sheet


def predator(chooser: Chooser, sheet: Sheet) -> Sheet:
    """One whose grants all have room on her sheet, if there is one."""
    rules = chooser.rules
    if not _is_due(rules, sheet, "predator_type"):
        return _with_grants_placed(chooser, sheet)
    chosen = (sheet.with_choice("predator_type", x.slug) for x in chooser.entries("predator_type"))
    fallback = None
    for option in chooser.allowed(sheet, (follow_choices(rules, sheet, x) for x in chosen)):
        placed = _with_grants_placed(chooser, option)
        if chooser.is_complete(placed, "predator"):
            return placed
        if chooser.count(placed, "predator").met:
            fallback = fallback or placed
    return fallback or sheet


def _dots_to_place(rules: Rules, sheet: Sheet) -> int:
    return sum(left for _grant, left in grants.predators_cover(rules, sheet).open)


def _placings(chooser: Chooser, sheet: Sheet) -> Iterator[Sheet]:
    rules = chooser.rules

    def best_first(way: tuple[str, int]) -> tuple[int, int]:
        trait, dots = way
        entry = rules.traits.entry(trait)
        return chooser.rank(entry.slug if entry else ""), -dots

    for grant, left in grants.predators_cover(rules, sheet).open:
        for trait, dots in sorted(ways_to_take(rules, sheet, grant, left), key=best_first):
            option = sheet.with_ratings({trait: dots})
            if _dots_to_place(rules, option) < _dots_to_place(rules, sheet):
                yield option


def _with_grants_placed(chooser: Chooser, sheet: Sheet) -> Sheet:
    while (placed := chooser.first(sheet, _placings(chooser, sheet))) != sheet:
        sheet = placed
    return sheet

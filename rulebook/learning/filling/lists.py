"""Backgrounds, merits and flaws."""

from collections.abc import Callable, Iterator, Sequence

from rulebook.character import grants
from rulebook.character.sheet import Sheet, is_thin_blooded
from rulebook.core.words import slugify
from rulebook.learning import listed
from rulebook.learning.allowances import THIN_BLOOD
from rulebook.learning.filling.chooser import Chooser
from rulebook.rulesets.catalogue import Trait

USUAL_DOTS = 2  # so that she has several things, rather than all of one


def _additions(chooser: Chooser, sheet: Sheet, entries: Sequence[Trait]) -> Iterator[Sheet]:
    """The sheet with one thing more: something new, or failing that a higher rating."""
    held = listed.entries_of(chooser.rules, sorted(sheet.traits))
    for entry in entries:
        if entry not in held.values():
            usual = [dots for dots in entry.dots if dots <= USUAL_DOTS] or entry.dots[:1]
            yield from (sheet.with_ratings({entry.key: dots}) for dots in reversed(usual))
    for trait, entry in held.items():
        higher = [dots for dots in entry.dots if dots > sheet.rating(trait)]
        if higher and entry in entries:
            yield sheet.with_ratings({trait: higher[0]})


def _add_while(
    chooser: Chooser,
    sheet: Sheet,
    entries: Sequence[Trait],
    wants_more: Callable[[Sheet], bool],
    has_room: Callable[[Sheet], bool] = lambda sheet: True,
) -> Sheet:
    while wants_more(sheet):
        more = chooser.first(sheet, filter(has_room, _additions(chooser, sheet, entries)))
        if more == sheet:
            break
        sheet = more
    return sheet


def _spend(chooser: Chooser, sheet: Sheet, part: str, entries: Sequence[Trait]) -> Sheet:
    """Takes entries until nothing of that allowance is left."""

    def has_dots_left(sheet: Sheet) -> bool:
        return bool(chooser.count(sheet, part).left)

    def is_not_overspent(sheet: Sheet) -> bool:
        count = chooser.count(sheet, part)
        return count.met or bool(count.left)

    return _add_while(chooser, sheet, entries, has_dots_left, is_not_overspent)


def _entries(chooser: Chooser, kind: str, thin: bool = False) -> list[Trait]:
    return [x for x in chooser.entries(kind) if (slugify(x.category) == THIN_BLOOD) == thin]


def advantages(chooser: Chooser, sheet: Sheet) -> Sheet:
    """What suits her first, and anything else only where the club has closed too much of that."""
    kinds = chooser.rules.ruleset.creation.advantages
    entries = [entry for kind in kinds for entry in _entries(chooser, kind)]
    suited = [x for x in entries if chooser.suits(x.slug)]
    return _spend(chooser, _spend(chooser, sheet, "advantage", suited), "advantage", entries)


def _with_flaws_and_merits(chooser: Chooser, sheet: Sheet, part: str, thin: bool) -> Sheet:
    """Flaws for the merits that she has taken, or one if she has neither. Then the merits."""
    flaws = _entries(chooser, "flaw", thin)
    merits = _entries(chooser, "merit", thin)
    granted = grants.predators_cover(chooser.rules, sheet).granted
    held = listed.entries_of(chooser.rules, sheet.traits)
    own = [x for trait, x in held.items() if sheet.rating(trait) > granted[trait]]

    def is_unpaid(sheet: Sheet) -> bool:
        return not chooser.count(sheet, part).met

    if not any(x.kind in ("merit", "flaw") for x in own):
        sheet = chooser.first(sheet, _additions(chooser, sheet, flaws))
    paid = _add_while(chooser, sheet, flaws, is_unpaid)
    return sheet if is_unpaid(paid) else _spend(chooser, paid, part, merits)


def merits(chooser: Chooser, sheet: Sheet) -> Sheet:
    if "merit" in chooser.rules.ruleset.creation.advantages:
        return advantages(chooser, sheet)
    if is_thin_blooded(chooser.rules, sheet):
        sheet = _with_flaws_and_merits(chooser, sheet, "pairs", thin=True)
    return _with_flaws_and_merits(chooser, sheet, "merit", thin=False)


def spheres(chooser: Chooser, sheet: Sheet) -> Sheet:
    """For each trait that needs one, unless she has given it a label of her own."""
    rules = chooser.rules
    for trait, dots in sorted(sheet.traits.items()):
        found = rules.traits.match(trait)
        if not (found and listed.lacks_sphere(rules, trait)) or trait in chooser.bought:
            continue
        if found.label and not found.label.isdecimal():
            continue
        granted = grants.predators_cover(rules, sheet).granted.total()
        named = [f"{found.entry.key}-{x.slug}" for x in chooser.entries("sphere")]
        options = [sheet.with_ratings({trait: 0, x: dots}) for x in named if not sheet.rating(x)]
        covered = (
            x for x in options if grants.predators_cover(rules, x).granted.total() >= granted
        )
        sheet = chooser.first(sheet, covered)
    return sheet

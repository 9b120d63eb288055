"""Attributes, Skills and specialties."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from rulebook.character import grants
from rulebook.character.sheet import Sheet, skill_of, slug_of
from rulebook.learning import listed
from rulebook.learning.filling.chooser import Chooser
from rulebook.rulesets.leanings import leanings_of
from rulebook.rulesets.rules import Spread

Ratings = dict[str, int]  # by trait, the best suited first
MOST_BY_CHOICE = 4  # a fifth dot is given only where there is no other room


def attributes(chooser: Chooser, sheet: Sheet) -> Sheet:
    ruleset = chooser.rules.ruleset
    clan = chooser.rules.clans.get(sheet.clan)
    favoured = clan.favoured if clan and sheet.creature == "vampire" else ()
    extras = [f"attribute:{slug}" for slug in sorted(favoured, key=chooser.rank)]
    spread = ruleset.creation.attributes
    return _fill(chooser, sheet, "attribute", ruleset.attributes, spread, extras)


def skills(chooser: Chooser, sheet: Sheet) -> Sheet:
    ruleset = chooser.rules.ruleset
    return _fill(chooser, sheet, "skill", ruleset.skills, ruleset.creation.skills, [])


def _fill(
    chooser: Chooser,
    sheet: Sheet,
    kind: str,
    groups: Mapping[str, Sequence[str]],
    spread: Spread,
    extras: Sequence[str],
) -> Sheet:
    """`extras` are the traits of which one gets a dot on top."""
    if chooser.is_complete(sheet, kind):
        return sheet
    granted = grants.predators_cover(chooser.rules, sheet).granted
    grouped = [[f"{kind}:{slug}" for slug in group] for group in groups.values()]
    traits = _best_first(chooser, sheet, [trait for group in grouped for trait in group])
    own = {trait: sheet.rating(trait) - granted[trait] for trait in traits}
    grouped = [sorted(group, key=traits.index) for group in grouped]
    grouped.sort(key=lambda group: traits.index(group[0]))
    for extra in (*extras, ""):
        for ratings in _ways(own, grouped, spread, extra):
            option = sheet.with_ratings({x: dots + granted[x] for x, dots in ratings.items()})
            if chooser.count(option, kind).met:
                return option
    return sheet


def _best_first(chooser: Chooser, sheet: Sheet, traits: list[str]) -> list[str]:
    """Last come those that a flaw rules out, and those whose price in starting XP would rise."""
    rules = chooser.rules
    held = listed.entries_of(rules, listed.named_on(rules, sheet))

    def best_first(trait: str) -> tuple[bool, bool, int]:
        raised = sheet.with_ratings({trait: MOST_BY_CHOICE})
        is_barred = any(listed.check_among(rules, raised, trait, held))
        return is_barred, trait in chooser.bought, chooser.rank(slug_of(trait))

    return sorted(traits, key=best_first)


def _ways(own: Ratings, groups: list[list[str]], spread: Spread, extra: str) -> Iterator[Ratings]:
    if spread.ratings:
        dealt = _dealt(own, spread.ratings)
        yield dealt | {extra: dealt[extra] + 1} if extra else dealt
        return
    for budgets in permutations(spread.by_group):
        ratings: Ratings = {}
        for group, budget in zip(groups, budgets, strict=True):
            start = {trait: max(own[trait], spread.free) for trait in group}
            total = budget + spread.free * len(group)
            if extra in group:
                start[extra] = max(start[extra], spread.free + 1)
                total += 1
            chosen = {trait for trait in group if own[trait] > spread.free}
            ratings |= _spent(start, total, chosen)
        yield ratings


def _dealt(own: Ratings, ratings: Sequence[int]) -> Ratings:
    """A rating that she has chosen stays. One that the spread has no room for is raised."""
    left = Counter([*ratings, *[0] * (len(own) - len(ratings))])
    unchosen = min(left)
    waiting = []
    for trait, dots in own.items():
        if dots > unchosen and left[dots]:
            left[dots] -= 1
        else:
            waiting.append(trait)
    waiting.sort(key=lambda trait: -own[trait])
    dealt = zip(waiting, sorted(left.elements(), reverse=True), strict=True)
    return own | {trait: max(own[trait], dots) for trait, dots in dealt}


def _spent(start: Ratings, total: int, chosen: set[str]) -> Ratings:
    """A dot at a time, so that the better suited stay a little ahead."""
    ratings = dict(start)
    places = {trait: place for place, trait in enumerate(start)}

    def neediest_first(trait: str) -> tuple[bool, bool, float]:
        dots = ratings[trait]
        return dots >= MOST_BY_CHOICE, trait in chosen, dots + places[trait] / 2

    for _dot in range(total - sum(start.values())):
        trait = min((x for x in ratings if ratings[x] < 5), key=neediest_first)
        ratings[trait] += 1
    return ratings


def specialties(chooser: Chooser, sheet: Sheet) -> Sheet:
    """In her best Skills, one each before any has a second."""
    rules = chooser.rules
    names = leanings_of(rules.ruleset.slug).specialties
    while chooser.count(sheet, "specialty").left:
        held = Counter(skill_of(rules, f"specialty:{x}") for x in sheet.of_kind("specialty"))
        dots = sheet.of_kind("skill")
        best_first = sorted(dots, key=lambda x: (held[x], -dots[x], chooser.rank(x)))
        traits = [f"specialty:{name}-{x}" for x in best_first for name in names.get(x, ())]
        options = [sheet.with_ratings({x: 1}) for x in traits if not sheet.rating(x)]
        if (more := chooser.first(sheet, options)) == sheet:
            break
        sheet = more
    return sheet

"""The short English remarks in the rulesets' files. They are translated as they are shown.

What is stored, compared or edited is always the English, and a club's own words stay as typed.
"""

import re
from collections.abc import Iterator
from functools import cache

from rulebook.core.words import _
from rulebook.rulesets.catalogue import Discipline, Listing, Power, Trait
from rulebook.rulesets.rules import RULESETS, load

PLAIN_WORD = re.compile(r"(?<![\w’'-])(?!(of|the|in) )[a-z]")  # not a part of a name


def _of_entry(entry: Listing) -> Iterator[str]:
    for clause in (*entry.modifiers, *entry.outcomes):
        yield from (clause.tick, clause.unless_tick, clause.choice, clause.option)
    yield from (modifier.remark for modifier in entry.modifiers)
    match entry:
        case Discipline():
            yield entry.masquerade_risk
        case Power():
            yield from (entry.remark, entry.challenge_remark, entry.words)
        case Trait():
            yield entry.figures
            yield from entry.figures_by_dots
            lines = [line.rpartition(": ")[2] for line in (*entry.prerequisites, *entry.excludes)]
            for grant in entry.grants:  # each thing that it offers, without the dots
                lines += re.sub(r" \d+$", "", grant).split(" or ")
            yield from filter(PLAIN_WORD.search, lines)


@cache
def shipped() -> frozenset[str]:
    found: set[str] = set()
    for rules in map(load, RULESETS):
        found.update(text for entry in rules.entries for text in _of_entry(entry))
        found.update(rules.ruleset.resonances.values(), rules.house.action_kinds)
        found.update(stock.name for stock in rules.tables.stock.values())
        found.update(slug.replace("-", " ") for slug in rules.creatures)
    return frozenset(found - {""})


def own_figures(entry: Trait, dots: int) -> str:
    """For one who has so many dots, unless the club has written figures of its own."""
    by_dots = dict(zip(entry.dots, entry.figures_by_dots, strict=False))
    if dots in by_dots and entry.figures in shipped():
        return translated(by_dots[dots])
    return translated(entry.figures)


def translated(text: str) -> str:
    return _(text) if text in shipped() else text

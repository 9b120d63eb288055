"""What suits each clan, for filling in a sheet. It is taste and no rule of the game."""

from functools import cache

from rulebook.core.value import Value
from rulebook.rulesets.rules import RULESETS, Rules, read_data


class Leaning(Value):
    concept: str = ""
    traits: tuple[str, ...] = ()  # by their slugs, the most wanted first


class Leanings(Value):
    usual: tuple[str, ...]  # for any clan, after its own
    clans: dict[str, Leaning]
    by_type: dict[str, tuple[str, ...]]  # for a club's own clan, by its Disciplines
    specialties: dict[str, tuple[str, ...]]  # by Skill


@cache
def leanings_of(ruleset: str) -> Leanings:
    return Leanings(**read_data(f"{ruleset}/leanings"))


def leaning_of(rules: Rules, clan: str) -> Leaning:
    leanings = leanings_of(rules.ruleset.slug)
    own = leanings.clans.get(clan, Leaning())
    disciplines = rules.clans[clan].disciplines if clan in rules.clans else ()
    by_type = [x for slug in disciplines for x in leanings.by_type[rules.disciplines[slug].type]]
    traits = dict.fromkeys([*own.traits, *by_type, *leanings.usual])
    return Leaning(concept=own.concept, traits=tuple(traits))


def concepts() -> list[str]:
    """To be translated."""
    return [x.concept for ruleset in RULESETS for x in leanings_of(ruleset).clans.values()]

"""Dealing a legal starting sheet."""

from random import Random

from rulebook.character.sheet import Sheet, starting_sheet
from rulebook.learning.checks import check_power
from rulebook.rulesets.rules import Rules, Spread


def _deal(dice: Random, kind: str, groups: list[tuple[str, ...]], spread: Spread) -> dict[str, int]:
    slugs = [slug for group in groups for slug in group]
    dealt = dict.fromkeys(slugs, spread.free)
    dealt |= dict(zip(dice.sample(slugs, len(slugs)), spread.ratings, strict=False))
    for group, dots in zip(dice.sample(groups, len(groups)), spread.by_group, strict=False):
        for _dot in range(dots):
            dealt[dice.choice([slug for slug in group if dealt[slug] < 4])] += 1
    return {f"{kind}:{slug}": dots for slug, dots in dealt.items()}


def best_pick(rules: Rules, sheet: Sheet, discipline: str) -> str:
    """The highest power that the next dot could bring, if this ruleset picks any."""
    if not rules.ruleset.picks_powers:
        return ""
    dots = sheet.dots(discipline) + 1
    legal = [x for x in rules.powers_of(discipline) if not any(check_power(rules, sheet, x, dots))]
    return legal[-1].slug


def deal_sheet(dice: Random, rules: Rules, creature: str, clan: str, elder: bool = False) -> Sheet:
    ruleset, creation = rules.ruleset, rules.ruleset.creation
    sheet = starting_sheet(rules, creature, clan).with_ratings(
        _deal(dice, "attribute", [*ruleset.attributes.values()], creation.attributes)
        | _deal(dice, "skill", [*ruleset.skills.values()], creation.skills)
    )
    if elder and sheet.potency:
        sheet = sheet.with_ratings({"potency": dice.randint(3, 5)})
    if creature != "vampire":
        return sheet
    kind, dots = creation.advantages[0], creation.advantage_dots
    sheet = sheet.with_ratings(
        {f"{kind}:haven": 2, f"{kind}:contacts": dots - 5, f"{kind}:resources": 3}
    )
    first, second, third = rules.clans[clan].disciplines or ("celerity", "obfuscate", "auspex")
    taken = [first, first, second, third][: creation.discipline_dots]
    for slug in taken + [first, first, second, third] * elder:
        pick = best_pick(rules, sheet, slug)
        ratings = {f"discipline:{slug}": sheet.dots(slug) + 1, f"power:{pick}": int(bool(pick))}
        sheet = sheet.with_ratings(ratings)
    return sheet

"""Sheets written the way a player would say them."""

from rulebook.character.sheet import starting_sheet
from rulebook.rulesets.rules import load

LOTN = load("lotn")
REQUIEM = load("requiem")


def creature(kind, clan="", rules=LOTN, traits=None, **ratings):
    """`potence=["soaring-leap"]` is a dot for each power; `auspex=3` and `wits=2` are ratings."""
    found = dict(traits or {})
    for name, value in ratings.items():
        slug = name.replace("_", "-")
        if isinstance(value, list):
            found[f"discipline:{slug}"] = len(value)
            found |= {f"power:{power}": 1 for power in value}
        elif slug in rules.disciplines:
            found[f"discipline:{slug}"] = value
        elif slug in rules.ruleset.attribute_slugs:
            found[f"attribute:{slug}"] = value
        elif slug in rules.ruleset.skill_slugs:
            found[f"skill:{slug}"] = value
        else:
            found[slug] = value
    return starting_sheet(rules, kind, clan).with_ratings(found)


def vampire(clan, rules=LOTN, **ratings):
    return creature("vampire", clan, rules, **ratings)


def codes(refusals):
    return {refusal.code for refusal in refusals}

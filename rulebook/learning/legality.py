"""Whether a sheet could have been reached by the rules, whatever did reach it."""

from collections import defaultdict
from collections.abc import Iterator

from rulebook.character.sheet import Sheet, comes_with_dots, trait_name
from rulebook.core.refusals import Refusal
from rulebook.core.words import _
from rulebook.learning.checks import check_art, check_blood, check_needs
from rulebook.learning.listed import check_prerequisites, check_specialty
from rulebook.learning.prices import RITUAL_KINDS, fit_dots
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules


def breaches(rules: Rules, sheet: Sheet) -> dict[str, str]:
    """What is wrong with the sheet, by a key that stays the same while the fault does.

    A dot that has no power yet is no breach, and other creatures hold powers by rules of their own.
    """
    if sheet.creature not in ("vampire", "ghoul"):
        return {}
    return {f"{trait}:{x.code}": x.message for trait, x in _breaches(rules, sheet)}


def unmet_prerequisites(rules: Rules, sheet: Sheet) -> dict[str, str]:
    """Of listed traits. These are no breaches, since grants and older sheets skip them."""
    return {
        refusal.message: refusal.message
        for x in sheet.traits
        for refusal in (
            *check_prerequisites(rules, sheet, x, True),
            *check_specialty(rules, sheet, x),
        )
    }


def _breaches(rules: Rules, sheet: Sheet) -> Iterator[tuple[str, Refusal]]:
    is_ghoul, picks = sheet.creature == "ghoul", defaultdict[str, list[int]](list)
    for power in (rules.powers[slug] for slug in sheet.of_kind("power") if slug in rules.powers):
        dots = max(sheet.dots(power.discipline), is_ghoul)
        for refusal in check_needs(rules, sheet, power, dots):
            yield power.slug, refusal
        if power.discipline and power.level <= dots and not is_ghoul and _is_picked(rules, power):
            picks[power.discipline].append(power.level)
    for slug, levels in picks.items():
        if not fit_dots(levels, sheet.dots(slug)):
            message = _("%(name)s %(dots)d has a power for which no dot is left.")
            facts = {"name": rules.disciplines[slug].name, "dots": sheet.dots(slug)}
            yield slug, Refusal("dot-needed", message % facts)
    for slug in sorted(sheet.of_kind("discipline").keys() & rules.disciplines.keys()):
        for refusal in check_blood(rules, sheet, rules.disciplines[slug]):
            yield slug, refusal
    for kind in RITUAL_KINDS:
        for slug, level in sheet.of_kind(kind).items():
            for refusal in check_art(rules, sheet, kind, level):
                named = f"{trait_name(rules, f'{kind}:{slug}')}: {refusal.message}"
                yield f"{kind}:{slug}", Refusal(refusal.code, named)


def _is_picked(rules: Rules, power: Power) -> bool:
    """It takes up a dot. Rites and formulae are also sold on their own."""
    alchemy = rules.disciplines[power.discipline or ""].price == "alchemy"
    return power.kind == "power" and not (alchemy or comes_with_dots(rules, power))

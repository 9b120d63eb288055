"""Is this sheet legal? Purchases, reversals and the audit all ask it here."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rulebook.character import grants
from rulebook.character.sheet import Sheet, trait_name
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.learning import listed, slots
from rulebook.learning.checks import (
    bought,
    check_art,
    check_blood,
    check_needs,
    check_purchase,
    max_potency,
)
from rulebook.learning.prices import RITUAL_KINDS, Purchase, fit_dots
from rulebook.rulesets.rules import Rules

# Each has a key that stays the same while the fault does.
Breaches = Iterator[tuple[str, Refusal]]


def breaches(rules: Rules, sheet: Sheet) -> dict[str, Refusal]:
    """What is wrong with the sheet. It is legal if nothing is."""
    found = {f"{trait}:{x.code}": x for trait, x in _of_powers(rules, sheet)}
    return found | dict(_of_lists(rules, sheet))


def excused(rules: Rules, opening: Sheet) -> set[str]:
    """The keys of the breaches that do not count against a sheet which began as `opening`.

    The lists do not bind a sheet as it was imported or as a storyteller made it.
    """
    return {key for key, _refusal in _of_lists(rules, opening)}


def new_breaches(
    rules: Rules, before: Sheet, after: Sheet, opening: Sheet | None = None
) -> list[Refusal]:
    """A change answers only for the faults that it brings."""
    if not (found := breaches(rules, after)):
        return []
    old = breaches(rules, before).keys() | (excused(rules, opening) if opening else ())
    return list(dict.fromkeys(x for key, x in found.items() if key not in old))


def check_buying(
    rules: Rules, sheet: Sheet, purchase: Purchase, at_creation: bool = False
) -> list[Refusal]:
    """It must be for sale to this sheet, and leave the sheet legal."""
    if closed := list(check_purchase(rules, sheet, purchase, at_creation)):
        return closed
    return new_breaches(rules, sheet, bought(rules, sheet, purchase))


def _of_lists(rules: Rules, sheet: Sheet) -> Breaches:
    if sheet.creature == "vampire" and sheet.potency > (most := max_potency(rules, sheet)):
        message = _("This generation or predator type allows Blood Potency %(most)d at most.")
        yield "potency", refuse("max-dots", message, most=most)
    named = sorted(listed.named_on(rules, sheet))
    yield from listed.check_specialties(rules, sheet, named)
    entries = listed.entries_of(rules, named)
    copies = Counter(entry.key for entry in entries.values())
    for trait, entry in entries.items():
        if sheet.rating(trait) > entry.dots[-1] and entry.kind not in RITUAL_KINDS:
            message = _("%(name)s goes no higher than %(most)d.")
            yield entry.key, refuse("max-dots", message, name=entry.name, most=entry.dots[-1])
        # A limit that one trait sets on another is among its prerequisites, below.
        if entry.excludes or entry.kind == "loresheet" or copies[entry.key] > 1:
            for refusal in listed.check_among(rules, sheet, trait, entries):
                yield refusal.message, refusal
        if not entry.prerequisites:
            continue
        unmet = listed.unmet_needs(rules, sheet, trait, at_creation=True)
        if unmet and not grants.is_granted(rules, sheet, trait):
            for refusal in listed.check_prerequisites(rules, sheet, trait, at_creation=True):
                yield from ((f"{entry.key}:{need}", refusal) for need in unmet)


def _of_powers(rules: Rules, sheet: Sheet) -> Breaches:
    """A dot with no power yet is no breach. Other creatures hold powers by rules of their own."""
    if sheet.creature not in ("vampire", "ghoul"):
        return
    is_ghoul = sheet.creature == "ghoul"
    picks = defaultdict[str, list[int]](list)
    for power in (x for x in slots.held(rules, sheet) if sheet.rating(f"power:{x.slug}")):
        dots = max(sheet.dots(power.discipline), is_ghoul)
        for refusal in check_needs(rules, sheet, power, dots):
            yield power.slug, refusal
        if (
            power.discipline
            and power.level <= dots
            and not is_ghoul
            and slots.is_picked(rules, power)
        ):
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

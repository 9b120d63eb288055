"""What a sheet in play is still owed for nothing, as when a roster gave dots and no powers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from rulebook.character.sheet import Sheet, is_thin_blooded, kind_of, knows, skill_of, trait_name
from rulebook.core.refusals import Flag, Refusal, flag, refuse
from rulebook.core.words import _
from rulebook.learning import listed, slots
from rulebook.learning.allowances import generations
from rulebook.learning.checks import check_needs, is_offered
from rulebook.learning.creation import check_predator
from rulebook.learning.legality import check_buying, new_breaches
from rulebook.learning.prices import FREE, RITUAL_KINDS, Purchase, Terms, power_price
from rulebook.rulesets.catalogue import Power, Trait
from rulebook.rulesets.rules import Rules

FOR_NOTHING = Terms(rating=1, price=FREE, rate=0, times=1)


def empty_dots(rules: Rules, sheet: Sheet) -> dict[str, list[int]]:
    """By Discipline, which of its dots have no power. A dot brings one of its level or lower."""
    found = {}
    held = slots.held(rules, sheet)
    for slug, dots in sheet.of_kind("discipline").items() if sheet.creature == "vampire" else ():
        empty = list(range(1, dots + 1))
        for level in sorted(x.level for x in held if x.discipline == slug):
            if empty:
                empty.remove(next((dot for dot in empty if dot >= level), empty[-1]))
        if empty and (rules.ruleset.picks_powers or rules.disciplines[slug].rites == "rite"):
            found[slug] = empty
    return found


def how_to_pick(empty: Sequence[int]) -> str:
    """For one Discipline's empty dots."""
    each = (
        _("one of level 1") if dot == 1 else _("one of level %(level)d or lower") % {"level": dot}
        for dot in empty
    )
    return _("Pick %(powers)s.") % {"powers": _(", and ").join(each)}


def _fills_a_dot(rules: Rules, sheet: Sheet, power: Power) -> bool:
    near = power.kind != "devotion" and any(map(sheet.dots, power.disciplines))
    is_new = near and not knows(rules, sheet, power) and is_offered(rules, power)
    return is_new and power_price(rules, sheet, power) == FREE


def _for_empty_dots(rules: Rules, sheet: Sheet) -> list[Power]:
    return [power for power in rules.powers.values() if _fills_a_dot(rules, sheet, power)]


def free_powers(rules: Rules, sheet: Sheet) -> list[Power]:
    """Those that an empty dot could bring now."""
    found = _for_empty_dots(rules, sheet)
    return [x for x in found if not check_buying(rules, sheet, Purchase(f"power:{x.slug}"))]


def powers_to_pick(rules: Rules, sheet: Sheet) -> dict[str, list[Power]]:
    """By Discipline. One may need another of them, since she picks them together."""
    powers = _for_empty_dots(rules, sheet)
    with_all = sheet.with_ratings({f"power:{x.slug}": 1 for x in powers})
    found: dict[str, list[Power]] = {slug: [] for slug in empty_dots(rules, sheet)}
    for power in sorted(powers, key=lambda x: (x.level, x.name)):
        for way in slots.ways_to_pick(rules, power):
            dots = sheet.dots(way.discipline)
            if way.discipline in found and not any(check_needs(rules, with_all, way, dots)):
                found[way.discipline].append(power)
                break
    return {slug: options for slug, options in found.items() if options}


def free_rituals(rules: Rules, sheet: Sheet, kind: str) -> list[Trait]:
    """Those that could be her first, which comes with the Discipline."""
    has_art = any(x.rites == kind and sheet.dots(slug) for slug, x in rules.disciplines.items())
    if not (has_art and rules.ruleset.creation.rituals) or sheet.of_kind(kind):
        return []
    return [x for x in rules.traits.of_kind(kind) if x.is_offered and x.dots[0] == 1]


def open_specialties(rules: Rules, sheet: Sheet) -> list[tuple[str, ...]]:
    """For each that she lacks, the Skills that it may be in."""
    ruleset = rules.ruleset
    held = Counter(skill_of(rules, f"specialty:{x}") for x in sheet.of_kind("specialty"))
    if not ruleset.specialised_skills:
        skills = tuple(sorted(sheet.of_kind("skill")))
        return [skills] * (ruleset.creation.specialties - held.total()) if skills else []
    dots = Counter({x: sheet.rating(f"skill:{x}") for x in ruleset.specialised_skills})
    left = max(listed.specialties_left(rules, sheet), 0)
    return [(skill,) for skill in islice((dots - held).elements(), left)]


def open_choices(rules: Rules, sheet: Sheet) -> dict[str, list[Trait]]:
    """By kind, such as a sect. A predator type's dots are taken to be on the sheet already."""

    def fits(kind: str, entry: Trait) -> bool:
        barred = any(check_predator(rules, sheet, entry))
        after = sheet.with_choice(kind, entry.slug)
        return entry.is_offered and not (barred or new_breaches(rules, sheet, after))

    required = rules.ruleset.creation.required if sheet.creature == "vampire" else {}
    kinds = [x for x in rules.ruleset.choices if x in required and not sheet.choice(x)]
    return {kind: [x for x in rules.traits.of_kind(kind) if fits(kind, x)] for kind in kinds}


def open_generations(rules: Rules, sheet: Sheet) -> list[int]:
    """Any that suits her blood. An old character need not keep to the limits for a new one."""
    if sheet.creature != "vampire" or sheet.rating("generation"):
        return []
    thin = is_thin_blooded(rules, sheet)
    table = rules.ruleset.generations.items()
    return [n for n, (_least, most) in table if sheet.potency <= most and thin == (most == 0)]


@dataclass
class Filled:
    """What a player's answers would add. Those that the sheet has by now are left out."""

    sheet: Sheet
    choices: dict[str, int] = field(default_factory=dict)  # with her generation
    purchases: list[str] = field(default_factory=list)  # traits, in an order that is allowed
    refusals: list[Refusal] = field(default_factory=list)


def _is_choice(rules: Rules, trait: str) -> bool:
    return trait == "generation" or kind_of(trait) in rules.ruleset.choices


def _has_room(rules: Rules, sheet: Sheet, trait: str, rating: int) -> bool:
    kind = kind_of(trait)
    if trait == "generation":
        return rating in open_generations(rules, sheet)
    if kind in rules.ruleset.choices:
        return rules.traits.entry(trait) in open_choices(rules, sheet).get(kind, ())
    if kind in RITUAL_KINDS:
        return rules.traits.get(trait) in free_rituals(rules, sheet, kind)
    if kind == "specialty":
        return any(skill_of(rules, trait) in x for x in open_specialties(rules, sheet))
    power = rules.powers.get(trait.removeprefix("power:"))
    return bool(power and _fills_a_dot(rules, sheet, power))


def _no_room(rules: Rules, start: Sheet, trait: str) -> Refusal:
    power = rules.powers.get(trait.removeprefix("power:"))
    if power and (empty := empty_dots(rules, start).get(power.discipline or "")):
        name = trait_name(rules, f"discipline:{power.discipline}")
        message = _("Those powers of %(name)s do not fit its dots. %(how)s")
        return refuse("no-gap", message, name=name, how=how_to_pick(empty))
    return refuse("no-gap", _("The sheet has no room for %(name)s."), name=trait_name(rules, trait))


def _check(rules: Rules, start: Sheet, sheet: Sheet, trait: str, rating: int) -> list[Refusal]:
    """`sheet` is the one at the `start`, with the answers that fit so far."""
    if not _has_room(rules, sheet, trait, rating):
        return [_no_room(rules, start, trait)]
    if _is_choice(rules, trait):
        return new_breaches(rules, sheet, sheet.with_ratings({trait: rating}))
    return check_buying(rules, sheet, Purchase(trait))


def fill_gaps(rules: Rules, sheet: Sheet, answers: Mapping[str, int]) -> Filled:
    """`answers` are traits, in any order: one that needs another waits until that is in."""
    filled = Filled(sheet)
    waiting = {x: rating for x, rating in sorted(answers.items()) if sheet.rating(x) != rating}
    while waiting:
        filled.refusals = []
        before = filled.sheet
        for trait, rating in list(waiting.items()):
            if refusals := _check(rules, sheet, filled.sheet, trait, rating):
                filled.refusals += [x for x in refusals if x not in filled.refusals]
                continue
            del waiting[trait]
            filled.sheet = filled.sheet.with_ratings({trait: rating})
            if _is_choice(rules, trait):
                filled.choices[trait] = rating
            else:
                filled.purchases.append(trait)
        if filled.sheet == before:
            break
    return filled


def flags_of(rules: Rules, filled: Filled) -> list[Flag]:
    sheet = filled.sheet
    added = (*filled.choices, *filled.purchases)
    found = [x for trait in added for x in listed.flags_of(rules, sheet, trait)]
    if "generation" in filled.choices and sheet.rating("generation") not in generations(
        rules, sheet
    ):
        found.append(flag("restricted", _("A new character could not be of this generation.")))
    return list(dict.fromkeys(found))

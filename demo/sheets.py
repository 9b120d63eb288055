"""Dealing a whole and legal starting sheet."""

from itertools import count
from random import Random

from rulebook.character.grants import predators_cover
from rulebook.character.sheet import Sheet, is_thin_blooded, starting_sheet
from rulebook.learning.allowances import THIN_BLOOD, counts, generations
from rulebook.learning.checks import check_power
from rulebook.learning.creation import (
    check_lists,
    check_pick,
    check_predator,
    flags,
    follow_choices,
    ways_to_take,
)
from rulebook.learning.prices import RITUAL_KINDS
from rulebook.rulesets.catalogue import Trait
from rulebook.rulesets.rules import Rules, Spread

SPECIALTIES = ("the-old-ways", "under-pressure", "by-night")
FLAWS = ("deep-sleeper", "impatient", "living-on-the-edge")  # two dots each, and open to all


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


def _named(dice: Random, rules: Rules, sheet: Sheet, entry: Trait) -> str:
    spheres = [x.slug for x in rules.traits.of_kind("sphere") if x.availability == "open"]
    trait = f"{entry.key}-{dice.choice(spheres)}" if entry.needs_sphere else entry.key
    return "" if sheet.rating(trait) else trait


def _is_sound(rules: Rules, sheet: Sheet) -> bool:
    found = flags(rules, sheet, sheet, {})
    sound = not (check_lists(rules, sheet, sheet) or _left(rules, sheet, "specialty"))
    return sound and all(x.code == "incomplete" for x in found)


def _choose(dice: Random, rules: Rules, sheet: Sheet) -> Sheet:
    before = sheet
    if rules.ruleset.generations and sheet.creature == "vampire":
        sheet = sheet.with_ratings({"generation": dice.choice(generations(rules, sheet))})
    for kind in rules.ruleset.choices if sheet.creature == "vampire" else ():
        if kind in rules.ruleset.creation.required and not sheet.choice(kind):
            open_ = [x for x in rules.traits.of_kind(kind) if x.availability == "open"]
            open_ = [x for x in open_ if not any(check_predator(rules, sheet, x))]
            sheet = sheet.with_choice(kind, dice.choice(open_).slug)
    sheet = follow_choices(rules, before.with_choice("predator_type", ""), sheet)
    while waiting := predators_cover(rules, sheet).open:
        sheet = sheet.with_ratings(dict([dice.choice(ways_to_take(rules, sheet, *waiting[0]))]))
    for trait, dots in sheet.traits.items():
        found = rules.traits.match(trait)
        if found and found.entry.needs_sphere and not rules.traits.sphere(found.label):
            named = next(
                filter(None, (_named(dice, rules, sheet, found.entry) for _try in count()))
            )
            sheet = sheet.with_ratings({trait: 0, named: dots})
    return sheet


def _left(rules: Rules, sheet: Sheet, part: str) -> int:
    return next(
        (int(x.left.split()[0]) for x in counts(rules, sheet) if x.part == part and x.left), 0
    )


def _fill(dice: Random, rules: Rules, sheet: Sheet, part: str, kind: str, most: int = 500) -> Sheet:
    """Adds from one list until the allowance is spent, or nothing more fits."""
    entries = rules.traits.of_kind(kind)
    left = _left(rules, sheet, part)
    held = len(sheet.traits)
    for entry in dice.sample(entries, len(entries)) * 3:
        if left <= 0 or len(sheet.traits) - held >= most:
            break
        trait = _named(dice, rules, sheet, entry) or ("" if entry.needs_sphere else entry.key)
        fits = [n for n in entry.dots if 0 < n - sheet.rating(trait) <= left]
        if trait and fits and entry.category != THIN_BLOOD and not check_pick(rules, sheet, trait):
            tried = sheet.with_ratings({trait: dice.choice(fits)})
            if _is_sound(rules, tried):
                sheet = tried
                left = _left(rules, tried, part)
    return sheet


def _specialise(dice: Random, rules: Rules, sheet: Sheet) -> Sheet:
    ruleset = rules.ruleset
    skills = [x for x in ruleset.specialised_skills for _dot in range(sheet.rating(f"skill:{x}"))]
    skills += dice.sample(sorted(sheet.of_kind("skill")), ruleset.creation.specialties)
    names = (f"{SPECIALTIES[skills[:n].count(x)]}-{x}" for n, x in enumerate(skills))
    return sheet.with_ratings({f"specialty:{name}": 1 for name in names})


def _disciplines(rules: Rules, sheet: Sheet, elder: bool) -> Sheet:
    creation = rules.ruleset.creation
    own = rules.clans[sheet.clan].disciplines
    if is_thin_blooded(rules, sheet):
        return sheet
    first, second, third = own or ("celerity", "obfuscate", "auspex")
    taken = [first, first, second, third][: creation.discipline_dots]
    if elder:
        taken += [first, first, second, third]
    is_ghoul = sheet.creature == "ghoul"
    for slug in [first, second][: creation.ghoul_picks] if is_ghoul else taken:
        pick = best_pick(rules, sheet, slug)
        dots = 0 if is_ghoul and pick else sheet.dots(slug) + 1
        sheet = sheet.with_ratings({f"discipline:{slug}": dots, f"power:{pick}": int(bool(pick))})
    return sheet


def deal_sheet(
    dice: Random, rules: Rules, creature: str, clan: str, elder: bool = False, predator: str = ""
) -> Sheet:
    ruleset = rules.ruleset
    creation = rules.ruleset.creation
    sheet = starting_sheet(rules, creature, clan).with_ratings(
        _deal(dice, "attribute", [*ruleset.attributes.values()], creation.attributes)
        | _deal(dice, "skill", [*ruleset.skills.values()], creation.skills)
    )
    if creature in ("vampire", "ghoul"):
        for slug in rules.clans[clan].favoured[:1] if creature == "vampire" else ():
            sheet = sheet.with_ratings({f"attribute:{slug}": sheet.rating(f"attribute:{slug}") + 1})
        sheet = _choose(dice, rules, sheet.with_choice("predator_type", predator))
        sheet = _specialise(dice, rules, _disciplines(rules, sheet, elder))
        for kind in RITUAL_KINDS:
            sheet = _fill(dice, rules, sheet, "ritual", kind, most=1)
        sheet = _fill(dice, rules, sheet, "advantage", creation.advantages[0])
        if creation.flaw_dots:
            sheet = sheet.with_ratings({f"flaw:{dice.choice(FLAWS)}": 2})
            sheet = _fill(dice, rules, sheet, "merit", "merit")
    if elder and sheet.potency:
        sheet = sheet.with_ratings(
            {"potency": dice.randint(3, 5), "generation": 8 if ruleset.generations else 0}
        )
    return sheet

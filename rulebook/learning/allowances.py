"""A new character's free dots: what the rules give, and what is on the sheet so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rulebook.character import grants
from rulebook.character.sheet import (
    Sheet,
    is_in_clan,
    is_thin_blooded,
    kind_of,
    starting_sheet,
    trait_name,
)
from rulebook.core.words import _, ngettext, slugify, title
from rulebook.learning import slots
from rulebook.learning.checks import DISCIPLINE_MERITS, check_power, max_potency
from rulebook.learning.listed import specialties_left
from rulebook.learning.prices import FREE, RITUAL_KINDS, power_price
from rulebook.rulesets.rules import Rules, Spread

THIN_BLOOD = "thin-blood"  # the category of the merits and flaws that are taken in pairs
FOR_XP_ONLY = ("coil", "scale", "bane")


@dataclass(frozen=True)
class Count:
    """One part of a new sheet. It may be met with something `left`, which is then a flag."""

    part: str
    name: str
    wanted: str
    found: str
    met: bool
    left: str = ""


def counts(rules: Rules, sheet: Sheet) -> list[Count]:
    ruleset = rules.ruleset
    creation = rules.ruleset.creation
    cover = grants.predators_cover(rules, sheet)
    own = sheet.with_ratings({x: sheet.rating(x) - dots for x, dots in cover.granted.items()})
    found = [
        _attributes(rules, own),
        _spread(own, "skill", _("Skills"), ruleset.skills, creation.skills),
        _specialties(rules, sheet),
        _disciplines(rules, sheet),
        _powers(rules, sheet),
        _rituals(rules, sheet),
        _predator(cover) if grants.predator_of(rules, sheet) else None,
        _advantages(rules, sheet, cover.granted),
        _merits(rules, sheet, cover.granted) if "merit" not in creation.advantages else None,
        _pairs(rules, sheet),
        _the_rest(rules, sheet),
    ]
    return [count for count in found if count]


def _dots(count: int) -> str:
    return ngettext("%d dot", "%d dots", count) % count


def _dots_left(count: int) -> str:
    return _dots(count) if count > 0 else ""


def _tally(ratings: Iterable[int]) -> str:
    """“1 with 4 dots, 3 with 2 dots”."""
    tally = sorted(Counter(filter(None, ratings)).items(), reverse=True)
    parts = (_("%(n)d with %(dots)s") % {"n": n, "dots": _dots(rating)} for rating, n in tally)
    return ", ".join(x.replace(" ", "\N{NO-BREAK SPACE}") for x in parts) or _("none")


def _spread(
    sheet: Sheet, kind: str, name: str, groups: Mapping[str, Sequence[str]], spread: Spread
) -> Count:
    rated = [[sheet.rating(f"{kind}:{slug}") for slug in group] for group in groups.values()]
    ratings = [rating for group in rated for rating in group]
    if spread.ratings:
        wanted = _tally(spread.ratings)
        found = _tally(ratings)
        left = Counter(spread.ratings) - Counter(ratings)
        unchosen = min(spread.ratings) if len(spread.ratings) == len(ratings) else 0
        surplus = [
            x for x in (Counter(ratings) - Counter(spread.ratings)).elements() if x > unchosen
        ]
        if surplus:
            slugs = [slug for group in groups.values() for slug in group]
            names = [
                title(x) for x, dots in zip(slugs, ratings, strict=True) if dots == max(surplus)
            ]
            found = _("too many have %(dots)s (%(names)s)")
            found %= {"dots": _dots(max(surplus)), "names": ", ".join(names)}
            return Count(kind, name, wanted, found, met=False)
        return Count(kind, name, wanted, found, not left, _tally(left.elements()) if left else "")
    added = [sum(group) - spread.free * len(group) for group in rated]
    wanted = _("add %(first)d dots to one group, %(second)d to another and %(third)d to the last")
    wanted %= dict(zip(("first", "second", "third"), spread.by_group, strict=True))
    met = sorted(added) == sorted(spread.by_group)
    met = met and all(spread.free <= rating <= 5 for rating in ratings)
    spare = _dots_left(sum(spread.by_group) - sum(added))
    return Count(kind, name, wanted, "/".join(map(str, added)), met, spare)


def _attributes(rules: Rules, sheet: Sheet) -> Count:
    def count(sheet: Sheet) -> Count:
        groups = rules.ruleset.attributes
        spread = rules.ruleset.creation.attributes
        return _spread(sheet, "attribute", _("Attributes"), groups, spread)

    plain = count(sheet)
    clan = rules.clans.get(sheet.clan)
    if not (clan and clan.favoured and sheet.creature == "vampire"):
        return plain
    extra = _("a dot of %(names)s") % {"names": _(" or ").join(map(title, clan.favoured))}
    ratings = {trait: sheet.rating(trait) for trait in (f"attribute:{x}" for x in clan.favoured)}
    taken = any(n <= 5 and count(sheet.with_ratings({x: n - 1})).met for x, n in ratings.items())
    left = _(", and ").join(filter(None, (plain.left, extra))) if plain.met or plain.left else ""
    wanted = _("%(spread)s, and %(extra)s") % {"spread": plain.wanted, "extra": extra}
    return Count(
        "attribute", plain.name, wanted, plain.found, taken or plain.met, "" if taken else left
    )


def _specialties(rules: Rules, sheet: Sheet) -> Count:
    held = sheet.of_kind("specialty")
    skills = rules.ruleset.specialised_skills
    left = rules.ruleset.creation.specialties - len(held)
    wanted = str(rules.ruleset.creation.specialties)
    if skills:  # too many is a matter of prerequisites, as starting XP may bring the dot
        left = max(specialties_left(rules, sheet), 0)
        wanted = _("one for each dot of %(skills)s") % {"skills": ", ".join(map(title, skills))}
    met = left >= 0 and max(held.values(), default=1) == 1
    return Count(
        "specialty", _("Specialties"), wanted, str(len(held)), met, str(left) if left > 0 else ""
    )


def _is_own(rules: Rules, sheet: Sheet, discipline: str) -> bool:
    clan = rules.clans.get(sheet.clan)
    return bool(clan and clan.blood == "caitiff") or is_in_clan(rules, sheet, discipline)


def _disciplines(rules: Rules, sheet: Sheet) -> Count:
    creation = rules.ruleset.creation
    dots = sheet.of_kind("discipline")
    own = [n for slug, n in dots.items() if _is_own(rules, sheet, slug)]
    total = sum(dots.values())
    due = creation.discipline_dots
    found = _("%(all)d dots, %(own)d of them in-clan") % {"all": total, "own": sum(own)}
    if sheet.creature == "ghoul" and rules.ruleset.picks_powers:
        picked = {rules.powers[slug].discipline for slug in sheet.of_kind("power")}
        wanted = _("no dots: a ghoul picks only powers")
        due = 0
        met = all(n == 1 and slug in picked for slug, n in dots.items())
    elif sheet.creature == "ghoul":
        due = creation.ghoul_picks
        wanted = _("%(n)d dots of the domitor’s clan") % {"n": due}
        met = sum(own) == total == due
    elif is_thin_blooded(rules, sheet):
        brought = thin_bloods_dots(rules, sheet)
        wanted = _("none, but for the dot that a merit brings")
        due = len(brought)
        met = all(n == 1 and slug in brought for slug, n in dots.items())
    else:
        if shape := creation.in_clan_ratings:
            wanted = _("in the clan’s own, %(shape)s, and then one more dot in any")
            wanted %= {"shape": _tally(shape)}
            best = [*sorted(own, reverse=True), *[0] * len(shape)]
            met = all(have >= need for have, need in zip(best, shape, strict=False))
        else:
            facts = {"all": due, "own": creation.in_clan_dots}
            wanted = _("%(all)d dots, at least %(own)d of them in-clan") % facts
            met = sum(own) >= creation.in_clan_dots
        met = met and total == due and all(rules.disciplines[x].price != "alchemy" for x in dots)
    return Count("discipline", _("Disciplines"), wanted, found, met, _dots_left(due - total))


def thin_bloods_dots(rules: Rules, sheet: Sheet) -> list[str]:
    alchemy = [slug for slug, x in rules.disciplines.items() if x.price == "alchemy"]
    brought = alchemy[:1] if sheet.has_merit("thin-blood-alchemist") else []
    if sheet.has_merit(*DISCIPLINE_MERITS):
        brought.append(sheet.chosen_discipline)
    return brought


def _powers(rules: Rules, sheet: Sheet) -> Count:
    picks = rules.ruleset.picks_powers
    faults = []
    ghouls = picks and sheet.creature == "ghoul"
    for power in (rules.powers[slug] for slug in sheet.of_kind("power")):
        before = sheet.with_ratings({f"power:{power.slug}": 0})
        pick = slots.in_any_empty_dot(rules, before, power) or power
        checked = check_power(rules, before, pick, 1 if ghouls else sheet.dots(pick.discipline))
        broken = [x.message for x in checked if x.code != "banned"]
        if ghouls and not _is_own(rules, sheet, power.discipline or ""):
            broken = [_("%(power)s is not of the domitor’s clan.") % {"power": power.name}]
        elif not (broken or ghouls) and power_price(rules, before, power) != FREE:
            broken = [_("No dot is left for %(power)s.") % {"power": power.name}]
        faults += broken
    picked = len(sheet.of_kind("power"))
    due = sum(sheet.of_kind("discipline").values())
    found = " ".join(faults).removesuffix(".") or _("%(n)d picked") % {"n": picked}
    if not picks:
        wanted = _("at most one for each dot of sorcery")
        return Count("power", _("Rites"), wanted, found, not faults)
    wanted = _("one for each dot")
    if ghouls:
        due = rules.ruleset.creation.ghoul_picks
        wanted = _("%(n)d of the first level, from the domitor’s clan") % {"n": due}
    left = str(due - picked) if due > picked else ""
    return Count("power", _("Powers"), wanted, found, not faults and picked == due, left)


def _rituals(rules: Rules, sheet: Sheet) -> Count | None:
    arts = {x.rites for slug, x in rules.disciplines.items() if sheet.dots(slug)}
    due = {kind: rules.ruleset.creation.rituals if kind in arts else 0 for kind in RITUAL_KINDS}
    held = {kind: sum(sheet.of_kind(kind).values()) for kind in RITUAL_KINDS}
    if not any((*due.values(), *held.values())):
        return None
    left = sum(due.values()) - sum(held.values())
    return Count(
        "ritual",
        _("Rituals and ceremonies"),
        _("one of the first level with Blood Sorcery, and one with Oblivion"),
        _("%(n)d picked") % {"n": sum(len(sheet.of_kind(kind)) for kind in RITUAL_KINDS)},
        all(held[kind] <= due[kind] for kind in RITUAL_KINDS),
        str(left) if left > 0 else "",
    )


def _predator(cover: grants.Cover) -> Count:
    left = _dots_left(sum(dots for _grant, dots in cover.open))
    shed = [grant.text for grant, _left in cover.open if kind_of(grant.fixed) == "flaw"]
    found = _("no %(what)s") % {"what": ", ".join(shed)} if shed else _("all taken")
    return Count(
        "predator",
        _("What the predator type brings"),
        _("all, flaws included"),
        found,
        not shed,
        left,
    )


def _own(rules: Rules, sheet: Sheet, granted: Counter[str], *kinds: str) -> dict[str, int]:
    """Dots that no grant pays for, by trait. What a thin-blood takes in pairs has none."""
    return {
        trait: dots - granted[trait]
        for trait, dots in sheet.traits.items()
        if rules.traits.kind(trait) in kinds and _category(rules, trait) != THIN_BLOOD
    }


def _category(rules: Rules, trait: str) -> str:
    return slugify(entry.category) if (entry := rules.traits.entry(trait)) else ""


def _free_advantages(rules: Rules, sheet: Sheet, advantages: Mapping[str, int]) -> int:
    """The dots of advantages that disadvantages buy, or that their Background brings."""
    brought = grants.advantages_brought(rules, sheet)
    held = Counter[str]()
    for trait, dots in advantages.items():
        held[_category(rules, trait)] += dots
    bought = sum(_own(rules, sheet, Counter(), "disadvantage").values())
    return (brought & held).total() + min(bought, rules.ruleset.creation.disadvantage_dots)


def _advantages(rules: Rules, sheet: Sheet, granted: Counter[str]) -> Count:
    creation = rules.ruleset.creation
    advantages = _own(rules, sheet, granted, "advantage")
    own = _own(rules, sheet, granted, *creation.advantages)
    due = creation.advantage_dots
    free = min(_free_advantages(rules, sheet, advantages), sum(advantages.values()))
    spent = sum(own.values()) - free
    ratings = [sheet.rating(trait) for trait in own]
    # With grants or free dots, a sheet that has no more than the plain allowance is incomplete.
    met = spent <= due <= sum(ratings) and max(ratings, default=0) <= 5
    name = _("Merits") if "merit" in creation.advantages else _("Backgrounds")
    return Count("advantage", name, _dots(due), _dots(spent), met, _dots_left(due - spent))


def _merits(rules: Rules, sheet: Sheet, granted: Counter[str]) -> Count:
    merits, flaws = (sum(_own(rules, sheet, granted, x).values()) for x in ("merit", "flaw"))
    most = rules.ruleset.creation.flaw_dots
    found = _("%(merits)s, against %(flaws)s of flaws")
    found %= {"merits": _dots(merits), "flaws": _dots(flaws)}
    if any(kind_of(x) in ("merit", "flaw") for x in +granted):
        found = _("%s, besides what the predator type gives") % found
    return Count(
        "merit",
        _("Merits"),
        _("each dot of flaws pays for a dot of merits, up to %(n)d") % {"n": most},
        found if merits or flaws else _("none, which is allowed"),
        merits <= min(flaws, most),
        _dots_left(min(flaws, most) - merits),
    )


def _pairs(rules: Rules, sheet: Sheet) -> Count | None:
    held = Counter(rules.traits.kind(x) for x in sheet.traits if _category(rules, x) == THIN_BLOOD)
    if not (held or is_thin_blooded(rules, sheet)):
        return None
    most = rules.ruleset.creation.thin_blood_pairs
    left = held["flaw"] - held["merit"]
    return Count(
        "pairs",
        _("Thin-blood merits"),
        _("one for each thin-blood flaw, %(n)d at most") % {"n": most},
        _("%(merit)d taken, for %(flaw)d of their flaws") % held,
        left >= 0 and held["merit"] <= most,
        str(left) if left > 0 else "",
    )


def starting_ratings(rules: Rules, kind: str) -> range:
    """What her free dots can make of an Attribute or a Skill. Empty for any other kind."""
    creation = rules.ruleset.creation
    if spread := {"attribute": creation.attributes, "skill": creation.skills}.get(kind):
        return range(1 if kind == "attribute" else 0, max(spread.ratings, default=5) + 1)
    return range(0)


def given_ratings(rules: Rules, sheet: Sheet) -> dict[str, int]:
    """Starting Blood Potency and Humanity. A generation's least Blood Potency is free."""
    usual = starting_sheet(rules, sheet.creature, sheet.clan)
    predator = grants.predator_of(rules, sheet)
    least, _most = rules.ruleset.generations.get(sheet.rating("generation"), (0, 0))
    humanity = usual.rating("humanity")
    return {
        "potency": usual.potency and max(usual.potency, least),
        "humanity": humanity and humanity + (predator.humanity if predator else 0),
    }


def generations(rules: Rules, sheet: Sheet) -> list[int]:
    """Those that the house allows and that suit her blood."""
    table = rules.ruleset.generations
    thin = is_thin_blooded(rules, sheet)
    allowed = range(rules.house.lowest_generation, rules.house.highest_generation + 1)
    return [n for n in allowed if sheet.creature == "vampire" and thin == (table.get(n) == (0, 0))]


def _the_rest(rules: Rules, sheet: Sheet) -> Count:
    given = given_ratings(rules, sheet)
    generation = sheet.rating("generation")
    unclaimed = 0 < sheet.potency < given["potency"]  # a generation's free dot, not taken
    extras = [
        x for x, n in given.items() if sheet.rating(x) != n and not (unclaimed and x == "potency")
    ]
    extras += [x for x in sheet.traits if kind_of(x) in ("unplaced", *FOR_XP_ONLY)]
    if generation and rules.ruleset.generations and generation not in generations(rules, sheet):
        extras.append("generation")
    elif sheet.potency > max_potency(rules, sheet) and "potency" not in extras:
        extras.append("potency")
    found = [f"{trait_name(rules, trait)} {sheet.rating(trait)}" for trait in extras]
    if not sheet.clan:
        found.append(_("no clan"))
    if sheet.creature not in ("vampire", "ghoul"):
        found.append(title(sheet.creature))
    if sheet.creature == "ghoul" and sheet.choice("predator_type"):
        found.append(_("a predator type"))
    wanted = _(
        "a vampire or ghoul of a clan, of a generation that suits, with starting Blood Potency "
        "and Humanity"
    )
    return Count(
        "rest",
        _("Blood"),
        wanted,
        ", ".join(found) or _("as given"),
        not found,
        _("a dot of Blood Potency") if unclaimed else "",
    )

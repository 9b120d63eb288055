"""Making a character: counting the starting dots, and spending starting XP."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rulebook.character.sheet import (
    Sheet,
    is_in_clan,
    is_thin_blooded,
    kind_of,
    starting_sheet,
    trait_name,
)
from rulebook.core import xp
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.learning.checks import bought, check_not_retired, check_power, check_purchase
from rulebook.learning.prices import FREE, Purchase, Terms, power_price, terms
from rulebook.rulesets.rules import Rules, Spread


@dataclass(frozen=True)
class Count:
    """One part of a new sheet: what the rules give, and what is on it so far."""

    part: str
    name: str
    wanted: str
    found: str
    met: bool


def starting_xp(rules: Rules) -> int:
    house = rules.house.starting_xp
    return xp.hundredths(rules.ruleset.creation.xp if house is None else house)


def counts(rules: Rules, sheet: Sheet) -> list[Count]:
    ruleset, creation = rules.ruleset, rules.ruleset.creation
    return [
        _spread(sheet, "attribute", _("Attributes"), ruleset.attributes, creation.attributes),
        _spread(sheet, "skill", _("Skills"), ruleset.skills, creation.skills),
        _disciplines(rules, sheet),
        _powers(rules, sheet),
        _advantages(rules, sheet),
        _the_rest(rules, sheet),
    ]


def check_counts(rules: Rules, sheet: Sheet) -> Iterator[Refusal]:
    message = _("%(name)s should be: %(wanted)s. The sheet has: %(found)s.")
    for count in counts(rules, sheet):
        if not count.met:
            yield refuse("creation-unmet", message, **vars(count))


def check_on_offer(rules: Rules, sheet: Sheet) -> Iterator[Refusal]:
    """Refuses a retired clan or Discipline. `counts` reports retired powers."""
    if clan := rules.clans.get(sheet.clan):
        yield from check_not_retired(clan)
    for slug, discipline in rules.disciplines.items():
        if sheet.dots(slug) or slug == sheet.chosen_discipline:
            yield from check_not_retired(discipline)


def check_xp_brought(rules: Rules, earned: int) -> Iterator[Refusal]:
    if earned > starting_xp(rules):
        message = _("The sheet comes with %(earned)s XP, and a new character gets %(usual)s.")
        facts = {"earned": xp.number(earned), "usual": xp.number(starting_xp(rules))}
        yield refuse("creation-unmet", message, **facts)


def _tally(ratings: Iterable[int]) -> str:
    tally = sorted(Counter(filter(None, ratings)).items(), reverse=True)
    return ", ".join(
        f"{n}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}{'●' * rating}" for rating, n in tally
    ) or _("none")


def _spread(
    sheet: Sheet, kind: str, name: str, groups: Mapping[str, Sequence[str]], spread: Spread
) -> Count:
    rated = [[sheet.rating(f"{kind}:{slug}") for slug in group] for group in groups.values()]
    ratings = [rating for group in rated for rating in group]
    if spread.ratings:
        wanted, found = _tally(spread.ratings), _tally(ratings)
        return Count(kind, name, wanted, found, wanted == found)
    added = [sum(group) - spread.free * len(group) for group in rated]
    wanted = _("%(dots)s dots added to the three groups, in any order")
    met = sorted(added) == sorted(spread.by_group)
    met = met and all(spread.free <= rating <= 5 for rating in ratings)
    dots = "/".join(map(str, spread.by_group))
    return Count(kind, name, wanted % {"dots": dots}, "/".join(map(str, added)), met)


def _disciplines(rules: Rules, sheet: Sheet) -> Count:
    creation, dots = rules.ruleset.creation, sheet.of_kind("discipline")
    clan = rules.clans.get(sheet.clan)
    clanless = clan is not None and clan.blood == "caitiff"
    own = [n for slug, n in dots.items() if clanless or is_in_clan(rules, sheet, slug)]
    facts = {"all": sum(dots.values()), "own": sum(own)}
    found = _("%(all)d dots, %(own)d of them in-clan") % facts
    if is_thin_blooded(rules, sheet):
        return Count("discipline", _("Disciplines"), _("none"), found, not dots)

    if shape := creation.in_clan_ratings:
        wanted = _("in-clan %(shape)s, and one more dot anywhere") % {"shape": _tally(shape)}
        best = [*sorted(own, reverse=True), *[0] * len(shape)]
        in_clan = all(have >= need for have, need in zip(best, shape, strict=False))
    else:
        facts = {"all": creation.discipline_dots, "own": creation.in_clan_dots}
        wanted = _("%(all)d dots, at least %(own)d of them in-clan") % facts
        in_clan = sum(own) >= creation.in_clan_dots
    met = in_clan and sum(dots.values()) == creation.discipline_dots
    met = met and all(rules.disciplines[slug].price != "alchemy" for slug in dots)
    return Count("discipline", _("Disciplines"), wanted, found, met)


def _powers(rules: Rules, sheet: Sheet) -> Count:
    faults = []
    for power in (rules.powers[slug] for slug in sheet.of_kind("power")):
        before = sheet.with_ratings({f"power:{power.slug}": 0})
        broken = [
            x.message for x in check_power(rules, before, power, sheet.dots(power.discipline))
        ]
        if not broken and power_price(rules, before, power) != FREE:
            broken = [_("No dot is left for %(power)s.") % {"power": power.name}]
        faults += broken
    picked, dots = len(sheet.of_kind("power")), sum(sheet.of_kind("discipline").values())
    found = " ".join(faults).removesuffix(".") or _("%(n)d picked") % {"n": picked}
    if rules.ruleset.picks_powers:
        met = not faults and picked == dots
        return Count("power", _("Powers"), _("one for each dot"), found, met)
    return Count("power", _("Rites"), _("at most one for each dot of sorcery"), found, not faults)


def _advantages(rules: Rules, sheet: Sheet) -> Count:
    creation = rules.ruleset.creation
    ratings = [n for kind in creation.advantages for n in sheet.of_kind(kind).values()]
    name = _("Merits and Backgrounds") if "merit" in creation.advantages else _("Backgrounds")
    wanted, found = (_("%(n)d dots") % {"n": n} for n in (creation.advantage_dots, sum(ratings)))
    return Count("advantage", name, wanted, found, wanted == found and max(ratings) <= 5)


def free_kinds(rules: Rules) -> tuple[str, ...]:
    """Named traits that cost a new character no XP. A storyteller judges the uncounted ones."""
    return (*rules.ruleset.creation.advantages, "flaw", "specialty")


def _the_rest(rules: Rules, sheet: Sheet) -> Count:
    chosen = ("attribute", "skill", "discipline", "power", "generation", *free_kinds(rules))
    changes = starting_sheet(rules, "vampire", sheet.clan).changes_to(sheet)
    extras = [
        f"{trait_name(rules, key)} {new}"
        for key, (_old, new) in changes.items()
        if kind_of(key) not in (*chosen, "chosen_discipline")
    ] + [_("no clan")] * (not sheet.clan)
    wanted = _("a vampire of a clan, with starting Blood Potency and Humanity, and no extras")
    return Count(
        "rest", _("Everything else"), wanted, ", ".join(extras) or _("as given"), not extras
    )


@dataclass(frozen=True)
class Priced:
    purchase: Purchase
    terms: Terms
    refusals: list[Refusal]


def terms_at_creation(rules: Rules, sheet: Sheet, purchase: Purchase) -> Terms:
    """The usual price, and no downtime."""
    usual = terms(rules, sheet, purchase)
    return replace(usual, actions=0, resonance="", drink=False, teacher=False)


def spend(rules: Rules, sheet: Sheet, purchases: Iterable[Purchase]) -> tuple[list[Priced], Sheet]:
    """Each purchase priced in turn, and the sheet after all of them."""
    priced = []
    for purchase in purchases:
        refusals = list(check_purchase(rules, sheet, purchase))
        priced.append(Priced(purchase, terms_at_creation(rules, sheet, purchase), refusals))
        sheet = bought(rules, sheet, purchase)
    return priced, sheet

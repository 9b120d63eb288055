"""What a purchase takes: XP, actions, blood and a teacher."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulebook.character.grants import free_advantages_left, unplaced_for
from rulebook.character.sheet import Sheet, comes_with_dots, is_in_clan, kind_of, slug_of
from rulebook.core import xp
from rulebook.learning import slots
from rulebook.rulesets.catalogue import Discipline, Power
from rulebook.rulesets.rules import Rules

RITUAL_KINDS = ("ritual", "ceremony")
PRICED_BY_DOT = ("merit", "background", "advantage", "loresheet", "coil")
FREE = "free"


@dataclass(frozen=True)
class Purchase:
    """The next dot of a trait, or a power, Devotion, rite or ritual bought on its own."""

    trait: str
    power: str = ""  # picked with a dot of a Discipline
    level: int = 1  # of a ritual or ceremony
    name: str = ""  # of a freely named trait, as typed

    @property
    def kind(self) -> str:
        return kind_of(self.trait)

    @property
    def slug(self) -> str:
        return slug_of(self.trait)


@dataclass(frozen=True)
class Terms:
    """Fixed when a request is logged, so that no later change of rules can touch it."""

    rating: int  # what the trait becomes
    price: str  # which price applied: in_clan, out_of_clan, caitiff, attribute…
    rate: int  # hundredths
    times: int
    actions: int = 0
    resonance: str = ""
    drink: bool = False
    teacher: bool = False

    @property
    def cost(self) -> int:
        return self.rate * self.times


def is_for_sale(rules: Rules, trait: str) -> bool:
    kind = kind_of(trait)
    return kind in ("discipline", "power") or _price_name(kind) in rules.prices


def _price_name(kind: str) -> str:
    return {"ceremony": "ritual", "advantage": "background"}.get(kind, kind)


def new_rating(rules: Rules, sheet: Sheet, purchase: Purchase) -> int:
    """A listed trait goes to its next legal rating."""
    entry = rules.traits.entry(purchase.trait)
    now = sheet.rating(purchase.trait)
    if purchase.kind == "power":
        return 1
    if purchase.kind in RITUAL_KINDS:
        return entry.dots[0] if entry else purchase.level
    return next((dots for dots in (entry.dots if entry else ()) if dots > now), now + 1)


def rating_after(sheet: Sheet, purchase: Purchase, paid: Terms) -> int:
    """By what was paid for, which a later change to the lists must not alter."""
    if purchase.kind in ("power", *RITUAL_KINDS):
        return paid.rating
    return sheet.rating(purchase.trait) + (paid.times if purchase.kind in PRICED_BY_DOT else 1)


def terms(rules: Rules, sheet: Sheet, purchase: Purchase) -> Terms:
    rating = new_rating(rules, sheet, purchase)
    if purchase.kind == "discipline":
        return _dot_terms(rules, sheet, rules.disciplines[purchase.slug], rating)
    if purchase.kind == "power":
        power = rules.powers[purchase.slug]
        if power.kind == "devotion":
            return Terms(rating, "devotion", xp.hundredths(power.xp), 1)
        price = power_price(rules, sheet, power) or FREE
        return Terms(rating, price, *_rate(rules, price, power.level))
    price = _price_name(rules.traits.kind(purchase.trait))
    gained = 1
    if purchase.kind in PRICED_BY_DOT:
        gained = rating - sheet.rating(purchase.trait)
    if unplaced_for(rules, sheet, purchase.trait, gained):
        return Terms(rating, FREE, 0, gained)
    if free_advantages_left(rules, sheet, purchase.trait) >= gained:
        return Terms(rating, FREE, 0, gained)
    mystery = rules.traits.entry(f"mystery:{sheet.choice('mystery')}")
    if mystery and mystery is rules.traits.entry(purchase.trait):
        price = "coil_in_mystery"
    if purchase.kind in PRICED_BY_DOT:
        return Terms(rating, price, rules.prices.get(price, 0), gained)
    return Terms(rating, price, *_rate(rules, price, rating), actions=int(price == "ritual"))


def _rate(rules: Rules, price: str, rating: int) -> tuple[int, int]:
    return rules.prices.get(price, 0), rating if price in rules.ruleset.priced_by_rating else 1


def price_category(rules: Rules, sheet: Sheet, discipline: str) -> str:
    if is_in_clan(rules, sheet, discipline):
        return "in_clan"
    clan = rules.clans.get(sheet.clan)
    is_caitiff = clan and clan.blood == "caitiff" and "caitiff" in rules.prices
    return "caitiff" if is_caitiff else "out_of_clan"


def _dot_terms(rules: Rules, sheet: Sheet, discipline: Discipline, rating: int) -> Terms:
    by_blood = rules.ruleset.drink_for_every_dot
    foreign = not is_in_clan(rules, sheet, discipline.slug)
    taught = foreign and rating == 1 and discipline.needs_teacher
    taught = taught and (by_blood or rules.house.signature_needs_teacher)
    price = discipline.price or price_category(rules, sheet, discipline.slug)
    hunted = rules.ruleset.resonances and discipline.resonance != "variable"
    return Terms(
        rating,
        price,
        *_rate(rules, price, rating),
        actions=2 if taught and by_blood and rules.house.lesson_is_extra_action else 1,
        resonance=discipline.resonance if hunted else "",
        drink=taught or (foreign and by_blood),
        teacher=taught,
    )


def buys_single_powers(rules: Rules, sheet: Sheet) -> bool:
    """In place of dots."""
    return sheet.creature == "ghoul" and "ghoul_power" in rules.prices


def power_price(rules: Rules, sheet: Sheet, power: Power) -> str | None:
    """The price of a power on its own, or None where only a new dot can bring it."""
    if comes_with_dots(rules, power) or not power.discipline:
        return None
    if buys_single_powers(rules, sheet):
        return "ghoul_power"
    if _fills_an_empty_dot(rules, sheet, power):
        return FREE
    if power.kind == "rite":
        return "rite"
    return "formula" if rules.disciplines[power.discipline].price == "alchemy" else None


def _fills_an_empty_dot(rules: Rules, sheet: Sheet, power: Power) -> bool:
    if slots.in_any_empty_dot(rules, sheet, power):
        return True
    held = [x for x in slots.held(rules, sheet) if x.discipline == power.discipline]
    levels = [x.level for x in held if x.kind == power.kind]
    return _has_room(levels, sheet.dots(power.discipline), power.level)


def _has_room(levels: Sequence[int], dots: int, new: int) -> bool:
    """Each dot brings one pick, of a level no higher than that dot."""
    return all(
        sum(level >= floor for level in levels) < dots - floor + 1 for floor in range(1, new + 1)
    )


def fit_dots(levels: Sequence[int], dots: int) -> bool:
    """Whether powers of these levels could all have been picked with so many dots."""
    return all(level <= dots - higher for higher, level in enumerate(sorted(levels, reverse=True)))

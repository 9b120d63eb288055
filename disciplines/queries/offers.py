"""What the pages offer: every choice with its price, and why not where it is closed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from chronicles.queries.settings import KIND_NAMES
from disciplines.queries import summaries
from disciplines.queries.buyer import Buyer
from rulebook.character.sheet import comes_with_dots, is_in_clan, kind_of, knows
from rulebook.core.refusals import Flag, Refusal
from rulebook.core.words import answers
from rulebook.learning import slots
from rulebook.learning.checks import check_dot, check_power, is_offered
from rulebook.learning.listed import next_copy
from rulebook.learning.prices import (
    PRICED_BY_DOT,
    Purchase,
    Terms,
    is_for_sale,
    power_price,
    price_category,
)
from rulebook.rulesets.catalogue import Discipline, Power, Trait
from rulebook.rulesets.rules import Rules

PRICE_CATEGORIES = {
    "in_clan": _("in-clan"),
    "out_of_clan": _("out-of-clan"),
    "caitiff": _("Caitiff"),
}
KINDS = {
    "attribute": _("Attributes"),
    "skill": _("Skills"),
    "blood": _("Blood and Humanity"),
    "power": _("Powers that are bought singly"),
    **KIND_NAMES,
}


@dataclass(frozen=True)
class Offer:
    purchase: Purchase
    name: str
    dots: int  # counting those that are waiting
    terms: Terms
    refusals: list[Refusal]
    summary: list[str]
    note: str = ""
    entry: Trait | None = None
    flags: Sequence[Flag] = ()


def summary(buyer: Buyer, purchase: Purchase) -> list[str]:
    return list(summaries.of_purchase(buyer.rules, purchase, buyer.terms(purchase)))


def dot_offers(buyer: Buyer) -> list[Offer]:
    """In-clan first."""
    rules = buyer.rules
    sheet = buyer.sheet

    def offer(discipline: Discipline) -> Offer:
        purchase = Purchase(f"discipline:{discipline.slug}")
        return Offer(
            purchase,
            discipline.name,
            sheet.dots(discipline.slug),
            buyer.terms(purchase),
            list(check_dot(rules, sheet, discipline)),
            summary(buyer, purchase),
            str(PRICE_CATEGORIES[price_category(rules, sheet, discipline.slug)]),
        )

    offers = [offer(x) for x in rules.disciplines.values() if x.is_offered]
    return sorted(offers, key=lambda x: (not is_in_clan(rules, sheet, x.purchase.slug), not x.dots))


def picks(buyer: Buyer, discipline: str) -> list[tuple[Power, list[Refusal]]]:
    """The powers that the next dot could bring, each with what stands in its way."""
    rules = buyer.rules
    sheet = buyer.sheet
    dots = buyer.sheet.dots(discipline) + 1
    unknown = [
        x for x in slots.picks_of(rules, discipline) if x.is_offered and not knows(rules, sheet, x)
    ]
    if not rules.ruleset.picks_powers:
        return [(x, []) for x in unknown if comes_with_dots(rules, x) and x.level == dots]
    return [(power, list(check_power(rules, sheet, power, dots))) for power in unknown]


def goals(rules: Rules) -> dict[str, list[Power]]:
    """The powers that the planner offers, by Discipline."""
    groups = {x.name: rules.powers_of(slug) for slug, x in rules.disciplines.items()}
    groups[str(_("Devotions"))] = [x for x in rules.powers.values() if not x.discipline]
    return {name: [x for x in each if is_offered(rules, x)] for name, each in groups.items()}


def kinds_for_sale(buyer: Buyer) -> dict[str, str]:
    rules = buyer.rules
    named = [
        kind
        for kind in rules.ruleset.named_kinds
        if is_for_sale(rules, f"{kind}:")
        and (kind == "specialty" or rules.traits.of_kind(kind) or buyer.sheet.of_kind(kind))
    ]
    return {
        kind: str(name) for kind, name in KINDS.items() if kind in named or kind not in KIND_NAMES
    }


def _traits(buyer: Buyer, kind: str) -> Iterator[str]:
    rules = buyer.rules
    sheet = buyer.sheet
    if kind == "blood":
        yield from ("potency", "humanity")
    elif kind == "power":
        for power in rules.powers.values():
            sold = power.kind == "devotion" or power_price(rules, sheet, power)
            near = sheet.creature == "ghoul" or any(map(sheet.dots, power.disciplines))
            if sold and near and is_offered(rules, power) and not knows(rules, sheet, power):
                yield f"power:{power.slug}"
    elif kind in ("attribute", "skill"):
        slugs = rules.ruleset.attribute_slugs if kind == "attribute" else rules.ruleset.skill_slugs
        yield from (f"{kind}:{slug}" for slug in slugs)
    elif is_for_sale(rules, f"{kind}:") and kind in rules.ruleset.named_kinds:
        held = [x for x in sorted(sheet.traits) if kind_of(x) in rules.ruleset.named_kinds]
        held = [x for x in held if rules.traits.kind(x) == kind]
        yield from held if kind in PRICED_BY_DOT and kind != "loresheet" else ()
        entries = [rules.traits.entry(trait) for trait in held]
        for entry in sorted(rules.traits.of_kind(kind), key=lambda x: x.name):
            if entry.is_offered and (entry.repeatable or entry not in entries):
                yield next_copy(rules, sheet, entry.key)


def trait_goals(rules: Rules) -> dict[str, list[Trait]]:
    """The listed traits that the planner offers, by kind."""
    kinds = [kind for kind in rules.ruleset.named_kinds if is_for_sale(rules, f"{kind}:")]
    return {
        str(KIND_NAMES[kind]): [x for x in rules.traits.of_kind(kind) if x.is_offered]
        for kind in kinds
    }


def trait_offers(buyer: Buyer, kind: str, search: str = "") -> list[Offer]:
    """Everything of one kind. From a list, what she has comes first and what is closed last."""
    rules = buyer.rules
    sheet = buyer.sheet
    offers = []
    for trait in _traits(buyer, kind):
        purchase = Purchase(trait)
        entry = rules.traits.entry(trait)
        dots = sheet.rating(trait)
        name = entry.name if entry and not dots else buyer.character.trait_name(rules, trait)
        if answers(f"{name} {entry.category if entry else ''}", search):
            offers.append(
                Offer(
                    purchase,
                    name,
                    dots,
                    buyer.terms(purchase),
                    buyer.check(purchase) or buyer.lacks(purchase),
                    summary(buyer, purchase),
                    entry=entry,
                    flags=buyer.flags_for(purchase),
                )
            )
    if kind in ("attribute", "skill", "blood"):
        return offers
    return sorted(offers, key=lambda x: bool(x.refusals and not x.dots))

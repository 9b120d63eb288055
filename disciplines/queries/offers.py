"""What the pages offer: every choice with its price, and why not where it is closed."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from characters.queries.layout import KIND_NAMES
from disciplines.queries import summaries
from disciplines.queries.buyer import Buyer
from rulebook.character.sheet import comes_with_dots, is_in_clan, knows
from rulebook.core.refusals import Refusal
from rulebook.learning.checks import check_dot, check_power, check_purchase, is_retired
from rulebook.learning.prices import Purchase, Terms, is_for_sale, power_price, price_category
from rulebook.rulesets.catalogue import Discipline, Power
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
    "power": _("Devotions, rites and single powers"),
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


def summary(buyer: Buyer, purchase: Purchase) -> list[str]:
    return list(summaries.of_purchase(buyer.rules, purchase, buyer.terms(purchase)))


def dot_offers(buyer: Buyer) -> list[Offer]:
    """In-clan first."""
    rules, sheet = buyer.rules, buyer.sheet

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

    offers = [offer(x) for x in rules.disciplines.values() if not x.retired]
    return sorted(offers, key=lambda x: (not is_in_clan(rules, sheet, x.purchase.slug), not x.dots))


def picks(buyer: Buyer, discipline: str) -> list[tuple[Power, list[Refusal]]]:
    """The powers that the next dot could bring, each with what stands in its way."""
    rules, sheet, dots = buyer.rules, buyer.sheet, buyer.sheet.dots(discipline) + 1
    unknown = [x for x in rules.powers_of(discipline) if not (x.retired or knows(rules, sheet, x))]
    if not rules.ruleset.picks_powers:
        return [(x, []) for x in unknown if comes_with_dots(rules, x) and x.level == dots]
    return [(power, list(check_power(rules, sheet, power, dots))) for power in unknown]


def goals(rules: Rules) -> dict[str, list[Power]]:
    """The powers that the planner offers, by Discipline."""
    groups = {x.name: rules.powers_of(slug) for slug, x in rules.disciplines.items()}
    groups[str(_("Devotions"))] = [x for x in rules.powers.values() if not x.discipline]
    return {name: [x for x in each if not is_retired(rules, x)] for name, each in groups.items()}


def kinds_for_sale(buyer: Buyer) -> dict[str, str]:
    rules = buyer.rules
    named = [kind for kind in rules.ruleset.named_kinds if is_for_sale(rules, f"{kind}:")]
    return {
        kind: str(name) for kind, name in KINDS.items() if kind in named or kind not in KIND_NAMES
    }


def _traits(buyer: Buyer, kind: str) -> Iterator[str]:
    rules, sheet = buyer.rules, buyer.sheet
    if kind == "blood":
        yield from ("potency", "humanity")
    elif kind == "power":
        for power in rules.powers.values():
            sold = power.kind == "devotion" or power_price(rules, sheet, power)
            near = sheet.creature == "ghoul" or any(map(sheet.dots, power.disciplines))
            if sold and near and not (is_retired(rules, power) or knows(rules, sheet, power)):
                yield f"power:{power.slug}"
    else:
        listed = {"attribute": rules.ruleset.attribute_slugs, "skill": rules.ruleset.skill_slugs}
        raised = sorted(sheet.of_kind(kind)) if kind in ("merit", "background") else []
        yield from (f"{kind}:{slug}" for slug in listed.get(kind, raised))


def trait_offers(buyer: Buyer, kind: str) -> list[Offer]:
    """Everything of one kind, except what the buyer has yet to name."""
    rules, sheet, offers = buyer.rules, buyer.sheet, []
    for trait in _traits(buyer, kind):
        purchase = Purchase(trait)
        name = buyer.character.trait_name(rules, trait)
        refusals = list(check_purchase(rules, sheet, purchase)) or buyer.lacks(purchase)
        offers.append(
            Offer(
                purchase,
                name,
                sheet.rating(trait),
                buyer.terms(purchase),
                refusals,
                summary(buyer, purchase),
            )
        )
    return sorted(offers, key=lambda x: bool(x.refusals)) if kind == "power" else offers

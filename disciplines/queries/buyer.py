"""A character as a buyer: her sheet with the waiting requests applied, and her means."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import named_trait
from characters.queries.layout import lineage
from characters.queries.ledger import Balance, balance
from chronicles.models import Member
from disciplines.models import Drink, Request
from disciplines.queries.budget import Budget, budget_for, open_budgets
from rulebook.character.sheet import Sheet, is_trait, kind_of, slug_of
from rulebook.core.refusals import Flag, Refusal
from rulebook.core.words import no_such
from rulebook.learning import checks, prices
from rulebook.learning.awards import check_funds
from rulebook.learning.legality import check_buying
from rulebook.learning.listed import as_held
from rulebook.learning.prices import Purchase, Terms
from rulebook.learning.requests import check_turn, project
from rulebook.rulesets.rules import Rules


def pending_of(characters: Collection[UUID]) -> QuerySet[Request]:
    return Request.objects.pending().filter(character__in=characters).order_by("number")


def pending_for(character: Character) -> list[Request]:
    return list(pending_of([character.pk]))


def read_purchase(
    rules: Rules, trait: str, power: str = "", level: int = 1, name: str = ""
) -> Purchase:
    """A purchase from what somebody sent. A freely named trait may be `merit` and a `name`."""
    kind = kind_of(trait)
    name = name.strip()
    if kind in rules.ruleset.named_kinds:
        trait = named_trait(kind, name or slug_of(trait))
        if not slug_of(trait):
            raise ValidationError({"name": _("Give it a name.")})
    if not (is_trait(rules, trait) and prices.is_for_sale(rules, trait)):
        field = kind if kind in ("discipline", "power") else "trait"
        message = _("There is no “%(slug)s” to buy in this chronicle.")
        slug = trait if field == "trait" else slug_of(trait)
        raise ValidationError({field: message % {"slug": slug}})
    if power and power not in rules.powers:
        raise ValidationError({"power": no_such(power)})
    name = name if kind in rules.ruleset.named_kinds else ""
    if (found := rules.traits.match(trait)) and not found.label:
        name = ""  # the list's own
    return Purchase(trait, power if kind == "discipline" else "", level, name)


@dataclass
class Buyer:
    rules: Rules
    character: Character

    @cached_property
    def pending(self) -> list[Request]:
        return pending_for(self.character)

    @cached_property
    def sheet(self) -> Sheet:
        return project(self.rules, self.character.sheet, [x.logged for x in self.pending])

    @cached_property
    def balance(self) -> Balance:
        return balance(self.character)

    @cached_property
    def budgets(self) -> list[Budget]:
        return open_budgets(self.character)

    @property
    def has_an_action(self) -> bool:
        return any(budget.left > 0 for budget in self.budgets)

    @cached_property
    def drinks(self) -> dict[str, Drink]:
        """The oldest unused one of each Discipline."""
        unused = Drink.objects.unused().filter(drinker=self.character)
        return {drink.discipline: drink for drink in unused.reverse()}

    @property
    def lineage(self) -> str:
        return lineage(self.rules, self.character.sheet)

    @property
    def buys_single_powers(self) -> bool:
        return prices.buys_single_powers(self.rules, self.character.sheet)

    def terms(self, purchase: Purchase) -> Terms:
        return prices.terms(self.rules, self.sheet, purchase)

    def own_spelling(self, purchase: Purchase) -> Purchase:
        return replace(purchase, trait=as_held(self.rules, self.sheet, purchase.trait))

    def check(self, purchase: Purchase) -> list[Refusal]:
        at_creation = self.character.is_unapproved
        return check_buying(self.rules, self.sheet, purchase, at_creation)

    def flags_for(self, purchase: Purchase) -> list[Flag]:
        rating = self.terms(purchase).rating
        at_creation = self.character.is_unapproved
        found = checks.purchase_flags(self.rules, self.sheet, purchase, rating, at_creation)
        return [x for x in found if x.code != "incomplete"]  # the form is yet to be filled in

    def check_means(self, purchase: Purchase, resonance: str, teacher: bool) -> list[Refusal]:
        terms = self.terms(purchase)
        name = self.character.name
        budget = budget_for(self.budgets, terms.actions)
        means = checks.Resources(
            name,
            xp=self.balance.available,
            actions_left=budget.left if budget else None,
            resonance=resonance,
            drink=terms.drink and purchase.slug in self.drinks,
            teacher=teacher,
        )
        return [
            *checks.check_active(name, self.character.is_active),
            *checks.check_means(self.rules, purchase, terms, means),
        ]

    def lacks(self, purchase: Purchase) -> list[Refusal]:
        """The refusals that remain if the form supplies the Resonance and a teacher."""
        return self.check_means(purchase, self.terms(purchase).resonance, teacher=True)


def obstacles(
    member: Member, request: Request, pending: Sequence[Request], unspent: int
) -> list[Refusal]:
    """What would stop this member approving. What was overruled at logging stays overruled."""
    character = request.character
    terms = request.terms
    earlier = [x.logged for x in pending if x.number < request.number]
    agreed = bool(request.consented_by_id) or not request.teacher_id
    broken = [
        *checks.check_active(character.name, character.is_active),
        *check_turn(member.rules, character.sheet, earlier, request.logged),
        *checks.check_agreed(terms, agreed),
        *check_funds(character.name, terms.cost, unspent),
        *checks.check_not_own(character.is_played_by(member)),
    ]
    return [refusal for refusal in broken if refusal.code not in request.overruled]

"""What a character could buy next, counting on the requests that are already waiting."""

from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.display import lineage
from characters.ledger import Balance, balance
from characters.models import Character
from characters.services.sheets import named_trait
from disciplines.budget import Budget, budget_for, open_budgets
from disciplines.models import Drink, Request
from rulebook import learning, prices
from rulebook.prices import Purchase, Terms
from rulebook.refusals import Refusal
from rulebook.requests import project
from rulebook.rules import Rules
from rulebook.sheet import Sheet, is_trait, kind_of, slug_of


def pending_for(character: Character) -> list[Request]:
    return list(Request.objects.pending().filter(character=character).order_by("number"))


def read_purchase(
    rules: Rules, trait: str, power: str = "", level: int = 1, name: str = ""
) -> Purchase:
    """A purchase from what somebody sent. A freely named trait may be `merit` and a `name`."""
    kind, name = kind_of(trait), name.strip()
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
        message = _("There is no “%(slug)s” in this chronicle.")
        raise ValidationError({"power": message % {"slug": power}})
    name = name if kind in rules.ruleset.named_kinds else ""
    return Purchase(trait, power if kind == "discipline" else "", level, name)


@dataclass
class Prospects:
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

    @cached_property
    def drinks(self) -> dict[str, Drink]:
        """The oldest unused one of each Discipline."""
        unused = Drink.objects.unused().filter(drinker=self.character)
        return {drink.discipline: drink for drink in unused.reverse()}

    @property
    def lineage(self) -> str:
        return lineage(self.rules, self.character.sheet)

    def terms(self, purchase: Purchase) -> Terms:
        return prices.terms(self.rules, self.sheet, purchase)

    def check_means(self, purchase: Purchase, resonance: str, teacher: bool) -> list[Refusal]:
        terms, name = self.terms(purchase), self.character.name
        budget = budget_for(self.budgets, terms.actions)
        means = learning.Means(
            name,
            xp=self.balance.available,
            actions_left=budget.left if budget else None,
            resonance=resonance,
            drink=terms.drink and purchase.slug in self.drinks,
            teacher=teacher,
        )
        return [
            *learning.check_active(name, self.character.is_active),
            *learning.check_means(self.rules, purchase, terms, means),
        ]

    def lacks(self, purchase: Purchase) -> list[Refusal]:
        """What stands in the way, given that the form will supply Resonance and teacher."""
        return self.check_means(purchase, self.terms(purchase).resonance, teacher=True)

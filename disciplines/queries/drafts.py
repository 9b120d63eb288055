"""A draft character as a buyer, who spends starting XP and needs no downtime."""

from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.models.character import UNAPPROVED
from characters.queries.ledger import Balance, balance
from chronicles.models import Member
from disciplines.models import Draft
from disciplines.queries import summaries
from disciplines.queries.buyer import Buyer
from rulebook.core.refusals import Refusal
from rulebook.learning import creation
from rulebook.learning.awards import check_funds
from rulebook.learning.prices import Purchase, Terms
from rulebook.learning.requests import label
from rulebook.rulesets.rules import Rules


class DraftBuyer(Buyer):
    """Starting XP is priced afresh at every look, so that changing clan loses nothing."""

    def __init__(self, rules: Rules, character: Character) -> None:
        super().__init__(rules, character)
        self.draft = Draft.objects.filter(character=character).first() or Draft(character=character)
        self.priced, self.sheet = creation.spend(rules, character.sheet, self.draft.wanted)

    @cached_property
    def starting_xp(self) -> int:
        """Zero for a sheet that was imported with XP of its own."""
        brought = self.character.entries.filter(kind=Kind.AWARD, facts__has_key="opening")
        return (
            0
            if brought.exists() or not self.character.is_unapproved
            else creation.starting_xp(self.rules)
        )

    @cached_property
    def balance(self) -> Balance:
        found = balance(self.character)
        found.earned += self.starting_xp
        found.held += sum(x.terms.cost for x in self.priced)
        return found

    @cached_property
    def counts(self) -> list[creation.Count]:
        in_play = not self.character.is_unapproved
        return [] if in_play else creation.counts(self.rules, self.character.sheet)

    @property
    def unfinished(self) -> bool:
        return bool(self.retired) or not all(count.met for count in self.counts)

    @property
    def retired(self) -> list[Refusal]:
        return list(creation.check_on_offer(self.rules, self.character.sheet))

    def purchases(self) -> list[tuple[str, creation.Priced]]:
        return [(label(self.rules, x.purchase, x.terms.rating), x) for x in self.priced]

    @property
    def summary(self) -> list[str]:
        earned = self.balance.earned
        return list(summaries.of_draft(self.rules, self.character, earned, self.purchases()))

    def terms(self, purchase: Purchase) -> Terms:
        return creation.terms_at_creation(self.rules, self.sheet, purchase)

    def check_means(self, purchase: Purchase, resonance: str, teacher: bool) -> list[Refusal]:
        cost = self.terms(purchase).cost
        return list(check_funds(self.character.name, cost, self.balance.available))

    def check_spending(self) -> list[Refusal]:
        funds = check_funds(self.character.name, self.balance.held, self.balance.unspent)
        return [*(refusal for x in self.priced for refusal in x.refusals), *funds]


MAX_DRAFTS = 10


def check_room_for_draft(member: Member) -> None:
    if member.characters.filter(status__in=UNAPPROVED).count() >= MAX_DRAFTS:
        raise ValidationError(_("You have %(n)d drafts. Discard one first.") % {"n": MAX_DRAFTS})

"""A draft character as a buyer, who spends starting XP and needs no downtime."""

from dataclasses import replace
from functools import cached_property
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.models.character import UNAPPROVED, publicly_known
from characters.queries import story
from characters.queries.history import sheet_before
from characters.queries.ledger import Balance, balance
from characters.queries.successors import predecessor_for, share_from
from chronicles.models import Member
from disciplines.models import Draft
from disciplines.queries import summaries
from disciplines.queries.buyer import Buyer
from rulebook.character.sheet import IDENTITY, Sheet
from rulebook.core.refusals import Flag, Refusal, flag
from rulebook.core.words import fold
from rulebook.learning import creation
from rulebook.learning.allowances import Count, counts
from rulebook.learning.awards import check_funds
from rulebook.learning.filling import fill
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
        """Zero for a rewrite, and for a sheet that was imported with XP of its own."""
        brought = self.character.entries.filter(kind=Kind.AWARD, facts__has_key="opening")
        brought = brought.exclude(xp=0)  # a file that gave no XP
        return creation.starting_xp(self.rules) if self.is_new and not brought.exists() else 0

    @property
    def is_new(self) -> bool:
        return self.character.is_unapproved and not self.character.rewrite_of_id

    @cached_property
    def share(self) -> int:
        """Of a dead predecessor's XP."""
        return share_from(self.rules, predecessor_for(self.character)) if self.is_new else 0

    @cached_property
    def balance(self) -> Balance:
        found = balance(self.character)
        if original := self.character.rewrite_of:
            found = Balance(earned=balance(original).earned)
        found.earned += self.starting_xp + self.share
        found.held += sum(x.terms.cost for x in self.priced)
        return found

    @cached_property
    def counts(self) -> list[Count]:
        in_play = not self.character.is_unapproved
        return [] if in_play else counts(self.rules, self.character.sheet)

    @property
    def unfinished(self) -> bool:
        return bool(self.breaches) or not all(count.met for count in self.counts)

    @property
    def has_blanks(self) -> bool:
        sheet = self.character.sheet
        if any(creation.lacking(self.rules, sheet, story.by_part(self.character))):
            return True
        if all(count.met and not count.left for count in self.counts):
            return False
        # What is amiss may be a surplus, which filling in cannot mend.
        return bool(sheet.changes_to(fill(self.rules, sheet, "", self.draft.wanted)))

    @cached_property
    def breaches(self) -> list[Refusal]:
        """Of the lists. `counts` has the rest."""
        if not self.character.is_unapproved:
            return []
        return creation.check_lists(self.rules, self.character.sheet, self.sheet)

    @cached_property
    def flags(self) -> list[Flag]:
        rules = self.rules
        character = self.character
        told = story.by_part(character)
        found = creation.flags(rules, character.sheet, self.sheet, told)
        if original := character.rewrite_of:
            found[:0] = creation.rewrite_flags(rules, original.sheet, self.sheet)
        if character.creature == "ghoul" and not character.domitor_id:
            found.append(flag("incomplete", _("Still to choose: a domitor.")))
        others = namesakes(character.chronicle_id, character.name)
        if others.exclude(pk=character.rewrite_of_id or character.pk).exists():
            found.append(flag("same-name", _("Another character has this name.")))
        return found

    def flags_to(self, member: Member) -> list[Flag]:
        """Only staff hear whether the domitor fits, or a draft would read another's sheet."""
        domitor = self.character.domitor if member.is_storyteller else None
        if not domitor or self.character.creature != "ghoul":
            return self.flags
        return [
            *creation.domitor_flags(self.rules, self.sheet, domitor.sheet, domitor.is_active),
            *self.flags,
        ]

    @cached_property
    def contents(self) -> dict[str, str]:
        """For staff. In English, since it is stored and compared for a later reader."""
        with translation.override(None):
            return summaries.contents(self.rules, self.character, self.sheet, staff=True)

    def changes(self, member: Member) -> list[summaries.Change]:
        """Since it was sent back. For staff, since an earlier player's words may be among them."""
        before = self.draft.returned if member.is_storyteller else {}
        return summaries.changes(before, self.contents) if before else []

    def rewritten(self, staff: bool = False) -> list[summaries.Change]:
        """From the sheet that is being played."""
        if not (original := self.character.rewrite_of):
            return []
        sheets = ((original, original.sheet), (self.character, self.sheet))
        return summaries.changes(*(summaries.contents(self.rules, *x, staff) for x in sheets))

    def purchases(self) -> list[tuple[str, creation.Priced]]:
        return [(label(self.rules, x.purchase, x.terms.rating), x) for x in self.priced]

    @property
    def summary(self) -> list[str]:
        earned = self.balance.earned
        lines = list(summaries.of_draft(self.rules, self.character, earned, self.purchases()))
        lines += [f"{x.what}: {x.before or '—'} → {x.after or '—'}" for x in self.rewritten()]
        return lines + [x.message for x in self.flags if x.code != "incomplete"]

    def terms(self, purchase: Purchase) -> Terms:
        return creation.terms_at_creation(self.rules, self.sheet, purchase)

    def check_means(self, purchase: Purchase, resonance: str, teacher: bool) -> list[Refusal]:
        cost = self.terms(purchase).cost
        return list(check_funds(self.character.name, cost, self.balance.available))

    def check_spending(self) -> list[Refusal]:
        funds = check_funds(self.character.name, self.balance.held, self.balance.unspent)
        return [*(refusal for x in self.priced for refusal in x.refusals), *funds]


def namesakes(chronicle_id: UUID, name: str) -> QuerySet[Character]:
    """Only those whom everybody knows, or a name would find out the storytellers' own."""
    known = Character.objects.filter(publicly_known(), chronicle=chronicle_id)
    return known.filter(folded_name=fold(name))


MAX_DRAFTS = 10


def check_room_for_draft(member: Member) -> None:
    if member.is_guest:
        raise PermissionDenied(_("A guest makes no character here. Ask a storyteller to join."))
    if member.characters.filter(status__in=UNAPPROVED).count() >= MAX_DRAFTS:
        raise ValidationError(_("You have %(n)d drafts. Discard one first.") % {"n": MAX_DRAFTS})


def starting_dots(rules: Rules, character: Character) -> Sheet:
    """Where her rewrite begins: the dots that she was made with, and the blood that she has now."""
    openings = character.entries.filter(kind__in=(Kind.OPENING, Kind.REWRITE))
    openings = openings.exclude(changes={})
    last = openings.exclude(facts__has_any_keys=["grants", "from_details"]).latest("number")
    then = sheet_before(character, last.number + 1)
    for entry in openings.filter(facts__has_key="from_details", number__gt=last.number):
        then = then.after(entry.changes)  # choices that she was made with, but had only as text
    blood = {key: getattr(character, key) for key in IDENTITY}
    return creation.follow_choices(rules, then, replace(then, **blood))

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models.character import Character
from chronicles.models import Chronicle, GameDate, Member, Record
from rulebook.character import history
from rulebook.character.sheet import Changes
from rulebook.core.secret_text import MARKS


class StockReason(models.TextChoices):
    """An import stores these in English, since the next import matches entries by their reasons."""

    NONE = "No reason was recorded", _("No reason was recorded")
    GAME = "Game", _("Game")
    EARNED = "Brought forward: XP earned", _("Brought forward: XP earned")
    SPENT = "Brought forward: XP spent", _("Brought forward: XP spent")
    CORRECTION = "Correction, to agree with the log", _("Correction, to agree with the log")


_STOCK_REASONS = dict(StockReason.choices)


def public_reason(reason: str) -> str:
    """Without its [ST]…[/ST], which the first release's imports stored for good."""
    return MARKS.public(reason) or StockReason.NONE.value


class Kind(models.TextChoices):
    OPENING = history.OPENING, _("Opening sheet")
    AWARD = history.AWARD, _("Award")
    PURCHASE = history.PURCHASE, _("Purchase")
    SPEND = history.SPEND, _("Spent")
    EDIT = history.EDIT, _("Direct edit")
    PLAY = history.PLAY, _("In play")
    REWRITE = history.REWRITE, _("Rewrite")


class EntryQuerySet(models.QuerySet["Entry"]):
    def visible_to(self, member: Member) -> "EntryQuerySet":
        """The whole journal of an open sheet; for an auditor, other people's ledgers too."""
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        theirs = models.Q(character__in=Character.objects.open_to(member))
        if member.may_audit:
            theirs |= ~models.Q(xp=0) & models.Q(
                character__in=Character.objects.books_open_to(member)
            )
        return found.filter(theirs)

    def with_authors(self) -> "EntryQuerySet":
        """A few storytellers write nearly all, so each is read once."""
        return self.prefetch_related(models.Prefetch("by", Member.objects.select_related("user")))

    def ledger(self) -> "EntryQuerySet":
        return self.exclude(xp=0).without_replaced_imports()

    def without_replaced_imports(self) -> "EntryQuerySet":
        """An imported entry that a later file took back is no history, nor is its reversal."""
        return self.exclude(facts__has_key="mended").exclude(reversal__facts__has_key="mended")

    def since_rewrite(self) -> "EntryQuerySet":
        """A rewrite has refunded and replaced whatever came before it."""
        later = Entry.objects.filter(
            character=models.OuterRef("character"),
            number__gt=models.OuterRef("number"),
            kind=Kind.REWRITE,
        )
        return self.exclude(models.Exists(later))

    def unreversed(self) -> "EntryQuerySet":
        """Neither a reversal nor reversed."""
        # Asked for `reverses=None`, SQLite walks that column's index: nearly every entry there is.
        return self.exclude(reverses__isnull=False).filter(reversal=None)


class Entry(Record):
    """One change to a sheet, its XP, or both. Append-only; `created_at` is when it was recorded."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="entries")
    character = models.ForeignKey(Character, models.PROTECT, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()  # its place in this character's journal
    kind = models.CharField(max_length=20, choices=Kind)  # a reversal has its original's
    xp = models.IntegerField(default=0)  # hundredths; spends are negative
    changes = models.JSONField(default=dict)  # the rulebook's `Changes`
    reason = models.TextField()
    facts = models.JSONField(default=dict)  # the price, cap and evidence that applied at the time
    overruled = models.JSONField(default=list)  # refusal codes
    override = models.TextField(blank=True)  # why they were overruled
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    # Who played the character then: it may change hands later.
    player = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    effective_at = models.DateTimeField(default=timezone.now)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["effective_at", "number"]
        constraints = [
            models.UniqueConstraint(fields=["character", "number"], name="one_entry_a_number")
        ]
        indexes = [
            models.Index(fields=["chronicle", "effective_at"]),
            models.Index(fields=["character", "kind", "xp"]),  # all that a balance reads
        ]

    def reason_for(self, member: Member) -> str:
        reason = self.reason if member.is_storyteller else public_reason(self.reason)
        return str(_STOCK_REASONS.get(reason, reason))

    def changes_for(self, member: Member) -> Changes:
        """An auditor reads what XP bought, and nothing else of a sheet."""
        if self.changes and self.kind != Kind.PURCHASE and not self.character.is_open_to(member):
            return {}
        return dict(self.changes)


class Hold(Record):
    """XP set aside for a request that is waiting. It is deleted when the request is decided."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="holds")
    xp = models.IntegerField()


class Attendance(Record):
    game = models.ForeignKey(GameDate, models.PROTECT, related_name="attendance")
    character = models.ForeignKey(Character, models.PROTECT, related_name="attendance")
    award = models.OneToOneField(Entry, models.PROTECT, null=True, related_name="+")
    withheld = models.IntegerField(default=0)  # hundredths that the monthly cap had no room for

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["game", "character"], name="one_check_in")]

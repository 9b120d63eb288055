from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Entry, Hold
from characters.models.character import publicly_known
from chronicles.models import Chronicle, Member, Record
from chronicles.models.base import seldom_set
from disciplines.models.downtime import Period
from rulebook.core.refusals import Flag
from rulebook.learning.checks import purchase_flags
from rulebook.learning.prices import Purchase, Terms
from rulebook.learning.requests import Logged, label
from rulebook.rulesets.rules import Rules


class Decidable(Record):
    """Something that one member logs and another decides."""

    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    decided_by = models.ForeignKey(
        Member, models.PROTECT, null=True, related_name="+", db_index=False
    )
    decided_at = models.DateTimeField(null=True)
    overruled = models.JSONField(default=list)  # refusal codes
    override = models.TextField(blank=True)

    class Meta:
        abstract = True


class DrinkQuerySet(models.QuerySet["Drink"]):
    def visible_to(self, member: Member) -> "DrinkQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        # A storyteller may log one for a character whom the donor's player must not know of.
        told = Q(secret=False) & (publicly_known("drinker__") | Q(status=Drink.Status.PENDING))
        own = member.character_ids
        return found.filter(Q(drinker__in=own) | (Q(donor__in=own) & told))

    def to_confirm(self, member: Member) -> "DrinkQuerySet":
        """Those from the member's own characters who are in play."""
        asked = self.filter(secret=False, status=Drink.Status.PENDING)
        return asked.filter(donor__in=member.characters.active())

    def confirmed(self) -> "DrinkQuerySet":
        return self.filter(status=Drink.Status.CONFIRMED)

    def unused(self) -> "DrinkQuerySet":
        using = Request.objects.live().filter(drink=models.OuterRef("pk"))
        return self.confirmed().exclude(models.Exists(using))


class Drink(Decidable):
    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        CONFIRMED = "confirmed", _("Confirmed")
        DECLINED = "declined", _("Declined")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="drinks")
    drinker = models.ForeignKey(Character, models.PROTECT, related_name="drinks")
    donor = models.ForeignKey(Character, models.PROTECT, related_name="drinks_given")
    discipline = models.CharField(max_length=80, blank=True)
    secret = models.BooleanField(default=False)  # stolen: the donor's player never hears of it
    at_game = models.BooleanField(default=False)  # so it costs its donor a Rouse check
    deed_number = models.PositiveIntegerField(null=True, blank=True)  # of that, in the night's log
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)

    objects = DrinkQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [
            models.Index(fields=["chronicle", "status", "created_at"]),
            models.Index(fields=["chronicle", "created_at"]),
            models.Index(fields=["drinker", "status", "donor"]),  # all that a bond reads
            seldom_set("deed_number", name="drinks_of_a_deed"),
        ]


class RequestQuerySet(models.QuerySet["Request"]):
    def visible_to(self, member: Member) -> "RequestQuerySet":
        """In full. An auditor gets approved ones, which are the evidence for ledger entries."""
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        allowed = Q(character__player=member)
        if member.may_audit:
            allowed |= Q(character__player__isnull=False, entry__isnull=False)
        return found.filter(allowed)

    def taught_by(self, member: Member) -> "RequestQuerySet":
        """A teacher's player learns who asks and for which Discipline, and nothing more."""
        told = publicly_known("character__") | Q(by=models.F("character__player"))
        return self.filter(told, teacher__player=member)

    def known_to(self, member: Member) -> "RequestQuerySet":
        if member.is_storyteller:
            return self.visible_to(member)
        # With OR in place of a union, a database may walk every request.
        own = Request.objects.visible_to(member).order_by().values("pk")
        taught = Request.objects.taught_by(member).order_by().values("pk")
        return self.filter(pk__in=own.union(taught, all=True))

    def unanswered(self) -> "RequestQuerySet":
        """Lessons that wait for the teacher."""
        return self.pending().filter(teacher__isnull=False, consented_by=None)

    def agreed(self) -> "RequestQuerySet":
        """Lessons that have taken the teacher's action."""
        return self.live().filter(consented_by__isnull=False)

    def pending(self) -> "RequestQuerySet":
        return self.filter(status=Request.Status.PENDING)

    def live(self) -> "RequestQuerySet":
        """Those that hold or have spent their XP, actions and drink."""
        return self.filter(status__in=[Request.Status.PENDING, Request.Status.APPROVED])


class Request(Decidable):
    """A dot, or anything else that XP buys, from logging to decision."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        UNDONE = "undone", _("Undone")

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="requests")
    character = models.ForeignKey(Character, models.PROTECT, related_name="requests")
    number = models.PositiveIntegerField()  # its place among this character's requests
    period = models.ForeignKey(Period, models.PROTECT, null=True, related_name="requests")
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)
    reason = models.TextField(blank=True)  # why it was rejected or undone

    trait = models.CharField(max_length=100)
    name = models.CharField(max_length=80, blank=True)  # of a freely named trait, as typed
    power = models.CharField(max_length=80, blank=True)
    facts = models.JSONField()  # the rulebook's `Terms`, as they were at logging
    actions = models.PositiveSmallIntegerField()  # from the terms, so that the database can sum

    resonance = models.CharField(max_length=20, blank=True)
    drink = models.ForeignKey(Drink, models.PROTECT, null=True, related_name="requests")
    teacher = models.ForeignKey(Character, models.PROTECT, null=True, related_name="lessons")
    consented_by = models.ForeignKey(
        Member, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # For storytellers alone, like a drink's: it would tell the learner about the teacher's sheet.
    lesson_override = models.TextField(blank=True)

    hold = models.OneToOneField(Hold, models.SET_NULL, null=True, related_name="+")
    entry = models.OneToOneField(Entry, models.PROTECT, null=True, related_name="request")

    objects = RequestQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "number"]
        indexes = [
            models.Index(fields=["chronicle", "status", "created_at"]),
            models.Index(fields=["chronicle", "created_at"]),
            models.Index(fields=["character", "period"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["drink"],
                condition=Q(status__in=["pending", "approved"]),
                name="one_dot_a_drink",
            )
        ]

    @cached_property
    def terms(self) -> Terms:
        return Terms(**self.facts)

    @property
    def purchase(self) -> Purchase:
        return Purchase(self.trait, self.power, self.terms.rating, self.name)

    @property
    def logged(self) -> Logged:
        return Logged(self.purchase, self.terms)

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    def is_open_to(self, member: Member) -> bool:
        audited = member.may_audit and self.entry_id and self.character.player_id
        return self.character.is_open_to(member) or bool(audited)

    def flags(self, rules: Rules) -> list[Flag]:
        """By today's lists, and only while there is something to decide."""
        if not self.is_pending:
            return []
        return purchase_flags(rules, self.character.sheet, self.purchase, self.terms.rating)

    def label(self, rules: Rules) -> str:
        return label(rules, self.purchase, self.terms.rating)


class Draft(Record):
    """What a character in the making wants to buy with starting XP. Priced on approval."""

    character = models.OneToOneField(Character, models.PROTECT, related_name="draft")
    purchases = models.JSONField(default=list)
    note = models.TextField(blank=True)  # a storyteller's, on sending it back
    # The form as last typed. Saving each keystroke to the sheet would flood its journal.
    typed = models.TextField(blank=True)
    returned = models.JSONField(default=dict, blank=True)  # its `contents` when last sent back

    @property
    def wanted(self) -> list[Purchase]:
        return [Purchase(**purchase) for purchase in self.purchases]


class Review(Record):
    """An audit finding that somebody has looked into. Findings themselves are never stored."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="reviews")
    character = models.ForeignKey(Character, models.PROTECT, related_name="reviews")
    key = models.CharField(max_length=80)  # which of that character's findings
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    note = models.TextField()

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["character", "key"], name="one_review")]

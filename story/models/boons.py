from typing import Any

from django.db import models
from django.db.models import Exists, Q
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Memory, Ownership, Status
from characters.models.character import publicly_known
from characters.models.memory import NOT_FORGOTTEN, Alterable, with_beliefs
from chronicles.models import Chronicle, Member, Record
from rulebook.story import boons
from story.models.groups import Membership

PUBLIC = Q(secret=False) & publicly_known("creditor__") & publicly_known("debtor__")
BEREAVED = Q(creditor__status=Status.DEAD) | Q(debtor__status=Status.DEAD)


def _altered_for(member: Member) -> Q:
    return Q(pk__in=Memory.objects.of(member).exclude(about=None).values("about"))


def _open_to_player(member: Member) -> Q:
    own = member.character_ids
    public = PUBLIC & (Q(confirmed=True) | Q(Exists(Membership.objects.keeping_court(member))))
    return Q(creditor__in=own) | Q(debtor__in=own) | public


class BoonQuerySet(models.QuerySet["Boon"]):
    def visible_to(self, member: Member) -> "BoonQuerySet":
        """The Harpy also sees a boon that would be public once confirmed, to rule on it.

        One that a player's character misremembers is left out, since its parties and status
        would show in whichever list held it. `believed_by` has those.
        """
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        return found.filter(_open_to_player(member)).exclude(_altered_for(member))

    def believed_by(self, member: Member) -> "BoonQuerySet":
        """The boons that a player's characters misremember, as they remember them."""
        if member.is_storyteller:
            return self.none()
        return self.known_to(member).filter(_altered_for(member))

    def known_to(self, member: Member) -> "BoonQuerySet":
        """Both of those together. Filter it by nothing but an id."""
        if member.is_storyteller:
            return self.visible_to(member)
        known = _open_to_player(member) | _altered_for(member)
        found = self.filter(known, chronicle_id=member.chronicle_id)
        memories = Memory.objects.of(member).in_place_of()
        return with_beliefs(found, memories).filter(NOT_FORGOTTEN)

    def of(self, character: Character) -> "BoonQuerySet":
        return self.filter(Q(creditor=character) | Q(debtor=character))

    def open(self) -> "BoonQuerySet":
        return self.filter(status__in=boons.OPEN)

    def waiting_for(self, member: Member) -> "BoonQuerySet":
        """Her debts that are new or called in, and the boons that only she can settle."""
        hers = Q(debtor__player=member, debtor__status=Status.ACTIVE)
        mourned = Character.objects.visible_to(member).filter(
            pk=models.OuterRef("creditor"), status=Status.DEAD
        )
        waiting = hers & Q(~Exists(mourned), status__in=("pending", "called"))
        if member.is_storyteller:
            played = Character.objects.filter(pk=models.OuterRef("debtor")).active()
            waiting |= BEREAVED | Q(~Exists(played.owned(Ownership.PLAYED)), status="pending")
        else:
            hers = Q(creditor__player=member) | Q(debtor__player=member)
            harpy = Q(Exists(Membership.objects.keeping_court(member)))
            waiting |= BEREAVED & PUBLIC & ~hers & harpy
            waiting &= ~_altered_for(member)
        return self.open().filter(waiting, chronicle_id=member.chronicle_id)


class Boon(Alterable, Record):
    class Level(models.TextChoices):
        TRIVIAL = "trivial", _("Trivial")
        MINOR = "minor", _("Minor")
        MAJOR = "major", _("Major")
        LIFE = "life", _("Life")

    class Status(models.TextChoices):
        PENDING = "pending", _("Not yet confirmed")
        OWED = "owed", _("Owed")
        CALLED = "called", _("Called in")
        REPAID = "repaid", _("Repaid")
        VOID = "void", _("Void")
        DECLINED = "declined", _("Declined")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="boons")
    creditor = models.ForeignKey(Character, models.PROTECT, related_name="+")
    debtor = models.ForeignKey(Character, models.PROTECT, related_name="+")
    level = models.CharField(max_length=20, choices=Level)
    reason = models.TextField(blank=True)
    secret = models.BooleanField(default=False)
    status = models.CharField(max_length=20, choices=Status)
    confirmed = models.BooleanField(default=False)  # it stays so, once repaid or void
    fingerprint = models.CharField(max_length=64, blank=True)  # of what a file said of it

    objects = BoonQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["chronicle", "-created_at", "id"]),
            models.Index(fields=["chronicle", "status"]),
        ]

    def as_believed(self, belief: str) -> dict[str, Any]:
        return {"reason": belief, "level": "", "status": self.Status.OWED, "secret": False}

    # Django's `get_level_display` translates every choice to find one, which tells in a list.
    @property
    def level_name(self) -> str:
        return str(self.Level(self.level).label) if self.level else ""

    @property
    def status_name(self) -> str:
        return str(self.Status(self.status).label)

    @property
    def parties(self) -> dict[str, Character]:
        return {boons.CREDITOR: self.creditor, boons.DEBTOR: self.debtor}

    @property
    def is_public(self) -> bool:
        """Once it is confirmed."""
        return not self.secret and all(x.is_publicly_known for x in self.parties.values())

    def is_bereaved_for(self, member: Member) -> bool:
        """A party has died, and it is one whom the member knows of."""
        known = (x for x in self.parties.values() if x.is_visible_to(member))
        return self.status in boons.OPEN and any(x.is_dead for x in known)


class BoonEvent(Record):
    class Move(models.TextChoices):
        RECORD = "record", _("Recorded")
        CONFIRM = "confirm", _("Confirmed")
        DECLINE = "decline", _("Declined")
        WITHDRAW = "withdraw", _("Withdrawn")
        CALL = "call", _("Called in")
        REPAY = "repay", _("Marked repaid")
        TRANSFER = "transfer", _("Transferred")
        VOID = "void", _("Ruled void")
        REOPEN = "reopen", _("Reopened")

    class Capacity(models.TextChoices):
        """Players are not told who plays whom, so a history names this in place of the member."""

        CREDITOR = boons.CREDITOR, _("the creditor")
        DEBTOR = boons.DEBTOR, _("the debtor")
        COURT = boons.COURT, _("the Harpy")
        STAFF = "staff", _("a storyteller")

    boon = models.ForeignKey(Boon, models.PROTECT, related_name="events")
    number = models.PositiveIntegerField()
    move = models.CharField(max_length=20, choices=Move)
    capacity = models.CharField(max_length=20, choices=Capacity)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    creditor = models.ForeignKey(Character, models.PROTECT, related_name="+")  # after the move
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["number"]


class StatusRuling(Record):
    """A character's status and titles, as they were set."""

    character = models.ForeignKey(Character, models.PROTECT, related_name="status_rulings")
    court_status = models.PositiveSmallIntegerField()
    titles = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    capacity = models.CharField(max_length=20, choices=BoonEvent.Capacity)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        ordering = ["-created_at", "id"]

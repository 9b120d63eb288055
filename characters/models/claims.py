"""How an unclaimed character finds her player: by an invite's promise, or by a member's claim."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from characters.models.character import Character
from chronicles.models import Invite, Member, Record


class RosterAddress(Record):
    """Where to invite an unclaimed character's player. It is deleted when she changes hands."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="roster_address")
    address = models.EmailField()


class Promise(Record):
    """The character that comes with an invite, until it is handed to somebody else."""

    invite = models.OneToOneField(Invite, models.CASCADE, related_name="promise")
    character = models.ForeignKey(Character, models.PROTECT, null=True, related_name="promises")
    mailed_to = models.ForeignKey(
        RosterAddress, models.SET_NULL, null=True, related_name="promises"
    )


class ClaimQuerySet(models.QuerySet["Claim"]):
    def visible_to(self, member: Member) -> "ClaimQuerySet":
        """A player is not told that somebody else claims the same character."""
        if not member.is_storyteller:
            return self.filter(member=member)
        return self.filter(
            member__chronicle=member.chronicle_id, member__left_at=None, member__user__isnull=False
        )

    def pending(self) -> "ClaimQuerySet":
        return self.filter(status=Claim.Status.PENDING)


class Claim(Record):
    """A member's word that an unclaimed character is hers. It gives her nothing until confirmed."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        CONFIRMED = "confirmed", _("Confirmed")
        DECLINED = "declined", _("Declined")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    member = models.ForeignKey(Member, models.PROTECT, related_name="claims")
    character = models.ForeignKey(Character, models.PROTECT, related_name="claims")
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)

    objects = ClaimQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["member", "character"],
                condition=models.Q(status="pending"),
                name="one_pending_claim",
            )
        ]

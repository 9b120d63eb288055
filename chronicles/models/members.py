import secrets
from collections.abc import Iterable
from functools import cached_property
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from chronicles.models.accounts import User
from chronicles.models.base import Record
from chronicles.models.chronicle import Chronicle
from rulebook.rulesets.rules import Rules


class Role(models.TextChoices):
    PLAYER = "player", _("Player")
    STORYTELLER = "storyteller", _("Storyteller")
    ADMIN = "admin", _("Admin")


RANKED = Role.values  # Django builds this list anew each time that it is asked


def rank(role: str) -> int:
    return RANKED.index(role)


# All that decides what a member may do. Whoever keeps a member for long reads these again.
RIGHTS = ("role", "auditor", "playing", "left_at")


def _reaches(role: str, playing: bool, needed: str) -> bool:
    """Staff who have switched to playing have a player's rights."""
    return rank(Role.PLAYER if playing else role) >= rank(needed)


class MemberQuerySet(models.QuerySet["Member"]):
    def present(self) -> "MemberQuerySet":
        return self.filter(left_at=None, user__isnull=False)

    def acting_as(self, needed: str) -> "MemberQuerySet":
        """Those for whom `acts_as` is true."""
        enough = models.Q()
        for playing in (False, True):
            roles = [role for role in Role.values if _reaches(role, playing, needed)]
            enough |= models.Q(playing=playing, role__in=roles)
        return self.present().filter(enough)

    def staff(self) -> "MemberQuerySet":
        return self.acting_as(Role.STORYTELLER)

    def players(self) -> "MemberQuerySet":
        """With the staff who have switched to playing."""
        return self.present().exclude(pk__in=self.staff().values("pk"))

    def guests(self) -> "MemberQuerySet":
        """Players from another club, who have no character here but visitors."""
        of_the_club = Member.objects.filter(
            pk=models.OuterRef("pk"),
            characters__visitor=False,
            characters__status__in=["draft", "submitted", "active", "retired", "dead"],
        )
        visiting = Member.objects.filter(pk=models.OuterRef("pk"), characters__visitor=True)
        return self.filter(models.Exists(visiting), ~models.Exists(of_the_club), role=Role.PLAYER)

    def past_guests(self) -> "MemberQuerySet":
        """Their visit lasts while a visitor of theirs is in play."""
        return self.guests().exclude(characters__status="active")

    def visible_to(self, member: "Member") -> "MemberQuerySet":
        found = self.present().filter(chronicle_id=member.chronicle_id).select_related("user")
        return found if member.is_storyteller else found.filter(pk=member.pk)


class Member(Record):
    """History points here, so a member is never deleted; their account may be."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.PLAYER)
    auditor = models.BooleanField(default=False)
    playing = models.BooleanField(default=False)  # staff who have switched to a player's view
    left_at = models.DateTimeField(null=True, blank=True)
    stepped_down_at = models.DateTimeField(null=True, blank=True)  # last demoted, or removed
    # The username of somebody who came in an export, and so has history here but no account.
    known_as = models.CharField(max_length=60, blank=True)
    preferred_name = models.CharField(max_length=60, blank=True, default="")
    pronouns = models.CharField(max_length=40, blank=True, default="")
    _character_ids: list[UUID] | None = None

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chronicle", "user"], name="one_membership")]

    def __str__(self) -> str:
        return self.user.username if self.user else self.known_as or gettext("a former member")

    @property
    def address(self) -> str:
        """“Pia (she/her)”, for a badge and the door."""
        name = self.preferred_name or str(self)
        return f"{name} ({self.pronouns})" if self.pronouns else name

    @property
    def rules(self) -> Rules:
        return self.chronicle.rules

    @property
    def rights(self) -> tuple[object, ...]:
        return tuple(getattr(self, field) for field in RIGHTS)

    @property
    def cache_key(self) -> tuple[object, ...]:
        """For `{% cache %}`: whose page it is, and a version that every service moves on."""
        return (self.pk, *self.rights, self.chronicle.last_change)

    @property
    def character_ids(self) -> Iterable[UUID]:
        """For `__in`, where a join would scan the whole chronicle. A subquery until it is set."""
        if self._character_ids is None:
            return self.characters.values_list("pk", flat=True)
        return self._character_ids

    @character_ids.setter
    def character_ids(self, ids: Iterable[UUID]) -> None:
        """For a page that changes nothing. It spares each of its queries several subqueries."""
        self._character_ids = list(ids)

    def acts_as(self, role: str) -> bool:
        return not self.left_at and _reaches(self.role, self.playing, role)

    def require(self, role: str) -> None:
        if not self.acts_as(role):
            raise PermissionDenied

    @property
    def is_storyteller(self) -> bool:
        return self.acts_as(Role.STORYTELLER)

    @property
    def is_admin(self) -> bool:
        return self.acts_as(Role.ADMIN)

    @cached_property
    def is_past_guest(self) -> bool:
        if self.role != Role.PLAYER or not self.characters.filter(visitor=True).exists():
            return False
        return Member.objects.past_guests().filter(pk=self.pk).exists()

    @property
    def may_audit(self) -> bool:
        return self.is_admin or (self.auditor and not self.playing)


def new_code() -> str:
    return secrets.token_hex(12)


class InviteQuerySet(models.QuerySet["Invite"]):
    def visible_to(self, member: Member) -> "InviteQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_admin:
            return found
        # Whoever can read a code can use it, so storytellers see only those for players.
        return found.filter(role=Role.PLAYER) if member.is_storyteller else self.none()

    def usable(self) -> "InviteQuerySet":
        return self.filter(revoked_at=None, expires_at__gt=timezone.now()).exclude(uses_left=0)


class Invite(Record):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="invites")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    code = models.CharField(max_length=40, unique=True, default=new_code)
    role = models.CharField(max_length=20, choices=Role)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    uses_left = models.PositiveIntegerField(null=True, blank=True)  # null is no limit

    objects = InviteQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    @property
    def is_usable(self) -> bool:
        return not self.revoked_at and self.expires_at > timezone.now() and self.uses_left != 0


class LogLine(Record):
    """Who changed the chronicle itself. Changes to a sheet are in that sheet's journal."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="log")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    text = models.TextField()
    # The text holds MARK in place of their name, so that deleting their account removes it.
    about = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)

    MARK = "\N{OBJECT REPLACEMENT CHARACTER}"

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["chronicle", "-created_at"])]

    def __str__(self) -> str:
        return self.text.replace(self.MARK, str(self.about)) if self.about else self.text

import secrets
from collections.abc import Iterable
from functools import cached_property
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils import timezone
from django.utils.translation import get_language, gettext, gettext_lazy

from chronicles.models.accounts import User
from chronicles.models.base import Record
from chronicles.models.chronicle import Chronicle
from chronicles.models.narration import Narration
from chronicles.models.permissions import (
    DUTIES,
    HOLDERS,
    KEPT_WHILE_PLAYING,
    Duty,
    Permission,
    Role,
)
from rulebook.rulesets.rules import Rules

# All that decides what a member may do. Whoever keeps a member for long reads these again.
RIGHTS = ("role", *Duty.values, "playing", "left_at")
ONLY_LOOKING = gettext_lazy(
    "You are viewing as a duty, which changes nothing. Tap “Back to admin” at the top of any page."
)


def brings_a_visitor() -> models.Exists:
    visiting = Member.objects.filter(pk=models.OuterRef("pk"), characters__visitor=True)
    return models.Exists(visiting)


class MemberQuerySet(models.QuerySet["Member"]):
    def present(self) -> "MemberQuerySet":
        return self.filter(left_at=None, user__isnull=False)

    def who_may(self, permission: str) -> "MemberQuerySet":
        """Those whose role or duties give it, as `may` has it."""
        enough = models.Q()
        for holder in HOLDERS[permission]:
            if holder == Role.PLAYER:
                return self.present()
            holds = (
                models.Q(role=holder)
                if isinstance(holder, Role)
                else models.Q((holder.value, True))
            )
            enough |= holds if holder in KEPT_WHILE_PLAYING else holds & models.Q(playing=False)
        return self.present().filter(enough)

    def staff(self) -> "MemberQuerySet":
        return self.who_may(Permission.STORYTELL)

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
        players = self.filter(role=Role.PLAYER, **dict.fromkeys(Duty.values, False))
        return players.filter(brings_a_visitor(), ~models.Exists(of_the_club))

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
    door = models.BooleanField(default=False)
    narrator = models.BooleanField(default=False)
    safety = models.BooleanField(default=False)
    auditor = models.BooleanField(default=False)
    playing = models.BooleanField(default=False)  # has switched to a player's view
    left_at = models.DateTimeField(null=True, blank=True)
    stepped_down_at = models.DateTimeField(null=True, blank=True)  # last demoted, or removed
    # The username of somebody who came in an export, and so has history here but no account.
    known_as = models.CharField(max_length=60, blank=True)
    preferred_name = models.CharField(max_length=60, blank=True, default="")
    pronouns = models.CharField(max_length=40, blank=True, default="")
    hides_first_steps = models.BooleanField(default=False)
    _character_ids: list[UUID] | None = None
    _narration: Narration | None = None
    # The duty that an admin is looking through. Her own rights are then left out of this object.
    viewing_as: Duty | None = None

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
        """For `{% cache %}`: whose page, in which language, and a version that services move on."""
        return (self.pk, *self.rights, get_language(), self.chronicle.last_change)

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

    @property
    def duties(self) -> list[Duty]:
        return [duty for duty in DUTIES if getattr(self, duty)]

    def _acts_as(self, holder: Role | Duty) -> bool:
        if self.playing and holder not in KEPT_WHILE_PLAYING:
            return holder == Role.PLAYER
        return self.role == holder or (holder in DUTIES and getattr(self, holder))

    def may(self, permission: str) -> bool:
        """By the table in `permissions.py`. A role stands for its own permission."""
        if self.left_at or not any(map(self._acts_as, HOLDERS[permission])):
            return False
        if permission == Permission.RUN_SCENES:
            return self._narration is not None or self.is_storyteller
        if permission == Permission.READ_SAFETY:
            return not self.viewing_as
        return True

    def require(self, permission: str) -> None:
        if not self.may(permission):
            raise PermissionDenied

    @property
    def is_storyteller(self) -> bool:
        return self.may(Permission.STORYTELL)

    @property
    def is_admin(self) -> bool:
        return self.may(Permission.ADMINISTER)

    @property
    def runs_scenes(self) -> bool:
        """A storyteller, or a narrator at work, whose querysets then hold her scenes alone."""
        return self.may(Permission.RUN_SCENES)

    @property
    def is_narrator(self) -> bool:
        """She has the duty and no more, and has not switched to playing."""
        return self.narrator and self.may(Permission.OPEN_SCENES) and not self.is_storyteller

    @cached_property
    def has_scenes(self) -> bool:
        return self.is_narrator and bool(Narration(self).scenes)

    @property
    def narration(self) -> Narration | None:
        """A narrator's scenes, while a request is her work on them. Elsewhere she is a player."""
        return self._narration if self._narration and self.is_narrator else None

    def narrate(self) -> None:
        """Makes this object a narrator at work, or reads her scenes again if it is one."""
        self._narration = Narration(self)

    def view_as(self, duty: Duty) -> None:
        """Makes this object a player with that duty alone. It must then never be saved."""
        self.viewing_as = duty
        self.role = Role.PLAYER
        for each in DUTIES:
            setattr(self, each, each == duty)

    def reload_rights(self) -> None:
        """Before a change."""
        if self.viewing_as:
            raise PermissionDenied(ONLY_LOOKING)
        self.refresh_from_db(fields=RIGHTS)
        if self._narration:
            self.narrate()

    @cached_property
    def has_a_visitor(self) -> bool:
        """`member_or_404` reads it along with the member."""
        return self.characters.filter(visitor=True).exists()

    @property
    def _may_be_guest(self) -> bool:
        """Few are, and this is quicker to ask."""
        return self.role == Role.PLAYER and self.has_a_visitor

    @property
    def is_guest(self) -> bool:
        return self._may_be_guest and Member.objects.guests().contains(self)

    @property
    def is_only_admin(self) -> bool:
        """She can then neither leave nor step down."""
        admins = Member.objects.present().filter(chronicle_id=self.chronicle_id, role=Role.ADMIN)
        return self.role == Role.ADMIN and not admins.exclude(pk=self.pk).exists()

    @property
    def works_door(self) -> bool:
        return self.may(Permission.WORK_DOOR)

    @property
    def gets_a_pack(self) -> bool:
        """For a night with no signal."""
        return (self.works_door or self.is_narrator) and not self.viewing_as

    @property
    def may_switch_to_playing(self) -> bool:
        return self.role != Role.PLAYER or self.narrator

    @cached_property
    def is_past_guest(self) -> bool:
        return self._may_be_guest and Member.objects.past_guests().contains(self)

    @property
    def may_audit(self) -> bool:
        return self.may(Permission.AUDIT)


def new_code() -> str:
    return secrets.token_hex(12)


class InviteQuerySet(models.QuerySet["Invite"]):
    def visible_to(self, member: Member) -> "InviteQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_admin:
            return found
        # Whoever can read a code can use it, so storytellers see only those for players.
        return found.for_players() if member.is_storyteller else self.none()

    def for_players(self) -> "InviteQuerySet":
        return self.filter(role=Role.PLAYER, duties=[])

    def usable(self) -> "InviteQuerySet":
        return self.filter(revoked_at=None, expires_at__gt=timezone.now()).exclude(uses_left=0)


class Invite(Record):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="invites")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    code = models.CharField(max_length=40, unique=True, default=new_code)
    role = models.CharField(max_length=20, choices=Role)
    duties = models.JSONField(default=list, blank=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    uses_left = models.PositiveIntegerField(null=True, blank=True)  # null is no limit

    objects = InviteQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    @property
    def duty_names(self) -> list[str]:
        return [str(Duty(duty).label) for duty in self.duties]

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

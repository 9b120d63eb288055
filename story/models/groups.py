from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Status
from characters.models.character import known_to_player
from chronicles.models import Chronicle, Member, Record


class GroupQuerySet(models.QuerySet["Group"]):
    def visible_to(self, member: Member) -> "GroupQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if member.is_storyteller:
            return found
        hers = Membership.objects.filter(character__player=member).values("group")
        return found.filter(Q(secret=False) | Q(pk__in=hers))


class Group(Record):
    class Kind(models.TextChoices):
        OFFICE = "office", _("Office")
        SECT = "sect", _("Sect")
        COVENANT = "covenant", _("Covenant")
        COTERIE = "coterie", _("Coterie")
        OTHER = "other", _("Other")

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="groups")
    name = models.CharField(max_length=120)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.OTHER)
    description = models.TextField(blank=True)
    secret = models.BooleanField(default=False)
    keeps_court = models.BooleanField(default=False)

    objects = GroupQuerySet.as_manager()

    class Meta:
        ordering = [
            "created_at",
            "name",
            "id",
        ]  # so offices stand in the order that staff made them

    def __str__(self) -> str:
        return self.name

    @property
    def kind_name(self) -> str:
        return str(self.Kind(self.kind).label)


class MembershipQuerySet(models.QuerySet["Membership"]):
    def visible_to(self, member: Member) -> "MembershipQuerySet":
        found = self.filter(group__in=Group.objects.visible_to(member))
        if member.is_storyteller:
            return found
        return found.filter(known_to_player(member, "character__"))

    def keeping_court(self, member: Member) -> "MembershipQuerySet":
        """Any of these makes the member the Harpy."""
        return self.filter(
            group__keeps_court=True, character__player=member, character__status=Status.ACTIVE
        )


class Membership(Record):
    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships", db_index=False)
    character = models.ForeignKey(Character, models.PROTECT, related_name="memberships")

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "character"], name="in_a_group_once")
        ]

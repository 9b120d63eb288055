"""Quick ways into play: ready-made characters, and filling in an imported sheet."""

from django.db import models

from characters.models import Character
from chronicles.models import Chronicle, Invite, Member, Record
from rulebook.character.sheet import Sheet


class ReadyMade(Record):
    """The club's own ready-made character, or its change to the one that comes with a clan.

    It is a pattern and no character, so no roster, audit or search can meet it.
    """

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="ready_made")
    slug = models.SlugField(max_length=80, db_index=False)  # its clan's, if it comes with that
    clan = models.CharField(max_length=80)
    chosen_discipline = models.CharField(max_length=80, blank=True)
    traits = models.JSONField(default=dict, blank=True)  # empty until staff edit it
    names = models.JSONField(default=dict, blank=True)
    story = models.JSONField(default=dict, blank=True)  # by the character's field
    on_shelf = models.BooleanField(default=True)

    class Meta:
        ordering = ["created_at", "slug"]
        constraints = [
            models.UniqueConstraint(fields=["chronicle", "slug"], name="one_ready_made_a_slug")
        ]

    @property
    def sheet(self) -> Sheet:
        return Sheet("vampire", self.clan, self.chosen_discipline, self.traits)


class WalkInCode(Record):
    """Marks the invite that hangs at the door, and leads to the ready-made characters."""

    invite = models.OneToOneField(Invite, models.CASCADE, related_name="walk_in")


class GapRequestQuerySet(models.QuerySet["GapRequest"]):
    def visible_to(self, member: Member) -> "GapRequestQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        return found if member.is_storyteller else found.filter(character__player=member)

    def waiting(self) -> "GapRequestQuerySet":
        return self.filter(note="", character__status="active")


class GapRequest(Record):
    """All that a player has chosen for the gaps in her sheet. Approving it deletes it."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="gap_requests")
    character = models.OneToOneField(Character, models.PROTECT, related_name="gap_request")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    traits = models.JSONField(default=dict, blank=True)
    names = models.JSONField(default=dict, blank=True)
    story = models.JSONField(default=dict, blank=True)
    note = models.TextField(blank=True)  # why it was sent back. It waits while there is none

    objects = GapRequestQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Chronicle, GameDate, Member, Record
from conflicts.models import Item
from disciplines.models import DowntimeAction
from story.models.groups import Group
from story.models.notices import Notice


class PlotQuerySet(models.QuerySet["Plot"]):
    def visible_to(self, member: Member) -> "PlotQuerySet":
        if not member.is_storyteller:
            return self.none()
        return self.filter(chronicle_id=member.chronicle_id).exclude(hidden_from=member)


class Plot(Record):
    class State(models.TextChoices):
        IDEA = "idea", _("An idea")
        RUNNING = "running", _("Running")
        RESOLVED = "resolved", _("Resolved")
        DROPPED = "dropped", _("Dropped")

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="plots")
    name = models.CharField(max_length=120)
    text = models.TextField(blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.RUNNING)
    touched_at = models.DateTimeField(default=timezone.now)

    characters = models.ManyToManyField(Character, related_name="plots")
    groups = models.ManyToManyField(Group, related_name="plots")
    actions = models.ManyToManyField(DowntimeAction, related_name="plots")
    notices = models.ManyToManyField(Notice, related_name="plots")
    items = models.ManyToManyField(Item, related_name="plots")
    games = models.ManyToManyField(GameDate, related_name="plots")
    hidden_from = models.ManyToManyField(Member, related_name="hidden_plots")

    objects = PlotQuerySet.as_manager()

    class Meta:
        ordering = ["-touched_at", "id"]

    def __str__(self) -> str:
        return self.name


class PlotNote(Record):
    plot = models.ForeignKey(Plot, models.CASCADE, related_name="notes")
    day = models.DateField()
    text = models.TextField()
    by = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        ordering = ["-day", "-created_at", "id"]

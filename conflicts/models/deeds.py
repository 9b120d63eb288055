"""The night's log, and the bases of game night's models."""

import operator
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from functools import cached_property, reduce
from uuid import UUID

from django.apps import apps
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan, LessThan

from characters.models import Character, Status
from chronicles.models import Chronicle, Member, Role
from chronicles.models.narration import Narration
from chronicles.models.watched import Watched, WatchedQuerySet
from rulebook.core.dice import Part, Roll
from rulebook.play.moves import Move

PROMPTLY = timedelta(minutes=1)  # a deed that is told within this still belongs to a fight's turn
SERIAL = Coalesce("first_number", "number")
SPAN = ("began_by", "ended_by")
# Whom a deed is about: a model, its links to deeds, and its link to a character.
PARTIES = (
    ("Activation", ("deed", "dropped_by"), "character"),
    ("Aim", ("activation__deed",), "target"),
    ("Challenge", ("deed",), "character"),
    ("Challenge", ("deed",), "target"),
    ("Contestant", ("clash__began_by", "clash__ended_by"), "character"),
    ("Contestant", ("clash__began_by", "clash__ended_by"), "effect__target"),
    ("Effect", SPAN, "target"),
    ("Condition", SPAN, "character"),
    ("Attention", SPAN, "character"),
    ("Attention", SPAN, "on"),
    ("TrackerMove", ("deed",), "character"),
    ("StatusChange", ("deed",), "character"),
)


class NightRecord(Watched):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="+")

    class Meta:
        abstract = True


class DeedQuerySet(WatchedQuerySet["Deed"]):
    def visible_to(self, member: Member) -> "DeedQuerySet":
        if not member.runs_scenes:
            return self.none()
        found = self.filter(chronicle_id=member.chronicle_id).exclude(kind=Deed.Kind.REDONE)
        if narration := member.narration:
            return found.narrated(narration)
        ends = found.nights_ends().values_list(SERIAL)
        last_end = Coalesce(models.Subquery(ends[:1]), 0)
        return found.annotate(sealed=LessThan(SERIAL, last_end))  # type: ignore[no-redef]

    def narrated(self, narration: Narration) -> "DeedQuerySet":
        """In her scenes since she was put in them, and about nobody who is elsewhere."""
        since = Q(pk__in=[])
        for scene, began in narration.began.items():
            since |= Q(scene=scene, created_at__gte=began)
        found = self.filter(since)
        for model, deeds, party in PARTIES:
            records = apps.get_model("conflicts", model).objects
            of_it = reduce(operator.or_, (Q((deed, models.OuterRef("pk"))) for deed in deeds))
            elsewhere = records.filter(of_it, (f"{party}__isnull", False)).exclude(
                (f"{party}__in", narration.cast)
            )
            found = found.exclude(models.Exists(elsewhere))
        return found.select_related("by", "scene")

    def nights_ends(self) -> "DeedQuerySet":
        return self.filter(kind=Deed.Kind.NIGHTS_END, undone_at=None)

    def after(self, deed: "Deed") -> "DeedQuerySet":
        """The later ones that have not been undone."""
        return self.filter(chronicle=deed.chronicle_id, number__gt=deed.number, undone_at=None)

    def place_for(self, chronicle_id: UUID, at: datetime) -> int:
        """The number that a deed of that time takes."""
        before = self.filter(chronicle=chronicle_id, created_at__lte=at)
        return (before.values_list("number", flat=True).first() or 0) + 1

    def since(self, chronicle_id: UUID, at: datetime) -> "DeedQuerySet":
        """Those that came after that time, and have not been undone."""
        # By number, which is indexed. By time too, since a deed of that time may take the place.
        later = self.filter(number__gte=self.place_for(chronicle_id, at), created_at__gt=at)
        return later.filter(chronicle=chronicle_id, undone_at=None)


class Deed(NightRecord):
    """A line in the night's log. What it began, ended and cost links to it, so it can be undone."""

    class Kind(models.TextChoices):
        ACT = "act"
        NOTE = "note"  # has nothing to undo
        COUNT = "count"  # what fell as a count passed
        DAWN = "dawn"
        NIGHTS_END = "nights-end"
        REDONE = "redone"  # taken back unseen, and made again after something that came before it

    number = models.PositiveIntegerField()  # its place in the log, which is in order of time
    # The number that it got as it was written, if a deed that was told late has changed the order.
    first_number = models.PositiveIntegerField(null=True, blank=True)
    # When it was written, if that was late. `created_at` is always when it happened.
    recorded_at = models.DateTimeField(null=True, blank=True)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.ACT)
    scene = models.ForeignKey("Scene", models.PROTECT, null=True, blank=True, related_name="deeds")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    text = models.TextField()
    # The text without the trackers' changes, which an undo of an earlier deed may alter.
    what = models.TextField(blank=True, default="")
    # Of a deed of the count: where the combat stood.
    turn = models.PositiveIntegerField(null=True, blank=True)
    count = models.IntegerField(null=True, blank=True)
    overruled = models.JSONField(default=list, blank=True)  # refusal codes
    override = models.TextField(blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    told = ""  # not stored: the text for the player who has just done it, where that may differ
    first_recorded_by: Member | None = None  # not stored: on her phone, if `by` only applied it

    objects = DeedQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["chronicle", "number"], name="deed_order")]
        # None by time: SQLite would use it, and sort the whole log to find its last line.
        indexes = [models.Index(fields=["chronicle", "kind", "number"])]

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from super().touches(fields)
        if self.kind == self.Kind.NIGHTS_END:  # it bars every other undo
            yield self.chronicle_id

    @property
    def serial(self) -> int:
        """It never changes, so the journal names a deed by it."""
        return self.first_number or self.number

    @property
    def as_of(self) -> datetime | None:
        """The time by which it reads and changes everything. None stands for now."""
        return self.created_at if self.recorded_at else None

    @property
    def was_told_late(self) -> bool:
        return bool(self.recorded_at and self.recorded_at - self.created_at > PROMPTLY)

    @cached_property
    def clashes_as_of(self) -> datetime | None:
        """A late power meets the rivals of its time, while their clash can still be settled."""
        if not self.as_of or (self.scene and self.scene.ended_at):
            return None
        return None if Deed.objects.after(self).nights_ends().exists() else self.as_of

    @cached_property
    def sealed(self) -> bool:
        """Whether a night's end has come since, which bars undo. `visible_to` annotates it too."""
        if self.scene and not self.scene.ended_at:
            return False
        return (
            Deed.objects.after(self).nights_ends().filter(GreaterThan(SERIAL, self.serial)).exists()
        )

    @property
    def keeps_moves(self) -> bool:
        """Older releases kept only what a deed changed, and of a night's end not even that."""
        return bool(self.what)

    @property
    def is_undoable(self) -> bool:
        if self.kind == self.Kind.NOTE or self.undone_at or self.sealed:
            return False
        return self.keeps_moves or self.kind != self.Kind.NIGHTS_END

    def is_undoable_by(self, member: Member) -> bool:
        """A narrator cannot take back what a storyteller did."""
        return self.is_undoable and (member.is_storyteller or self.by.role == Role.PLAYER)


class TrackerMove(NightRecord):
    """What a deed asked of a character's trackers, whatever their limits made of it."""

    deed = models.ForeignKey(Deed, models.PROTECT, related_name="moves")
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    intent = models.JSONField(default=dict, blank=True)  # the rulebook's `Move`
    named = models.BooleanField(default=True)  # the line names her before her changes
    collapse = models.CharField(max_length=20, blank=True)  # the Condition that its wounds bring

    objects = WatchedQuerySet.as_manager()

    @property
    def move(self) -> Move:
        return Move(**self.intent)


class Payment(NightRecord):
    """How far a deed really moved one counter."""

    deed = models.ForeignKey(Deed, models.PROTECT, related_name="payments")
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    tracker = models.CharField(max_length=20)
    change = models.IntegerField()

    objects = WatchedQuerySet.as_manager()


class StatusChange(NightRecord):
    deed = models.ForeignKey(Deed, models.PROTECT, related_name="status_changes")
    character = models.ForeignKey(Character, models.PROTECT, related_name="+")
    before = models.CharField(max_length=20, choices=Status)
    after = models.CharField(max_length=20, choices=Status)
    ended_downtime = models.JSONField(default=dict, blank=True)  # for an undo to bring back
    unlisted = models.BooleanField(default=False)  # it took a passer-by off the players' lists

    objects = WatchedQuerySet.as_manager()


# When a span that has `ends_at` stops. It is indexed, so that finding what is still open reads no
# history. The last date is in the SQL, because SQLite matches no parameter to an index.
OPEN_UNTIL = models.Func(
    "ended_at",
    "ends_at",
    template="COALESCE(%(expressions)s, '9999-12-31 00:00:00+00')",
    output_field=models.DateTimeField(),
)


def open_by(model: str, *fields: str) -> list[models.Index]:
    return [models.Index(models.F(x), OPEN_UNTIL, name=f"open_{model}_by_{x}") for x in fields]


class Span(NightRecord):
    """Something that one deed begins and another may end."""

    began_by = models.ForeignKey(Deed, models.PROTECT, related_name="+")
    ended_by = models.ForeignKey(Deed, models.PROTECT, null=True, blank=True, related_name="+")
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True


class Rolled(NightRecord):
    """The terms of a pool as they stood, and every die that was rolled for it."""

    terms = models.JSONField(default=list, blank=True)  # [name, dice]
    throws = models.JSONField(default=list, blank=True)  # [dice, successes], one for each round

    class Meta:
        abstract = True

    @property
    def parts(self) -> list[Part]:
        return [Part(*term) for term in self.terms]

    @property
    def pool(self) -> int | None:
        return sum(part.dice for part in self.parts) if self.terms else None

    @property
    def rolls(self) -> list[Roll]:
        return [Roll(*throw) for throw in self.throws]

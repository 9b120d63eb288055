import json
from datetime import UTC, datetime, time, timedelta
from functools import cached_property, lru_cache
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext as _

from chronicles.models.base import Record
from chronicles.models.watched import Watched, WatchedQuerySet
from rulebook.play.dawn import DawnTimes
from rulebook.rulesets.catalogue import (
    Clan,
    Condition,
    Discipline,
    Gear,
    Listing,
    Power,
    Term,
    Trait,
)
from rulebook.rulesets.house import HouseRules
from rulebook.rulesets.rules import Rules, load, ruleset_names

LISTINGS: dict[str, type[Listing]] = {
    "clans": Clan,
    "disciplines": Discipline,
    "powers": Power,
    "traits": Trait,
    "conditions": Condition,
    "gear": Gear,
    "terms": Term,
}
# What a club says of an entry, whatever its figures are.
NOT_FIGURES = {"name", "own_summary", "notes", "page", "availability", "retired"}


class Chronicle(Watched):
    name = models.CharField(max_length=120)
    ruleset = models.CharField(max_length=20, choices=ruleset_names())
    time_zone = models.CharField(max_length=64)
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)
    house_rules = models.JSONField(default=dict, blank=True)  # only what differs from the defaults
    # Changes with every catalogue entry, so that no server needs telling to drop its cache.
    catalogue_stamp = models.UUIDField(null=True, editable=False)
    last_change = models.BigIntegerField(default=0, editable=False)  # a `Change`'s id

    objects = WatchedQuerySet.as_manager()

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def chronicle_id(self) -> UUID:
        return self.pk

    @property
    def dawn(self) -> DawnTimes:
        return DawnTimes(self.zone, self.rules.house.dawn_hour, self.latitude, self.longitude)

    @cached_property
    def rules(self) -> Rules:
        return _rules(self.ruleset, json.dumps(self.house_rules), self.pk, self.catalogue_stamp)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class CatalogueEntry(Record):
    """A chronicle's own clan, Discipline, power or trait, or its correction to a shipped one."""

    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="catalogue")
    kind = models.CharField(max_length=20, choices=[(kind, kind) for kind in LISTINGS])
    slug = models.CharField(max_length=80)
    facts = models.JSONField()

    class Meta:
        ordering = ["created_at", "slug"]
        constraints = [
            models.UniqueConstraint(fields=["chronicle", "kind", "slug"], name="one_entry_a_slug")
        ]

    def listing(self, shipped: Rules) -> Listing:
        """A row that corrects no figure holds only what it changes of the shipped entry."""
        facts = self.facts
        if set(facts) <= NOT_FIGURES and (ours := getattr(shipped, self.kind).get(self.slug)):
            facts = ours.model_dump() | facts
        return LISTINGS[self.kind].model_validate(facts)


@lru_cache(maxsize=128)
def _rules(ruleset: str, house: str, chronicle_id: UUID, stamp: UUID | None) -> Rules:
    """Kept between requests, since `Rules` builds its look-up tables as it is used."""
    rules = load(ruleset)
    if stamp:
        entries = CatalogueEntry.objects.filter(chronicle_id=chronicle_id)
        rules = rules.with_listings([entry.listing(rules) for entry in entries])
    return rules.with_house(HouseRules.model_validate(json.loads(house)))


class GameDate(Record):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="games")
    name = models.CharField(max_length=120)
    date = models.DateField()
    xp = models.IntegerField(default=0)  # hundredths, for attending
    # By the chronicle's clock. An end that is not after the start is on the next day.
    start_time = models.TimeField(null=True, blank=True)
    end_time = models.TimeField(null=True, blank=True)
    venue = models.CharField(max_length=200, blank=True, default="")
    description = models.TextField(blank=True, default="")
    recap = models.TextField(blank=True, default="")
    staff_notes = models.TextField(blank=True, default="")
    # Of what its calendar file says. A calendar takes a file in place of an earlier revision.
    revision = models.PositiveIntegerField(default=0)
    revised_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-date", "-created_at"]

    def __str__(self) -> str:
        return self.name

    def _at(self, clock: time | None, days: int = 0) -> datetime | None:
        if clock is None:
            return None
        local = datetime.combine(self.date + timedelta(days), clock, self.chronicle.zone)
        return local.astimezone(UTC)

    @property
    def starts_at(self) -> datetime | None:
        return self._at(self.start_time)

    @property
    def ends_at(self) -> datetime | None:
        overnight = self.start_time and self.end_time and self.end_time <= self.start_time
        return self._at(self.end_time, days=bool(overnight))


class Introduction(Record):
    """The chronicle's own page, in Markdown. It is apart from the row that every request reads."""

    chronicle = models.OneToOneField(Chronicle, models.PROTECT, related_name="introduction")
    welcome = models.TextField(blank=True)
    conduct = models.TextField(blank=True)
    rulings = models.TextField(blank=True)


class Webhook(Record):
    """Only its id and token are kept, so no address that somebody typed is ever called."""

    chronicle = models.OneToOneField(Chronicle, models.PROTECT, related_name="webhook")
    key = models.CharField(max_length=240)
    thread = models.CharField(max_length=20, blank=True, default="")  # a forum's post, say
    failed_at = models.DateTimeField(null=True)  # of the last message, if that failed
    last_status = models.PositiveSmallIntegerField(default=0)  # 0 is no answer
    gone = models.BooleanField(default=False)

    @property
    def failure(self) -> str:
        if self.gone:
            return _(
                "Discord no longer knows this webhook. Nothing is sent until you give another."
            )
        if self.failed_at and self.last_status:
            return _("Discord refused the last message, with status %d.") % self.last_status
        return _("Discord could not be reached for the last message.") if self.failed_at else ""

"""What storytellers overruled in downtime, where no journal entry records it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet, TextField, Value
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from disciplines.models import DowntimeAction, Drink, Request
from rulebook.core.rule_names import broken_rules

KINDS = {
    "action": gettext_lazy("A downtime action"),
    "drink": gettext_lazy("A drink"),
    "request": gettext_lazy("A request that has not been approved"),
    "lesson": gettext_lazy("A lesson for a dot that has not been approved"),
}


class Overruled(NamedTuple):
    kind: str
    at: datetime
    codes: list[str]
    reason: str

    @property
    def key(self) -> str:
        """By time, since an export changes ids. A new overruling gets a new key."""
        what = hashlib.sha256(repr((self.codes, self.reason)).encode()).hexdigest()[:8]
        return f"{self.kind}-{self.at.timestamp():.3f}-{what}"

    def findings(self) -> Iterator[tuple[str, str]]:
        """Each a code and a message."""
        facts = {"what": KINDS[self.kind], "rules": broken_rules(self.codes), "why": self.reason}
        if self.kind == "lesson":  # its codes are not kept
            yield "override", _("%(what)s was agreed against the rules: “%(why)s”") % facts
            return
        if "own-character" in self.codes:
            yield "self-approved", _("%(what)s was decided by whoever plays the character.") % facts
        yield "override", _("%(what)s breaks a rule (%(rules)s): “%(why)s”") % facts


def overruled_for(characters: QuerySet[Character]) -> dict[UUID, list[Overruled]]:
    """Once a dot is approved, the audit reads its overrulings from its journal entry instead."""

    def rows(kind: str, found: QuerySet[Any], whose: str, reason: str) -> QuerySet[Any, Any]:
        found = found.filter(**{f"{whose}__in": characters.values("pk")}).exclude(**{reason: ""})
        columns = (F(whose), Value(kind, TextField()), F("created_at"), F("overruled"), F(reason))
        return found.order_by().values_list(*columns)

    unapproved = Request.objects.filter(entry=None)
    bought = Request.objects.filter(drink=OuterRef("pk"), entry__isnull=False)
    everything = rows("action", DowntimeAction.objects.all(), "character", "override").union(
        rows("drink", Drink.objects.exclude(Exists(bought)), "drinker", "override"),
        rows("request", unapproved, "character", "override"),
        rows("lesson", unapproved, "character", "lesson_override"),
        all=True,
    )
    found = defaultdict(list)
    for character, *fields in sorted(everything, key=lambda row: row[2]):
        found[character].append(Overruled(*fields))
    return found

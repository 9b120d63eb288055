from typing import Any

from django.db.models import QuerySet

from characters import models
from characters.api.xp import Entry
from chronicles.core.web.api import ChronicleViewSet, Overrulable, Reason, action, route
from chronicles.models import Role
from disciplines.services.corrections import reverse_entry


class Reversing(Overrulable):
    reason = Reason()


class Entries(ChronicleViewSet):
    """Journal entries. They can be reversed, and never changed."""

    def _all(self) -> QuerySet[models.Entry]:
        return models.Entry.objects.visible_to(self.member).select_related("by__user")

    @route(gives=Entry)
    def retrieve(self) -> models.Entry:
        return self.find(self._all())

    @action("post", Reversing, Entry, status=201, role=Role.ADMIN, path="reverse", name="reverse")
    def take_back(self, **fields: Any) -> models.Entry:
        return reverse_entry(self.member, self.find(self._all()), **fields)

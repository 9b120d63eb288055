from typing import Any

from rest_framework.decorators import action

from characters import models
from characters.api.xp import Entry
from chronicles.models import Role
from chronicles.web.api import ChronicleViewSet, Overrulable, Reason, route
from disciplines.services.corrections import reverse_entry


class Reversing(Overrulable):
    reason = Reason()


class Entries(ChronicleViewSet):
    """Journal entries. They can be reversed, and never changed."""

    def _all(self) -> Any:
        return models.Entry.objects.visible_to(self.member).select_related("by__user")

    @route(gives=Entry)
    def retrieve(self) -> Any:
        return self.find(self._all())

    @action(["post"], detail=True, url_path="reverse", url_name="reverse")
    @route(Reversing, Entry, status=201, role=Role.ADMIN)
    def take_back(self, **fields: Any) -> Any:
        return reverse_entry(self.member, self.find(self._all()), **fields)

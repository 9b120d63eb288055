from django.db.models import QuerySet
from rest_framework import serializers as s

from characters.models import Character
from story import models
from story.queries.boons import author
from web.common.api import ChronicleViewSet, extra_route
from web.common.serializers import Serializer


class StatusRuling(Serializer):
    court_status = s.IntegerField()
    titles = s.ListField(child=s.CharField())
    reason = s.CharField(allow_blank=True)
    at = s.DateTimeField(source="created_at")
    by = s.SerializerMethodField(help_text="Only staff are told the member.")

    def get_by(self, ruling: models.StatusRuling) -> str:
        return author(self.member, ruling)


class Standings(ChronicleViewSet):
    @extra_route("get", gives=StatusRuling, many=True)
    def standing(self) -> QuerySet[models.StatusRuling]:
        """How her status and titles were set, newest first."""
        character = self.find(Character.objects.visible_to(self.member))
        return character.status_rulings.select_related("by__user")

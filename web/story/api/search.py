from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from story.queries import search
from web.common.api import ChronicleViewSet, route
from web.common.paging import page_number
from web.common.serializers import Serializer


class SearchQuery(Serializer):
    q = s.CharField(required=False, allow_blank=True, help_text="The beginnings of words.")


class SearchResult(Serializer):
    kind = s.ChoiceField(search.Kind.values)
    id = s.UUIDField(
        help_text="Of a `note` or `memory`, its character's. Of a `report`, its game's."
    )
    title = s.CharField()
    excerpt = s.CharField(allow_blank=True)


class Search(ChronicleViewSet):
    """Whatever the caller may read, ignoring case and accents."""

    question: search.Question

    @route(gives=SearchResult, many=True, query=SearchQuery)
    def list(self, q: str = "") -> QuerySet[Any, Any]:
        self.member.character_ids = self.member.characters.values_list("pk", flat=True)
        self.question = search.ask(self.member, q)
        return search.matches(self.question)

    def paginate_queryset(self, queryset: Any) -> Any:
        rows = super().paginate_queryset(queryset) or []
        first = page_number(self.request) == 1
        return search.results(self.question, rows, first)

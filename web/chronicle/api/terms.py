from collections.abc import Sequence
from typing import Any

from rest_framework import serializers as s

from chronicles.models import Role
from chronicles.queries.terms import term_or_404, terms_named
from chronicles.services import catalogue
from rulebook.rulesets.catalogue import Listing
from web.chronicle.api.catalogue import Entry
from web.common.api import ChronicleViewSet, route
from web.common.serializers import Serializer


class GameTerm(Entry):
    retired = s.BooleanField(required=False, help_text="Hidden from players.")


class TermQuery(Serializer):
    q = s.CharField(required=False, allow_blank=True, help_text="Words in the name.")


class Terms(ChronicleViewSet):
    """What the game's words mean, Attributes and Skills among them."""

    lookup_value_converter = "slug"
    lookup_url_kwarg = "slug"

    @route(gives=GameTerm, many=True, query=TermQuery)
    def list(self, q: str = "") -> Sequence[Listing]:
        return terms_named(self.member, q)

    @route(gives=GameTerm)
    def retrieve(self) -> Listing:
        return term_or_404(self.member, self.kwargs["slug"])

    @route(GameTerm, GameTerm, status=201, role=Role.STORYTELLER)
    def create(self, **facts: Any) -> Listing:
        return catalogue.add_listing(self.member, "terms", facts)

    @route(GameTerm, GameTerm, role=Role.STORYTELLER)
    def partial_update(self, **facts: Any) -> Listing:
        return catalogue.correct_listing(self.member, "terms", self.kwargs["slug"], facts)

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from characters import models as journal
from characters.queries.ledger import balances, with_books
from chronicles.models import Role
from disciplines import models
from disciplines.queries.audit.report import audit, audited_by, link
from disciplines.services.corrections import reverse_entry, review_finding
from rulebook.learning.audit.checks import CHECKS
from web.common.api import ChronicleViewSet, extra_route, lists, retrieves, route
from web.common.serializers import Overrulable, Reason, Ref, Serializer
from web.sheets.api.serializers import Balance
from web.xp.api.ledger import Entry


class Review(Serializer):
    id = s.UUIDField(read_only=True)
    character = Ref(audited_by)
    finding = s.CharField(source="key", max_length=80, help_text="Its `key`.")
    note = Reason()
    by = s.CharField(read_only=True)
    created_at = s.DateTimeField(read_only=True)


class NewReview(Review, Overrulable):
    pass


class Finding(Serializer):
    id = s.UUIDField()
    code = s.ChoiceField([*CHECKS])
    character = s.UUIDField(source="character.id")
    key = s.CharField()
    message = s.CharField()
    entries = s.ListField(child=s.UUIDField())
    review = Review(allow_null=True)


class Books(Serializer):
    id = s.UUIDField()
    name = s.CharField()
    xp = Balance()


class Report(Serializer):
    findings = Finding(many=True)
    characters = Books(many=True)


class AuditQuery(Serializer):
    character = s.UUIDField(required=False)
    code = s.ChoiceField([*CHECKS], required=False)
    reviewed = s.BooleanField(required=False)


class Audit(ChronicleViewSet):
    @route(gives=Report, query=AuditQuery)
    def report(self, character: Any = None, **filters: Any) -> dict[str, Any]:
        """For admins and auditors. Replays every journal."""
        characters = audited_by(self.member).filter(**{"pk": character} if character else {})
        report = audit(self.member.chronicle, characters, discreet=not self.member.is_storyteller)
        findings = report.narrowed(**filters)
        books = balances(characters)
        listed = with_books(characters).values("id", "name")
        return {
            "findings": link(findings),
            "characters": [x | {"xp": books[x["id"]]} for x in listed],
        }


class Reviews(ChronicleViewSet):
    list = lists(Review)
    retrieve = retrieves(Review)

    def get_queryset(self) -> QuerySet[models.Review]:
        reviews = self.member.chronicle.reviews.filter(character__in=audited_by(self.member))
        return reviews.select_related("character", "by__user")

    @route(NewReview, Review, status=201)
    def create(self, **fields: Any) -> models.Review:
        """Marks a finding as reviewed."""
        return review_finding(self.member, **fields)


class Reversing(Overrulable):
    reason = Reason()


class Entries(ChronicleViewSet):
    """Journal entries. They can be reversed, and never changed."""

    retrieve = retrieves(Entry)

    def get_queryset(self) -> QuerySet[journal.Entry]:
        return journal.Entry.objects.visible_to(self.member).select_related("by__user")

    @extra_route(
        "post", Reversing, Entry, status=201, role=Role.ADMIN, path="reverse", name="reverse"
    )
    def reverse_one(self, **fields: Any) -> journal.Entry:
        return reverse_entry(self.member, self.get_object(), **fields)

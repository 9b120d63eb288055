from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles import models
from chronicles.models.safety import MAX_CONTACT_LENGTH, MAX_LIMIT_LENGTH, MAX_LIMITS
from chronicles.queries import safety
from chronicles.queries.members import fellows_of, staff_by_role
from chronicles.queries.settings import introduction_of
from chronicles.services.safety import accept_conduct, reopen_record, write_record
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.safety import for_safety
from web.common.serializers import Batched, Serializer, Shown, Summary
from web.safety.api.concerns import WhichMember


class Limits(s.ListField):
    def __init__(self, **options: Any) -> None:
        child = s.CharField(max_length=MAX_LIMIT_LENGTH)
        super().__init__(child=child, max_length=MAX_LIMITS, **options)


class ClubLimits(Serializer):
    lines = Limits()
    veils = Limits()


class SafetyRecord(ClubLimits):
    emergency_contact = s.CharField(max_length=MAX_CONTACT_LENGTH, allow_blank=True)
    on_club_list = s.BooleanField(help_text="Her limits are on the list with no names.")
    read_by_safety = s.BooleanField(help_text="The safety duty reads them with her name.")
    shared_with = s.ListField(child=s.UUIDField(), help_text="Storytellers who do.")


class MembersRecord(ClubLimits, Batched):
    """What the caller may not read is empty."""

    id = s.UUIDField()
    username = s.CharField()
    accepted_at = s.DateTimeField(allow_null=True)
    accepted_current = s.BooleanField()
    emergency_contact = s.CharField()
    sealed = s.BooleanField()

    def facts(self, records: Sequence[models.Member]) -> dict[Any, dict[str, Any]]:
        conduct = introduction_of(self.member.chronicle).conduct
        return {
            x.member.pk: vars(x) | {"id": x.member.pk, "username": str(x.member)}
            for x in safety.people(self.member, records, conduct)
        }


class NamedMember(Serializer):
    id = s.UUIDField()
    username = s.CharField(source="__str__")


class SafetyReaders(Serializer):
    holders = NamedMember(many=True, help_text="Who has the safety duty.")
    staff = NamedMember(many=True, help_text="With whom limits can be shared.")


class SafetyChange(Serializer):
    kind = s.CharField(help_text="`given`, `ended`, or `reset` if a reset link ended it.")
    text = s.CharField(source="__str__")
    created_at = s.DateTimeField()


class Conduct(Serializer):
    text = s.CharField(help_text="As it stands.")
    accepted_text = s.CharField()
    accepted_at = s.DateTimeField(allow_null=True)
    shown = Summary()


def _with_readers(record: models.SafetyRecord) -> dict[str, Any]:
    readers = record.shared_with.order_by("pk").values_list("pk", flat=True)
    return vars(record) | {"shared_with": readers}


@for_safety
class Safety(ChronicleViewSet):
    """Conduct, limits and who has the safety duty."""

    def _require_club(self) -> None:
        if not safety.may_see_club(self.member):
            raise PermissionDenied

    def _conduct(self) -> dict[str, Any]:
        text = introduction_of(self.member.chronicle).conduct
        acceptance = safety.acceptance_of(self.member)
        return {
            "text": text,
            "accepted_text": acceptance.text if acceptance else "",
            "accepted_at": acceptance.created_at if acceptance else None,
            "shown": [text],
        }

    @extra_route("get", gives=SafetyReaders, detail=False)
    def readers(self) -> dict[str, Any]:
        return {"holders": safety.safety_holders(self.member), "staff": staff_by_role(self.member)}

    @extra_route("get", gives=SafetyChange, many=True, detail=False)
    def changes(self) -> QuerySet[models.SafetyChange]:
        """Of who has the safety duty."""
        return safety.safety_changes(self.member)

    @extra_route("get", gives=Conduct, detail=False)
    def conduct(self) -> dict[str, Any]:
        return self._conduct()

    @conduct.mapping.post
    @route(Shown, Conduct)
    def accept(self, shown: str | None = None) -> dict[str, Any]:
        accept_conduct(self.member, shown)
        return self._conduct()

    @extra_route("get", gives=SafetyRecord, detail=False)
    def record(self) -> dict[str, Any]:
        """The caller's own."""
        return _with_readers(safety.record_of(self.member))

    @record.mapping.patch
    @route(SafetyRecord, SafetyRecord)
    def change_record(self, **fields: Any) -> dict[str, Any]:
        return _with_readers(write_record(self.member, **fields))

    @extra_route("get", gives=ClubLimits, detail=False)
    def limits(self) -> dict[str, list[str]]:
        """The club's, with no names. For staff and the safety duty."""
        self._require_club()
        return safety.club_limits(self.member)

    @extra_route("get", gives=MembersRecord, many=True, detail=False)
    def records(self) -> QuerySet[models.Member]:
        """For staff and the safety duty."""
        self._require_club()
        return fellows_of(self.member)

    @extra_route("post", WhichMember, detail=False)
    def reopen(self, member: UUID) -> None:
        """One who reads a sealed record gives it back to its owner."""
        reopen_record(self.member, models.Member(pk=member))

"""The base of the API's serializers, and the fields that they share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, cast

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.generics import get_object_or_404

from chronicles.core.dates import check_year
from chronicles.core.shown import as_shown
from chronicles.models import Member
from rulebook.core import xp


class Serializer(serializers.Serializer[Any]):
    """The fields of a request or a reply. It never saves: services do."""

    kept_from_players: tuple[
        str, ...
    ] = ()  # left out of a player's reply, so they must not be required

    @property
    def member(self) -> Member:
        return cast(Member, self.context["view"].member)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        found = super().to_representation(instance)
        if self.kept_from_players and not self.member.is_storyteller:
            return {key: x for key, x in found.items() if key not in self.kept_from_players}
        return found

    def to_internal_value(self, data: Any) -> Any:
        # Many programs send null for what they have no value for, meaning to leave it out.
        if type(data) is dict:  # a form has no nulls, and its QueryDict must stay one
            plain = {k for k, x in self.fields.items() if not (x.required or x.allow_null)}
            data = {k: v for k, v in data.items() if v is not None or k not in plain}
        return super().to_internal_value(data)


@extend_schema_field({"type": "string", "format": "uuid"})
class Ref(serializers.UUIDField):
    """The id of a record. One that is hidden gets the same answer as one that is absent."""

    def __init__(self, allowed: Callable[[Member], QuerySet[Any]], **options: Any) -> None:
        self.allowed = allowed
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Any:
        allowed = self.allowed(self.context["view"].member)
        return get_object_or_404(allowed, pk=super().to_internal_value(data))

    def to_representation(self, value: Any) -> Any:
        return str(getattr(value, "pk", value))


@extend_schema_field({"type": "number"})
class Xp(serializers.DecimalField):
    """A JSON number outside, whole hundredths inside."""

    def __init__(self, **options: Any) -> None:
        limits: dict[str, Any] = {
            "min_value": Decimal(-xp.MAX_AMOUNT),
            "max_value": Decimal(xp.MAX_AMOUNT),
        }
        super().__init__(max_digits=8, decimal_places=2, **limits | options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        # A program's 0.1 + 0.2 means 0.3.
        amount = super().run_validation(round(data, 9) if isinstance(data, float) else data)
        return None if amount is None else xp.hundredths(amount)

    def to_representation(self, value: Any) -> Any:
        return xp.number(value)


class Moment(serializers.DateTimeField):
    """A time with no offset is read in the chronicle's zone."""

    def enforce_timezone(self, value: datetime) -> datetime:
        check_year(value)
        return super().enforce_timezone(value)


class Reason(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, **options)


class Prose(serializers.CharField):
    """A long text, which may be left out or empty."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=20_000, required=False, allow_blank=True, **options)


class Overrulable(Serializer):
    override = Reason(
        required=False,
        allow_blank=True,
        help_text=_("A storyteller’s reason to overrule. Ignored where nothing is refused."),
    )


class Dated(Serializer):
    at = Moment(
        required=False,
        allow_null=True,
        help_text=_("When it happened, if not now. Only a storyteller goes back over a week."),
    )


class Summary(serializers.CharField):
    """The `shown` of a reply, from its lines: see `chronicles.core.shown`."""

    def __init__(self, **options: Any) -> None:
        help_text = _("Send it with a decision, to be refused if this has changed since.")
        super().__init__(allow_blank=True, help_text=help_text, **options)

    def to_representation(self, lines: Any) -> str:
        return as_shown(lines)


class Shown(Serializer):
    shown = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text=_("The `shown` that you last read. If that has changed, the answer is 409."),
    )


class Batched(Serializer):
    # For a reply that needs more than its record: a whole page's facts are read at once.
    _page: dict[Any, dict[str, Any]] | None = None

    def facts(self, records: Sequence[Any]) -> dict[Any, dict[str, Any]]:
        raise NotImplementedError

    def to_representation(self, instance: Any) -> dict[str, Any]:
        if self._page is None:
            page = (
                self.parent.instance
                if isinstance(self.parent, serializers.ListSerializer)
                else None
            )
            self._page = self.facts(page or [instance])
        return super().to_representation(self._page[instance.pk])

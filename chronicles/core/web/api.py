"""API routes parse, call a service, and serialise what it returns."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import wraps
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import decorators, serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from chronicles.core.shown import as_shown
from chronicles.core.web import ACCOUNT_ID
from chronicles.core.web.forms import check_year
from chronicles.core.web.pages import Urls
from chronicles.core.web.parsing import check_lengths
from chronicles.models import Member, Role, User
from chronicles.queries.members import member_or_404
from rulebook.core import xp

M = TypeVar("M", bound=Model)


class Serializer(serializers.Serializer[Any]):
    """The fields of a request or a reply. It never saves: services do."""

    @property
    def member(self) -> Member:
        return cast(Member, self.context["view"].member)

    def to_internal_value(self, data: Any) -> Any:
        # Many programs send null for what they have no value for, meaning to leave it out.
        if type(data) is dict:  # a form has no nulls, and its QueryDict must stay one
            plain = {k for k, x in self.fields.items() if not (x.required or x.allow_null)}
            data = {k: v for k, v in data.items() if v is not None or k not in plain}
        return super().to_internal_value(data)


class SiteViewSet(GenericViewSet[Any]):
    lookup_value_converter = "uuid"
    lookup_url_kwarg = "id"
    serializer_class = Serializer  # each route declares its own

    def perform_authentication(self, request: Request) -> None:
        request.META[ACCOUNT_ID] = request.user.pk

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def find(self, allowed: QuerySet[M]) -> M:
        """The record that the URL names, if it is among `allowed`."""
        return get_object_or_404(allowed, pk=self.kwargs["id"])


class ChronicleViewSet(SiteViewSet):
    """Routes under `chronicles/{id}/`. `role` is the least that may call them."""

    role: str = Role.PLAYER
    member: Member

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        with timezone.override(None):  # puts back the zone that `initial` sets
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = member_or_404(self.user, kwargs["chronicle_id"])
        self.member.require(self.role)
        timezone.activate(self.member.chronicle.zone)


def route(
    takes: type[Serializer] | None = None,
    gives: type[Serializer] | None = None,
    *,
    status: int = 200,
    many: bool = False,
    query: type[Serializer] | None = None,
    role: str | None = None,
    extra: Callable[[Any], Any] = lambda view: view,
) -> Callable[[Callable[..., Any]], Any]:
    """Declares a route's shapes once, for parsing, for the reply and for the schema.

    The method gets the parsed fields as keyword arguments, and returns what is to be serialised.
    `many` makes that a paged list. `role` is checked before the body is read.
    """

    describe = extend_schema(
        request=takes,
        parameters=[query] if query else [],
        responses={status if gives else 204: gives(many=True) if gives and many else gives},
    )

    def decorate(method: Callable[..., Any]) -> Any:
        @describe
        @extra  # DRF's `action` would discard a description that came before it
        @wraps(method)
        def handle(view: SiteViewSet, request: Request, **path: Any) -> HttpResponse:
            if role:
                cast(ChronicleViewSet, view).member.require(role)
            context = view.get_serializer_context()
            fields: dict[str, Any] = {}
            for shape in filter(None, (query, takes)):
                data = request.query_params.dict() if shape is query else request.data
                parsed = shape(data=data, context=context, partial=request.method == "PATCH")
                check_lengths(parsed, data)
                parsed.is_valid(raise_exception=True)
                fields |= parsed.validated_data
            result = method(view, **fields)
            if isinstance(result, HttpResponse):
                return result
            if not gives:
                return Response(status=204)
            if many:
                page = view.paginate_queryset(result)
                return view.get_paginated_response(gives(page, many=True, context=context).data)
            return Response(gives(result, context=context).data, status)

        return handle

    return decorate


def action(
    method: Any,
    takes: type[Serializer] | None = None,
    gives: type[Serializer] | None = None,
    *,
    detail: bool = True,
    path: str | None = None,
    name: str | None = None,
    **options: Any,
) -> "Callable[[Callable[..., Any]], decorators.ViewSetAction[Any]]":
    """A `route` beyond the usual five. Its `path` is by default its method's name."""
    extra = decorators.action([method], detail, url_path=path, url_name=name)
    return route(takes, gives, extra=extra, **options)


def routes(**viewsets: type[SiteViewSet]) -> Urls:
    router = SimpleRouter(use_regex_path=False)
    for name, viewset in viewsets.items():
        router.register(name.replace("_", "-"), viewset, basename=name.replace("_", "-"))
    return list(router.urls)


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


class Overrulable(Serializer):
    override = Reason(
        required=False,
        allow_blank=True,
        help_text=_("A storyteller’s reason to overrule. Ignored where nothing is refused."),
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

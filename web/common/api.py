"""API routes parse, call a service, and serialise what it returns."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.http import HttpResponse
from django.utils import timezone, translation
from drf_spectacular.utils import extend_schema
from rest_framework import decorators
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from chronicles.models import Member, Role, User
from chronicles.queries.members import member_or_404
from web.common import ACCOUNT_ID
from web.common.guests import turn_away_past_guest
from web.common.narrating import narrate_if_hers
from web.common.once import once
from web.common.pages import Urls
from web.common.parsing import check_lengths
from web.common.serializers import Serializer

M = TypeVar("M", bound=Model)


class SiteViewSet(GenericViewSet[Any]):
    lookup_value_converter = "uuid"
    lookup_url_kwarg = "id"
    serializer_class = Serializer  # each route declares its own

    def perform_authentication(self, request: Request) -> None:
        request.META[ACCOUNT_ID] = request.user.pk
        if isinstance(request.user, User) and request.user.chosen_language:
            translation.activate(request.user.chosen_language)  # the middleware knows of no token

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def find(self, allowed: QuerySet[M]) -> M:
        """The record that the URL names, if it is among `allowed`."""
        return get_object_or_404(allowed, pk=self.kwargs["id"])

    def once(self, act: Callable[[], Response]) -> HttpResponse:
        """For a route that reads a file first. A receipt stores the answer as it is sent."""
        return once(self.request, lambda: self.finalize_response(self.request, act()).render())


class ChronicleViewSet(SiteViewSet):
    """Routes under `chronicles/{id}/`. `role` is the least that may call them."""

    role: str = Role.PLAYER
    narrated = False  # otherwise a narrator is a player here
    member: Member

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        with timezone.override(None):  # puts back the zone that `initial` sets
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = member_or_404(self.user, kwargs["chronicle_id"])
        if self.narrated:
            narrate_if_hers(request, self.member)
        self.member.require(self.role)
        turn_away_past_guest(request, self.member)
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


def extra_route(
    method: Any,
    takes: type[Serializer] | None = None,
    gives: type[Serializer] | None = None,
    *,
    detail: bool = True,
    path: str | None = None,
    name: str | None = None,
    parsers: Any = None,
    **options: Any,
) -> "Callable[[Callable[..., Any]], decorators.ViewSetAction[Any]]":
    """A `route` beyond the usual five. Its `path` is by default its method's name."""
    own = {"parser_classes": parsers} if parsers else {}
    extra = decorators.action([method], detail, url_path=path, url_name=name, **own)
    return route(takes, gives, extra=extra, **options)


def lists(gives: type[Serializer], query: type[Serializer] | None = None) -> Any:
    """A viewset's `list`: its `get_queryset`, filtered by the fields of `query`."""

    def list(view: SiteViewSet, **filters: Any) -> QuerySet[Any]:
        return view.get_queryset().filter(**filters)

    return route(gives=gives, many=True, query=query)(list)


def retrieves(gives: type[Serializer]) -> Any:
    """A viewset's `retrieve`: the record of its `get_queryset` that the URL names."""

    def retrieve(view: SiteViewSet) -> Any:
        return view.get_object()

    return route(gives=gives)(retrieve)


def routes(**viewsets: type[SiteViewSet]) -> Urls:
    router = SimpleRouter(use_regex_path=False)
    for name, viewset in viewsets.items():
        router.register(name.replace("_", "-"), viewset, basename=name.replace("_", "-"))
    return list(router.urls)

"""Pages of a list, with no total: counting costs more the larger a chronicle grows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from chronicles.queries.paging import Page, T, first_page

API_PAGE = 100


def page_number(request: HttpRequest, usual: int = 1) -> int:
    asked = request.GET.get("page", "")
    return max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else usual


def paged(
    request: HttpRequest, items: QuerySet[Any, T] | Sequence[T], size: int = 30, showing: int = 0
) -> Page[T]:
    """The page asked for, or else the one with the item at `showing`."""
    number = page_number(request, showing // size + 1)
    return replace(first_page(items[(number - 1) * size :], size), number=number)


class Pagination(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page = paged(request, queryset, API_PAGE)
        following = replace_query_param(request.build_absolute_uri(), "page", page.number + 1)
        self.next = following if page.has_next else None
        return page.items

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": {"type": "string", "nullable": True}},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [{"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1}}]

"""The mark of a safety page or route: it stays out of the log, and open to a past guest."""

from collections.abc import Callable
from typing import TypeVar

from django.http import HttpRequest

View = TypeVar("View", bound=Callable[..., object])


def for_safety(view: View) -> View:
    """Marks a view or a viewset, as `csrf_exempt` does."""
    view.for_safety = True  # type: ignore[attr-defined]
    return view


def is_for_safety(request: HttpRequest) -> bool:
    if not (match := request.resolver_match):
        return False
    view = getattr(match.func, "cls", match.func)  # a route's viewset
    return getattr(view, "for_safety", False)

"""Part of a list, with no total: counting costs more the larger a chronicle grows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def first_page(items: QuerySet[Any, T] | Sequence[T], size: int) -> Page[T]:
    """For a list that is cut short, and has to say so."""
    found = list(items[: size + 1])
    return Page(found[:size], 1, len(found) > size)

"""The characters that a list of other records links to."""

from typing import Any, TypeVar

from django.db.models import QuerySet

from characters.models import Character
from characters.models.character import VISIBILITY_FIELDS

Found = TypeVar("Found", bound=QuerySet[Any])
READ = {"id", "name", *(x.partition("__")[0] for x in VISIBILITY_FIELDS)}
UNREAD = [x.name for x in Character._meta.concrete_fields if x.name not in READ]


def with_names_of(found: Found, *links: str) -> Found:
    """Each one's name, and who may know it. Her whole sheet would cost more than the record."""
    unread = (f"{link}__{field}" for link in links for field in UNREAD)
    return found.select_related(*links).defer(*unread)

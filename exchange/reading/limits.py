"""What a file may hold. docs/api.md states the same figures."""

from django.core.exceptions import ValidationError
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

MAX_CHARACTERS = 5_000
MAX_ENTRIES = 200_000
MAX_UNPACKED = 100 * 1024 * 1024
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_VALUES = 8_000_000  # in JSON, where a list or an object counts three times
MAX_XML_DEPTH = 20
# Lazy, since these limits are checked for every row.
CHARACTERS = gettext_lazy("characters")
ENTRIES = gettext_lazy("entries")
CELLS = gettext_lazy("cells")


class Unreadable(ValidationError):
    """Why a file is refused. `field` names the choice that would settle it, if one would."""

    def __init__(self, message: str, field: str = "file", **facts: object) -> None:
        super().__init__({field: message % facts if facts else message})


def at_most(count: int, most: int, things: str | Promise) -> None:
    if count > most:
        message = _("This file holds more than %(most)s %(things)s, which is the limit.")
        raise Unreadable(message, most=f"{most:,}", things=things)


def check_counts(characters: int = 0, entries: int = 0) -> None:
    at_most(characters, MAX_CHARACTERS, CHARACTERS)
    at_most(entries, MAX_ENTRIES, ENTRIES)


def check_cells(cells: int) -> None:
    at_most(cells, MAX_CELLS, CELLS)


def check_unpacked(size: int, most: int) -> None:
    if size > most:
        message = _("Unpacked, this file is larger than %(most)d MB, which is the limit.")
        raise Unreadable(message, most=most >> 20)

"""A file's portraits, decoded before the chronicle is locked: that can take seconds."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Portrait
from characters.services.pictures import checked
from exchange.reading.limits import Unreadable
from exchange.reading.source import parsed
from exchange.reading.values import Reading
from exchange.services.archive.records import Table


def _in_archive(reading: Reading) -> Iterator[object]:
    tables = (reading.archive or {}).get("tables")
    if isinstance(tables, dict) and (table := tables.get(Portrait._meta.label_lower)):
        yield from parsed(Table, table).column("image")


def decode_portraits(reading: Reading) -> Reading:
    """A whole chronicle's damaged ones are left out, to be refused with their row."""
    for text in filter(None, (x.portrait for x in reading.characters)):
        try:
            reading.pictures[text] = checked(b64decode(text, validate=True))
        except (ValueError, ValidationError):
            raise Unreadable(_("The portrait in this file is damaged.")) from None
    for value in _in_archive(reading) if reading.whole else ():
        if isinstance(value, str):
            with suppress(ValueError, ValidationError):
                reading.pictures[value] = checked(b64decode(value, validate=True))
    return reading

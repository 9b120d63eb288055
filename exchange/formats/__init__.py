"""One module a format. Each has `recognises(source)` and `read(source, reading)`."""

from django.utils.translation import gettext as _

from exchange.formats import foundry, foundry_cofd, grapevine, progeny, seneschal, spreadsheet
from exchange.reading.limits import Unreadable, check_counts
from exchange.reading.source import Source
from exchange.reading.values import Reading

FORMATS = (foundry, foundry_cofd, grapevine, progeny, seneschal, spreadsheet)  # tried in turn
MAX_CAUSES = 5


def _name_the_encoding(source: Source, reading: Reading) -> None:
    if not (source.text.isascii() or str(source.encoding).lower().startswith("utf")):
        message = _("The text is read as %(encoding)s. If its letters are wrong, save it as UTF-8.")
        reading.warn(message, encoding=source.encoding)


def read(content: bytes, reading: Reading) -> Reading:
    source = Source(content, reading.limited, reading.whole)
    found = next((module for module in FORMATS if module.recognises(source)), None)
    if not found:
        message = _(
            "This is not a file that Seneschal reads. It reads spreadsheets (CSV, XLSX, ODS), "
            "JSON from Progeny or Foundry, Grapevine XML, and its own exports."
        )
        if source.shape == "binary":
            message += " " + _("This one is not plain text: it holds control characters.")
        raise Unreadable(message)
    found.read(source, reading)
    if not (reading.characters or reading.log or reading.groups or reading.archive):
        cause = _("This file holds no characters and no XP entries that Seneschal reads.")
        raise Unreadable(" ".join([cause, *reading.warnings[:MAX_CAUSES]]))
    if source.shape != "workbook" and not source.is_export:
        _name_the_encoding(source, reading)
    histories = [x.lines for x in reading.characters] + [x.lines for x in reading.log.values()]
    check_counts(entries=sum(map(len, histories)))
    return reading

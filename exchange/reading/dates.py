"""Dates as people spell them. Whether the day or the month comes first is settled once a file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from chronicles.core.dates import check_year
from exchange.reading.cells import short, tidy
from exchange.reading.limits import Unreadable

DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
CLOCK = re.compile(r"t?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([ap])\.?m\.?)?$")
FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)|\b(of|at)\b")
MONTH = f"(?:{'|'.join(MONTHS)})[a-z]*"
DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
YEAR = "(?:[0-9]{4}|[0-9]{2})"
WHOLE_DATE = re.compile(
    rf"\b(?:[0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}(?:[ T][0-9:]{{5,8}})?"
    rf"|{DAY}[-/.][0-9]{{1,2}}[-/.]{YEAR}"
    rf"|(?:{DAY}[-. ]+{MONTH}|{MONTH}[. ]+{DAY})[-., ]+{YEAR})\b",
    re.IGNORECASE,
)
SERIAL_ZERO = date(1899, 12, 30)  # a spreadsheet's unformatted date counts days from here
NOON = time(12)  # for a bare day, so that it reads as the same day from nearby zones


def _parts(text: str) -> list[str]:
    return re.findall(r"[0-9]+|[^\W\d]+", FILLER.sub(" ", CLOCK.sub("", tidy(text[:60]).lower())))


def date_in(heading: str) -> str:
    """The whole date in a heading such as “Court, 17 Oct 2026”, if there is one."""
    if re.fullmatch("[45][0-9]{4}", heading):  # a spreadsheet's day number, from 2009 to 2064
        return heading
    found = WHOLE_DATE.search(heading[:200])
    return found[0] if found else ""


def is_only_a_time(text: str) -> bool:
    return bool(CLOCK.fullmatch(tidy(text[:60]).lower()))


def _order_shown(text: str) -> str | None:
    """The order that a date proves: empty if it needs one and proves none, else None."""
    parts = _parts(text)
    if len(parts) != 3 or len(parts[0]) > 2 or not all(map(str.isdecimal, parts)):
        return None
    first = int(parts[0])
    second = int(parts[1])
    if first == second or min(first, second) > 12:
        return None
    return DAY_FIRST if first > 12 else MONTH_FIRST if second > 12 else ""


class Calendar:
    def __init__(self, texts: Iterable[str], zone: ZoneInfo, order: str = "") -> None:
        self.zone = zone
        self.known = dict[str, datetime]()
        shown = [found for text in dict.fromkeys(texts) if (found := _order_shown(text))]
        self.order = order or next(iter(shown), "")

    def moment(self, text: str, place: str) -> datetime:
        if text not in self.known:
            facts = {"place": place, "text": short(text)}
            if not self.order and _order_shown(text) == "":
                message = _(
                    "%(place)s: in “%(text)s”, does the day or the month come first? "
                    "Say whether dates are day-first or month-first."
                )
                raise Unreadable(message, "dates", **facts)
            try:
                self.known[text] = self._read(text)
            except (ValueError, OverflowError, ValidationError):
                message = _("%(place)s: “%(text)s” is not a date. Write it as 2026-10-17.")
                if _order_shown(text) not in (None, "", self.order):
                    message = _("%(place)s: “%(text)s” does not fit dates that are %(order)s.")
                raise Unreadable(message, order=self.order, **facts) from None
        return self.known[text]

    def _read(self, text: str) -> datetime:
        found = None
        with suppress(ValueError):
            found = parse_datetime(text.strip().upper()) if ":" in text else None
        found = found or datetime.combine(self._day(_parts(text)), _clock(text))
        check_year(found)
        return found if found.tzinfo else found.replace(tzinfo=self.zone)

    def _day(self, parts: list[str]) -> date:
        if len(parts) == 1 and len(parts[0]) == 5:
            return SERIAL_ZERO + timedelta(int(parts[0]))
        if len(parts) == 1:
            return date.fromisoformat(parts[0])
        first, second, third = parts
        if len(first) == 4 and first.isdecimal():
            year = first
            month = second
            day = third
        elif first.isalpha() or (second.isdecimal() and self.order == MONTH_FIRST):
            year = third
            month = first
            day = second
        else:
            year = third
            month = second
            day = first
        century = 0 if len(year) > 2 else 2000 if int(year) < 70 else 1900
        number = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
        return date(century + int(year), number, int(day))


def _clock(text: str) -> time:
    if not (found := CLOCK.search(tidy(text[:60]).lower())):
        return NOON
    hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    return time(hour, int(found[2]), int(found[3] or 0))

"""An XP log: one row an entry, with characters named in a column, in headings, or by the tab."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.character import fold
from exchange.reading import cells, limits
from exchange.reading.amounts import Figures
from exchange.reading.columns import FIGURES, Table
from exchange.reading.dates import Calendar
from exchange.reading.grids import Row
from exchange.reading.roster import has_sheets, says_xp
from exchange.reading.values import CharacterLog, Column, Line, Reading, Total

READ = ("name", "date", *FIGURES, "beats", "their_xp", "kind", "skip")
IN_THE_REASON = ("text", "notes", "public_notes")
SPENDING = re.compile(r"(xp )?(spen[dt]|bought|purchased?)\b", re.IGNORECASE)


def is_log(table: Table) -> bool:
    own = table.having("xp", "beats")
    amounts = own or table.having("earned", "spent")
    described = (
        table.having("date", "reason") if own or not table.having("name") else table.having("date")
    )
    if not (amounts and described) or has_sheets(table):
        return False
    unknown = any(column.example for column in table.having("text", "staff_text"))
    return says_xp(amounts) or len(amounts) > 1 or not unknown


def read_log(reading: Reading, table: Table) -> None:
    amounts = table.having("xp", "beats", "earned", "spent")
    rows = table.filled_rows(reading, limits.MAX_ENTRIES, amounts)
    _read_rows(reading, table, rows, _calendar(reading, table, rows))


def read_columns(reading: Reading, table: Table) -> None:
    """Each character's column is a log of its own, which shares the dates and reasons."""
    theirs, sums = table.having("their_xp"), table.having(*FIGURES, "beats")
    rows = table.filled_rows(reading, limits.MAX_ENTRIES, theirs)
    calendar = _calendar(reading, table, rows)
    shared = [x for x in table.columns if x not in theirs and x not in sums]
    for column in theirs:
        own = replace(table, columns=[*shared, replace(column, meaning="xp")], owner=column.heading)
        if filled := [x for x in rows if not cells.is_nothing(x[1][column.index])]:
            _read_rows(reading, own, filled, calendar)
    for column in sums:
        reading.warn(_("The column “%(name)s” is left out."), name=cells.short(column.heading))


def _calendar(reading: Reading, table: Table, rows: list[Row]) -> Calendar:
    dated = table.having("date")
    for column in dated[1:]:
        if column.example:
            message = _("The column “%(name)s” is left out. Entries are dated by “%(taken)s”.")
            name, taken = cells.short(column.heading), cells.short(dated[0].heading)
            reading.warn(message, name=name, taken=taken)
    days = (row[dated[0].index] for _number, row in rows) if dated else ()
    return Calendar(days, reading.zone, reading.choices.dates)


def _read_rows(reading: Reading, table: Table, rows: list[Row], calendar: Calendar) -> None:
    limits.check_counts(entries=len(rows) + sum(len(x.lines) for x in reading.log.values()))
    figures, dated = Figures(table, rows), next(iter(table.having("date")), None)
    amounts, others = figures.amounts(reading), [x for x in table.columns if x.meaning not in READ]
    for index, (number, row) in enumerate(reading.counted(_("Step 1 of 2, reading entries"), rows)):
        name = table.name(row)
        if not (own_log := reading.log.get(figures.names[name])):
            own_log = reading.log[figures.names[name]] = _character_log(table, name, number)
            limits.check_counts(characters=len(reading.log))
        if not (moves := list(amounts.lines(index))):
            reading.warn(_("%(place)s moves no XP, and is left out."), place=table.place(number))
            continue
        at = None
        if dated and not cells.is_nothing(row[dated.index]):
            day = row[dated.index]
            at = calendar.known.get(day) or calendar.moment(day, table.place(number, dated))
        else:
            reading.warn(_("An entry with no date is dated today."), own_log.name)
        reason, secrets = _texts(reading, others, row)
        said = table.cell(row, "kind")
        if not figures.kinds[index] and not cells.is_nothing(said):
            reason = " · ".join(filter(None, (reason, cells.tidy(said))))
            message = _(
                "The kind “%(name)s” is not known here, and stays in the reason. "
                "Such an entry is an award, or a spend if it is negative."
            )
            reading.warn(message, name=cells.short(said))
        if SPENDING.match(reason) and not said and all(x == Kind.AWARD for x, _xp in moves):
            message = _(
                "%(place)s is taken as an award, though it says “%(reason)s”. "
                "A spend needs a minus sign, or a column that says which rows are spends."
            )
            reading.warn(message, place=table.place(number), reason=cells.short(reason))
        if secrets := " · ".join(filter(None, (secrets, *table.secrets.get(number, ())))):
            entry = " ".join(filter(None, (f"{at:%Y-%m-%d}" if at else "", cells.short(reason))))
            own_log.secrets.append(" · ".join(filter(None, (entry, secrets))))
        own_log.lines += [Line(kind, xp, reason, at) for kind, xp in moves]
    for column, ways in amounts.checks:
        for name, xp in ways[0].ends.items():
            counts = tuple(way.counts for way in ways)
            reading.log[name].totals.append(Total(cells.short(column.heading), xp, counts))


def _character_log(table: Table, name: str, number: int) -> CharacterLog:
    place = table.place(number, next(iter(table.having("name", "xp")), None))
    return CharacterLog(cells.short(name), place, is_tab=fold(name) == fold(table.tab))


def _texts(reading: Reading, columns: list[Column], row: list[str]) -> tuple[str, str]:
    """The reason, which the player reads, and what is for storytellers."""
    reason, secrets = [], []
    for column in columns:
        if not (text := cells.tidy(row[column.index])):
            continue
        if column.meaning == "reason":
            reason.append(text)
            continue
        name = cells.short(column.heading)
        if column.meaning in IN_THE_REASON:
            reason.append(f"{name}: {text}" if column.meaning == "text" else text)
            message = _(
                "The column “%(name)s” goes in each entry’s reason, which the player reads."
            )
            reading.warn(message, name=name)
        else:
            secrets.append(f"{name}: {text}")
            message = _(
                "The column “%(name)s” goes in the storytellers’ notes, and not the ledger."
            )
            reading.warn(message, name=name)
    return " · ".join(reason), " · ".join(secrets)

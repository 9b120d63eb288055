"""An XP log with one row a character, and a column for each game."""

from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.journal import StockReason
from exchange.reading import cells, limits
from exchange.reading.amounts import ask_about_figures
from exchange.reading.columns import Table
from exchange.reading.dates import Calendar, date_in
from exchange.reading.figures import amounts_in, holds_figures, may_count
from exchange.reading.grids import Row
from exchange.reading.headings import FIGURES, LOG_TOTALS
from exchange.reading.values import CharacterLog, Column, Line, Reading, Total
from rulebook.core.words import fold


def read_games(reading: Reading, table: Table, rows: list[Row]) -> None:
    """The entries alone, since a roster may have such columns too."""
    games = table.having("game_xp")
    calendar = Calendar((date_in(x.heading) for x in games), reading.zone, reading.choices.dates)
    for column in games:
        day = date_in(column.heading)
        at = calendar.moment(day, _("Column %(key)s") % {"key": column.key}) if day else None
        reason = StockReason.GAME.value if day == column.heading else cells.tidy(column.heading)
        for row, xp in zip(rows, amounts_in(table, column, rows), strict=True):
            if xp:
                own_log = _log_of(reading, table, row)
                own_log.lines.append(Line(Kind.AWARD if xp > 0 else Kind.SPEND, xp, reason, at))
                if not at:
                    reading.warn(_("An entry with no date is dated today."), own_log.name)
        limits.check_counts(entries=sum(len(x.lines) for x in reading.log.values()))


def read_other_columns(reading: Reading, table: Table, rows: list[Row]) -> None:
    """Where the table is no roster: totals, further amounts, and text."""
    for column in table.columns:
        if column.meaning in (*FIGURES, *LOG_TOTALS):
            _read_totals(reading, table, rows, column)
        elif holds_figures(column, rows) and ask_about_figures(reading, column) != "other":
            _read_amounts(reading, table, rows, column)
        elif column.example and column.meaning not in ("name", "game_xp", "skip"):
            _keep_for_staff(reading, table, rows, column)


def _log_of(reading: Reading, table: Table, row: Row) -> CharacterLog:
    name = cells.tidy(table.name(row[1]))
    if fold(name) not in reading.log:
        place = table.place(row[0], table.having("name")[0])
        reading.log[fold(name)] = CharacterLog(cells.short(name), place)
        limits.check_counts(characters=len(reading.log))
    return reading.log[fold(name)]


def _read_totals(reading: Reading, table: Table, rows: list[Row], column: Column) -> None:
    for row, xp in zip(rows, amounts_in(table, column, rows), strict=True):
        if xp or (row[1][column.index] and fold(table.name(row[1])) in reading.log):
            counts = tuple(may_count(column))
            stated = abs(xp) if counts == ("spent",) else xp
            _log_of(reading, table, row).totals.append(Total(column.heading, stated, counts))


def _read_amounts(reading: Reading, table: Table, rows: list[Row], column: Column) -> None:
    column.meaning = ask_about_figures(reading, column)
    for row, xp in zip(rows, amounts_in(table, column, rows), strict=True):
        line = Line(Kind.AWARD, xp, cells.tidy(column.heading))
        if column.meaning == "spent":
            line = line._replace(kind=Kind.SPEND, xp=-abs(xp))
        if xp:
            _log_of(reading, table, row).lines.append(line)


def _keep_for_staff(reading: Reading, table: Table, rows: list[Row], column: Column) -> None:
    name = cells.short(column.heading)
    message = _("The column “%(name)s” goes in the storytellers’ notes, and not the XP log.")
    reading.warn(message, name=name)
    for row in rows:
        if text := cells.tidy(row[1][column.index]):
            _log_of(reading, table, row).secrets.append(f"{name}: {text}")

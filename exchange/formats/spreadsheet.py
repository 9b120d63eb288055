"""Rosters and XP logs, as CSV, XLSX or ODS. A workbook may hold both."""

from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _

from exchange.reading import columns, grids, headings
from exchange.reading.cells import short
from exchange.reading.game_columns import read_games, read_other_columns
from exchange.reading.limits import Unreadable
from exchange.reading.roster import character_rows, has_sheets, is_roster, read_roster
from exchange.reading.source import Source
from exchange.reading.values import Reading
from exchange.reading.xp_log import is_log, read_columns, read_log


def recognises(source: Source) -> bool:
    return source.shape in ("workbook", "text")


def _read_table(reading: Reading, table: columns.Table) -> str:
    """Says what kind it was, if any."""
    named = table.having("name")
    kind = _("XP log")
    if table.having("their_xp") and not named:
        read_columns(reading, table)
    elif named and table.having("game_xp"):
        rows = character_rows(reading, table)
        read_games(reading, table, rows)
        if has_sheets(table) or table.having("clan"):
            kind = _("Roster")
            read_roster(reading, table, rows)
        else:
            read_other_columns(reading, table, rows)
    elif (named or table.tab) and is_log(table):
        read_log(reading, table if named else replace(table, owner=table.tab))
    elif named and is_roster(table):
        kind = _("Roster")
        read_roster(reading, table, character_rows(reading, table))
    else:
        return ""
    above = [cell for _number, row in table.title for cell in row if cell and cell[:4] != "sep="]
    if above:
        message = _("What stands above the header is left out: “%(text)s”.")
        reading.warn(message, text=short(" ".join(above)))
    return kind


def read(source: Source, reading: Reading) -> None:
    tabs = grids.tabs(source, reading, partial(headings.likeness, reading))
    tables = {
        name: columns.table(reading, name if len(tabs) > 1 else "", tab)
        for name, tab in tabs.items()
    }
    columns.check_choices(reading, list(filter(None, tables.values())))
    kinds = {}
    for name, table in tables.items():
        if table and (kind := _read_table(reading, table)):
            kinds[kind] = True
        else:
            message = _("The tab “%(name)s” is hidden, or no roster or XP log. It is left out.")
            reading.warn(message, name=short(name))
    reading.format = " + ".join(kinds)
    if kinds:
        return
    if any(column.meaning == "name" for column in reading.columns):
        message = _(
            "This is not a roster or an XP log. It names characters, but has no columns for their "
            "dots or XP, or for dated amounts. Nothing is imported."
        )
    else:
        message = _(
            "This is not a roster or an XP log: no column is headed “Name” or “Character”. "
            "Nothing is imported."
        )
    raise Unreadable(message)

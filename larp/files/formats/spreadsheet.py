"""Rosters and XP logs, as CSV, XLSX or ODS. A workbook may hold both."""

from functools import partial

from django.utils.translation import gettext as _

from larp.files.reading import columns, grids
from larp.files.reading.cells import short
from larp.files.reading.limits import Unreadable
from larp.files.reading.roster import is_roster, read_roster
from larp.files.reading.source import Source
from larp.files.reading.values import Reading
from larp.files.reading.xp_log import is_log, read_log


def recognises(source: Source) -> bool:
    return source.shape in ("workbook", "text")


def read(source: Source, reading: Reading) -> None:
    tabs = grids.tabs(source, partial(columns.likeness, reading))
    tables = {
        name: columns.table(reading, name if len(tabs) > 1 else "", rows)
        for name, rows in tabs.items()
    }
    columns.check_choices(reading, list(filter(None, tables.values())))
    kinds = {}
    for name, table in tables.items():
        if table and table.having("name") and is_log(table):
            kinds[_("XP log")] = True
            read_log(reading, table)
        elif table and table.having("name") and is_roster(table):
            kinds[_("Roster")] = True
            read_roster(reading, table)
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

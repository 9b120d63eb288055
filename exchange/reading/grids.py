"""CSV, XLSX and ODS as numbered rows of text."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from exchange.reading import limits, workbook
from exchange.reading.limits import Unreadable
from exchange.reading.source import Source
from exchange.reading.values import Reading

Row = tuple[int, list[str]]
TOP = 50  # the header is among this many filled rows
SECONDS = 60
END = "\uffff"  # a last line, which goes missing if a quotation is never closed
DEFUSED = re.compile(r"'[=+\-@|%]")


class Tab(NamedTuple):
    rows: Iterator[Row]
    hidden_columns: Container[int] = ()  # by index
    hidden_rows: Container[int] = ()  # by number


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    cells = 0
    for number, row in rows:
        if "".join(row).strip():
            cells += len(row)
            limits.check_cells(cells)
            yield number, [cell.strip() for cell in row]


def _separated(text: str, separator: str) -> Iterator[Row]:
    lines = chain(io.StringIO(text, newline=None), [END])
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        ):
            if row and row[-1].endswith(END):
                if row != [END]:
                    raise Unreadable(
                        _("Row %(row)d: a quotation mark is never closed."), row=number
                    )
            elif row:
                # An export puts an apostrophe before what a spreadsheet would take for a formula.
                yield number, [x[1:].replace("\\|", "|") if DEFUSED.match(x) else x for x in row]
    except csv.Error:
        message = _("Row %(row)d: a cell is too long, or a quotation mark is never closed.")
        raise Unreadable(message, row=number + 1) from None


def _csv(text: str, likeness: Callable[[list[str]], tuple[int, int]]) -> Iterator[Row]:
    def fit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(Unreadable):
            for _number, row in islice(_filled(_separated(text[:200_000], separator)), TOP):
                best = max(best, likeness(row))
        return best

    return _filled(_separated(text, max(",;\t|", key=fit)))


def _workbook(content: bytes, reading: Reading) -> dict[str, Tab]:
    # A zip that cannot be listed is left for the workbook's reader to refuse.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        limits.check_unpacked(sum(part.file_size for part in parts), limits.MAX_UNPACKED)
        if any("comments" in part.filename.lower() for part in parts):
            reading.warn(_("Comments that are attached to cells are left out."))
    bounds = map(str, (limits.MAX_CELLS, limits.MAX_UNPACKED))
    command = [sys.executable, "-P", workbook.__file__, *bounds]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable(_("This workbook takes too long to read. Save it as CSV.")) from None
    if done.returncode == workbook.LOCKED:
        raise Unreadable(_("This workbook has a password. Save a copy without one."))
    if done.returncode == workbook.DAMAGED:
        raise Unreadable(_("This is not an XLSX or ODS workbook, or it is damaged."))
    if done.returncode:
        message = _("This workbook is damaged, or spans more than the limit of %(most)s cells.")
        raise Unreadable(message, most=f"{limits.MAX_CELLS:,}")
    found = json.loads(done.stdout)
    return {
        name: Tab(_filled(enumerate(rows, 1)), set(columns), {index + 1 for index in hidden_rows})
        for name, rows, columns, hidden_rows in found
    }


def tabs(
    source: Source, reading: Reading, likeness: Callable[[list[str]], tuple[int, int]]
) -> dict[str, Tab]:
    """`likeness` says how like a header a row is, which is how the separator is found."""
    if source.shape == "workbook":
        return _workbook(source.content, reading)
    return {"": Tab(_csv(source.text, likeness))}

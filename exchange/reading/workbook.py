"""A program of its own: a workbook on standard input, its tabs as JSON on standard output.

The library lays a tab out whole, so a tiny file with one cell in the far corner asks for gigabytes,
and aborts the process if they are refused. Here that costs one small process, not the server.
"""

import io
import json
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from defusedxml.ElementTree import ParseError, iterparse

Ranges = list[tuple[tuple[int, int], tuple[int, int]]]  # each one's first and last row and column
Merged = dict[str, Ranges]  # by tab
Tab = tuple[str, list[list[str]], list[int], list[int]]  # name, rows, hidden columns and rows
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
MAX_COLUMNS = 1000  # columns: more than a table may have
MAX_MEMORY = 512 * 1024 * 1024
# exit codes
DAMAGED = 3
LOCKED = 4
TOO_LARGE = 5
# The library reads these cells as empty, which would pass for no dots or XP, so they become text.
# Each pattern is slow, so it is tried only on a part that holds the text before it.
UNSEEN = [
    (b't="e"', rb'(<c [^<>]{0,200})\bt="e"', rb'\1t="str"'),  # an error in XLSX
    (b'"error"', rb'(?: office:string-value="")? calcext:value-type="error"', b""),  # and in ODS
    (  # a formula that was never worked out
        b"<f>",
        rb'(<c r="\w+"(?: s="\d+")?)><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>',
        rb'\1 t="str"><v>=\2</v></c>',
    ),
]


class Hidden(NamedTuple):
    columns: list[int]
    rows: list[int]


def _parts(content: bytes) -> Iterator[tuple[str, bytes]]:
    """None is unpacked past the size that it declares, which the caller has checked."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        for part in {part.filename: part for part in book.infolist()}.values():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with book.open(part) as opened:
                yield part.filename, opened.read(part.file_size + 1)


def _prepared(content: bytes, merged: Merged, most_cells: int) -> bytes:
    """With errors as text. Fills in the merged cells of ODS, which the library does not give."""
    out = io.BytesIO()
    changes = 0
    with zipfile.ZipFile(out, "w") as new:
        for name, part in _parts(content):
            if name.startswith("xl/worksheets/") and _span(part) > most_cells:
                sys.exit(TOO_LARGE)
            if name == "content.xml" or name.startswith("xl/worksheets/"):
                for sign, unseen, as_text in UNSEEN:
                    if sign in part:
                        part, count = re.subn(unseen, as_text, part)
                        changes += count
            if name == "content.xml" and b"number-rows-spanned" in part:
                _find_merged(part, merged)
            new.writestr(name, part)
    return out.getvalue() if changes else content  # packed, it leaves the library more memory


def _find_merged(ods: bytes, merged: Merged) -> None:
    tab = ""
    row = 0
    column = 0
    for event, element in iterparse(io.BytesIO(ods), ("start", "end")):
        tag = element.tag.removeprefix(ODS)
        get = element.get
        if event == "start" and tag == "table":
            tab = get(ODS + "name", "")
            row = 0
        elif event == "end" and tag == "table-row":
            row = row + int(get(ODS + "number-rows-repeated", 1))
            column = 0
            element.clear()
        elif event == "end" and tag in ("table-cell", "covered-table-cell"):
            if (down := int(get(ODS + "number-rows-spanned", 1))) > 1:
                merged.setdefault(tab, []).append(((row, column), (row + down - 1, column)))
            column += int(get(ODS + "number-columns-repeated", 1))


def _hidden_in_xlsx(sheet: bytes) -> Hidden:
    hidden = Hidden([], [])
    for _event, x in iterparse(io.BytesIO(sheet), ("start",)):
        if x.tag.endswith("}sheetData"):
            break
        if x.tag.endswith("}col") and x.get("hidden") in ("1", "true"):
            hidden.columns.extend(
                range(int(x.get("min", 1)) - 1, int(x.get("max", 0)))[:MAX_COLUMNS]
            )
    number = 0
    for tag in re.finditer(rb"<(?:\w+:)?row\b[^<>]*>", sheet):  # parsing every cell would be slow
        stated = re.search(rb' r="([0-9]+)"', tag[0])
        number = int(stated[1]) if stated else number + 1
        if re.search(rb' hidden="(1|true)"', tag[0]):
            hidden.rows.append(number - 1)
    return hidden


def _hidden_in_ods(content: bytes) -> dict[str, Hidden]:
    found: dict[str, Hidden] = {}
    hidden = Hidden([], [])
    counts = {"column": 0, "row": 0}
    for event, x in iterparse(io.BytesIO(content), ("start", "end")):
        if event == "end":
            x.clear()
        elif x.tag == ODS + "table":
            hidden = found[x.get(ODS + "name", "")] = Hidden([], [])
            counts = {"column": 0, "row": 0}
        elif (line := x.tag.removeprefix(ODS + "table-")) in counts:
            first = counts[line]
            counts[line] += int(x.get(f"{ODS}number-{line}s-repeated", 1))
            if x.get(ODS + "visibility") in ("collapse", "filter"):
                indexes = hidden.rows if line == "row" else hidden.columns
                indexes.extend(range(first, counts[line])[:MAX_COLUMNS])
    return found


def _hidden(content: bytes) -> dict[str, Hidden]:
    """By tab. The library reads them like any other."""
    by_file: dict[str, Hidden] = {}
    files: dict[str, str] = {}
    tabs: dict[str, str] = {}
    for name, part in _parts(content):
        if name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"):
            for _event, x in iterparse(io.BytesIO(part)):
                files[x.get("Id")] = x.get("Target", "").rpartition("/")[2]
                if x.get(RELATION):
                    tabs[x.get(RELATION)] = x.get("name", "")
        elif name.startswith("xl/worksheets/") and b"hidden=" in part:
            by_file[name.rpartition("/")[2]] = _hidden_in_xlsx(part)
        elif name == "content.xml" and re.search(rb'visibility="(collapse|filter)"', part):
            return _hidden_in_ods(part)
    return {tab: by_file[files[id]] for id, tab in tabs.items() if files.get(id) in by_file}


def _span(sheet: bytes) -> int:
    """The cells that an XLSX tab is laid out in, reckoned before the library asks for them."""
    widest = b""
    last_row = 0
    for cell in re.finditer(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]*>', sheet):
        if (len(cell[1]), cell[1]) > (len(widest), widest):
            widest = cell[1]
        last_row = max(last_row, int(cell[2]))
    width = 0
    for letter in widest:
        width = 26 * width + letter - ord("A") + 1
    return width * last_row


def _fill_down(rows: list[list[str]], ranges: Ranges) -> None:
    """A cell that is merged over several rows belongs to each of them."""
    for (top, left), (bottom, _right) in ranges:
        if top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _text(value: object) -> str:
    if isinstance(value, float):  # 3.0 was typed as 3, and 0.30000000000000004 is a sum
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return str(value)


def _zipped_tabs(content: bytes, most_cells: int) -> Iterator[Tab]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    merged = Merged()
    try:
        hidden = _hidden(content)
        content = _prepared(content, merged, most_cells)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, ParseError):
        sys.exit(DAMAGED)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        del content  # the library has its own copy
        for tab in book.sheets_metadata:
            rows = []
            if tab.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(tab.name)
                bottom, right = sheet.end or (0, 0)
                if (most_cells := most_cells - (bottom + 1) * (right + 1)) < 0:
                    sys.exit(TOO_LARGE)
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                _fill_down(rows, sheet.merged_cell_ranges or merged.get(tab.name, []))
            yield tab.name, rows, *hidden.get(tab.name, Hidden([], []))
    except PasswordError:
        sys.exit(LOCKED)
    except CalamineError as error:
        sys.exit(TOO_LARGE if "limit exceeded" in str(error) else DAMAGED)


def _xls_text(cell: Any, datemode: int) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, datemode)
        return str(moment if cell.value % 1 else moment.date())
    return _text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)


def _xls_tabs(content: bytes, most_cells: int) -> Iterator[Tab]:
    """By another library, since the first gives neither an XLS's errors nor what it hides."""
    import xlrd

    if "EncryptedPackage".encode("utf-16-le") in content:  # an XLSX, in the old format's wrapper
        sys.exit(LOCKED)
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=sys.stderr
        )
    except Exception as error:  # it raises whatever a damaged file leads it into
        sys.exit(LOCKED if "encrypted" in str(error) else DAMAGED)
    for sheet in book.sheets():
        rows = []
        if not sheet.visibility:
            if (most_cells := most_cells - sheet.nrows * sheet.ncols) < 0:
                sys.exit(TOO_LARGE)
            for cells in sheet.get_rows():
                texts = [_xls_text(cell, book.datemode) for cell in cells]
                rows.append(texts + [""] * (sheet.ncols - len(texts)))
            for top, end, left, _right in sheet.merged_cells:
                _fill_down(rows, [((top, left), (end - 1, left))])
        columns = [index for index, x in sheet.colinfo_map.items() if x.hidden]
        yield sheet.name, rows, columns, [i for i, x in sheet.rowinfo_map.items() if x.hidden]


def main(most_cells: int, most_text: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS set no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    content = sys.stdin.buffer.read()
    tabs = (_zipped_tabs if content.startswith(b"PK") else _xls_tabs)(content, most_cells)
    del content
    written = json.dumps(list(tabs), ensure_ascii=False).replace("\\u0000", "\\u0020")
    if len(output := written.encode(errors="replace")) > most_text:
        sys.exit(TOO_LARGE)
    sys.stdout.buffer.write(output)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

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
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from defusedxml.ElementTree import ParseError, iterparse

Ranges = list[tuple[tuple[int, int], tuple[int, int]]]  # each one's first and last row and column
Merged = dict[str, Ranges]  # by tab
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
MAX_COLUMNS = 1000  # columns: more than a table may have
MAX_MEMORY = 512 * 1024 * 1024
DAMAGED, LOCKED, TOO_LARGE = 3, 4, 5  # exit codes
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


def _parts(content: bytes) -> Iterator[tuple[str, bytes]]:
    """None is unpacked past the size that it declares, which the caller has checked."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        for part in {part.filename: part for part in book.infolist()}.values():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with book.open(part) as opened:
                yield part.filename, opened.read(part.file_size + 1)


def _prepared(content: bytes, merged: Merged) -> bytes:
    """With errors as text. Fills in the merged cells of ODS, which the library does not give."""
    if not content.startswith(b"PK"):  # XLS is no zip
        return content
    out, changes = io.BytesIO(), 0
    with zipfile.ZipFile(out, "w") as new:
        for name, part in _parts(content):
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
    tab, row, column = "", 0, 0
    for event, element in iterparse(io.BytesIO(ods), ("start", "end")):
        tag, get = element.tag.removeprefix(ODS), element.get
        if event == "start" and tag == "table":
            tab, row = get(ODS + "name", ""), 0
        elif event == "end" and tag == "table-row":
            row, column = row + int(get(ODS + "number-rows-repeated", 1)), 0
            element.clear()
        elif event == "end" and tag in ("table-cell", "covered-table-cell"):
            if (down := int(get(ODS + "number-rows-spanned", 1))) > 1:
                merged.setdefault(tab, []).append(((row, column), (row + down - 1, column)))
            column += int(get(ODS + "number-columns-repeated", 1))


def _hidden_columns(content: bytes) -> dict[str, list[int]]:
    """By tab. The library reads them like any other."""
    hidden, files, tabs = defaultdict[str, list[int]](list), {}, dict[str, str]()
    for name, part in _parts(content) if content.startswith(b"PK") else ():
        if name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"):
            for _event, x in iterparse(io.BytesIO(part)):
                files[x.get("Id")] = x.get("Target", "").rpartition("/")[2]
                tabs |= {x.get(RELATION): x.get("name", "")} if x.get(RELATION) else {}
        elif name.startswith("xl/worksheets/") and b"hidden=" in part:
            for _event, x in iterparse(io.BytesIO(part), ("start",)):
                if x.tag.endswith("}sheetData"):
                    break
                if x.tag.endswith("}col") and x.get("hidden") in ("1", "true"):
                    span = range(int(x.get("min", 1)) - 1, int(x.get("max", 0)))
                    hidden[name.rpartition("/")[2]] += span[:MAX_COLUMNS]
        elif name == "content.xml" and b'visibility="collapse"' in part:
            tab, at = "", 0
            for event, x in iterparse(io.BytesIO(part), ("start", "end")):
                if event == "end":
                    x.clear()
                elif x.tag == ODS + "table":
                    tab, at = x.get(ODS + "name", ""), 0
                elif x.tag == ODS + "table-column":
                    span = range(at, at := at + int(x.get(ODS + "number-columns-repeated", 1)))
                    hidden[tab] += (
                        span[:MAX_COLUMNS] if x.get(ODS + "visibility") == "collapse" else []
                    )
    return {tab: hidden[files.get(id, "")] for id, tab in tabs.items()} or hidden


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


def main(most_cells: int, most_text: int) -> int:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):  # not every system can set a limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    tabs, merged = [], Merged()
    try:
        content = _prepared(sys.stdin.buffer.read(), merged)
        hidden = _hidden_columns(content)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, ParseError):
        return DAMAGED
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        del content  # the library has its own copy
        for tab in book.sheets_metadata:
            rows = []
            if tab.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(tab.name)
                bottom, right = sheet.end or (0, 0)
                if (most_cells := most_cells - (bottom + 1) * (right + 1)) < 0:
                    return TOO_LARGE
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                _fill_down(rows, sheet.merged_cell_ranges or merged.get(tab.name, []))
            tabs.append([tab.name, rows, hidden.get(tab.name, [])])
    except PasswordError:
        return LOCKED
    except CalamineError as error:
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    written = json.dumps(tabs, ensure_ascii=False).replace("\\u0000", "\\u0020").encode()
    if len(written) > most_text:
        return TOO_LARGE
    sys.stdout.buffer.write(written)
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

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
from contextlib import suppress

MOST_MEMORY = 512 * 1024 * 1024
DAMAGED, LOCKED, TOO_LARGE = 3, 4, 5  # exit codes
# The library reads these cells as empty, which would pass for no dots or XP, so they become text.
UNSEEN = [
    (rb'(<c [^<>]{0,200})\bt="e"', rb'\1t="str"'),  # an error in XLSX
    (rb'(?: office:string-value="")? calcext:value-type="error"', b""),  # an error in ODS
    (  # a formula that was never worked out
        rb'(<c r="\w+"(?: s="\d+")?)><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>',
        rb'\1 t="str"><v>=\2</v></c>',
    ),
]


def _errors_as_text(content: bytes) -> bytes:
    out, changes = io.BytesIO(), 0
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
            for name in dict.fromkeys(old.namelist()):
                part = old.read(name)
                if name == "content.xml" or name.startswith("xl/worksheets/"):
                    for unseen, as_text in UNSEEN:
                        part, count = re.subn(unseen, as_text, part)
                        changes += count
                new.writestr(name, part)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return content  # XLS is no zip, and the library names any other fault
    return out.getvalue() if changes else content  # packed, it leaves the library more memory


def _text(value: object) -> str:
    if isinstance(value, float):  # 3.0 was typed as 3, and 0.30000000000000004 is a sum
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return str(value)


def main(most_cells: int, most_text: int) -> int:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):  # not every system can set a limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    tabs = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_errors_as_text(sys.stdin.buffer.read())))
        for tab in book.sheets_metadata:
            rows = []
            if tab.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(tab.name)
                bottom, right = sheet.end or (0, 0)
                if (most_cells := most_cells - (bottom + 1) * (right + 1)) < 0:
                    return TOO_LARGE
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            tabs.append([tab.name, rows])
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

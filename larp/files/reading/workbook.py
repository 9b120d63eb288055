"""A program of its own: a workbook on standard input, its tabs as JSON on standard output.

The library lays a tab out whole, so a tiny file with one cell in the far corner asks for gigabytes,
and aborts the process if they are refused. Here that costs one small process, not the server.
"""

import io
import json
import sys
from contextlib import suppress

MOST_MEMORY = 512 * 1024 * 1024
DAMAGED, LOCKED, TOO_LARGE = 3, 4, 5  # exit codes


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
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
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

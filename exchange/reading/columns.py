"""Which column of a spreadsheet is which."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

from django.utils.translation import gettext as _

from exchange.reading import headings, limits
from exchange.reading.cells import amount_in, is_error, is_nothing, short, tidy
from exchange.reading.grids import TOP, Row, Tab, letter
from exchange.reading.headings import TEXTS, UNKNOWN
from exchange.reading.limits import Unreadable
from exchange.reading.values import Column, Reading
from exchange.reading.words import key
from rulebook.core.secret_text import MARKS

MAX_OFFERED = 1800  # columns of all tabs together: each is a field in the preview's form
UNSHOWN = ("storyteller_notes", "staff_text", "skip")  # meanings that no player reads
# What a hidden column may be keeping from the players.
PROSE = {"notes", "public_notes", "details", "field", "signs", "reason", "text"}
PROSE |= {"bonds", "court_status"}


@dataclass
class Table:
    tab: str  # empty where there is only one
    columns: list[Column]
    rows: Iterator[Row]
    title: list[Row]  # what stands above the header
    owner: str = ""  # of a log that has no column of names
    hidden_rows: Container[int] = ()  # by number
    secrets: dict[int, list[str]] = field(default_factory=dict)  # cells with [ST] text, by row

    def having(self, *wanted: str) -> list[Column]:
        return [column for column in self.columns if column.meaning in wanted]

    @cached_property
    def _indexes(self) -> dict[str, list[int]]:
        return {x.meaning: [y.index for y in self.having(x.meaning)] for x in self.columns}

    def cell(self, row: list[str], meaning: str) -> str:
        for index in self._indexes.get(meaning, ()):
            if row[index]:
                return row[index]
        return ""

    def name(self, row: list[str]) -> str:
        return self.owner or self.cell(row, "name")

    def place(self, number: int, column: Column | None = None) -> str:
        place = _("Row %(row)d") % {"row": number}
        if column:
            facts = {"row": place, "letter": letter(column.index), "heading": short(column.heading)}
            place = _("%(row)s, column %(letter)s (%(heading)s)") % facts
        return f"{short(self.tab)}: {place}" if self.tab else place

    def is_named(self, row: list[str]) -> bool:
        name = self.name(row)
        return bool(name.strip("-–—¬`_*= ")) and not is_error(name)

    def filled_rows(self, reading: Reading, most: int, amounts: Sequence[Column] = ()) -> list[Row]:
        """A row with no name is a blank template, and is kept only if it has `amounts`."""
        width = len(self.columns)
        has_names = bool(self.having("name"))
        headed = [x for x in self.columns if x.meaning not in TEXTS]
        found: list[Row] = []
        for number, row in self.rows:
            row += [""] * (width - len(row))
            if all(row[x.index] == x.heading for x in headed):  # the header again
                continue
            self._take_secrets(reading, number, row)
            if has_names and not self.is_named(row):
                if all(is_nothing(row[x.index].strip("0.,")) for x in amounts):
                    if is_error(self.name(row)):
                        message = _("%(place)s has no name, and is left out.")
                        reading.warn(message, place=self.place(number))
                    continue
            elif any(row[width:]):
                message = _(
                    "%(place)s has more cells than the header has columns. "
                    "Put quotation marks round any cell that holds the separator."
                )
                raise Unreadable(message, place=self.place(number))
            if number in self.hidden_rows and self._leaves_out_hidden(reading, number):
                continue
            found.append((number, row))
            limits.check_cells(len(found) * width)
            if len(found) > 2 * most:  # some may be totals or titles, but not so many
                limits.at_most(len(found), most, limits.ENTRIES if amounts else limits.CHARACTERS)
        return found

    def _leaves_out_hidden(self, reading: Reading, number: int) -> bool:
        answer = reading.ask(
            "hidden-rows",
            _("%(place)s is hidden."),
            {"skip": _("Leave hidden rows out"), "read": _("Import them like the rest")},
            place=self.place(number),
        )
        return answer == "skip"

    def _take_secrets(self, reading: Reading, number: int, row: list[str]) -> None:
        for column in self.columns if "[" in "".join(row) else ():
            text = row[column.index]
            if column.meaning not in UNSHOWN and MARKS.has(text):
                self.secrets.setdefault(number, []).append(f"{column.heading}: {tidy(text)}")
                row[column.index] = MARKS.public(text)
                reading.warn(_("Text that is marked [ST] goes in the storytellers’ notes."))


def _example(rows: list[Row], index: int) -> str:
    """A typical cell: one slip among figures must not make their column pass for text."""
    filled = [x[index] for _number, x in rows if index < len(x) and not is_nothing(x[index])]
    figures = [text for text in filled if amount_in(text) is not None]
    return next(iter(figures if 2 * len(figures) >= len(filled) else filled), "")


def _header(reading: Reading, top: list[Row]) -> tuple[int, list[str], int]:
    """Where it starts among these rows, its headings, and where it ends."""
    start = max(range(len(top)), key=lambda index: headings.likeness(reading, top[index][1]))
    for upper in (start, start - 1):
        in_range = 0 <= upper < len(top) - 1
        if in_range and (both := headings.joined(reading, top[upper][1], top[upper + 1][1])):
            return upper, both, upper + 2
    return start, top[start][1], start + 1


def table(reading: Reading, tab: str, grid: Tab) -> Table | None:
    if not (top := list(islice(grid.rows, TOP))):
        return None
    start, header, end = _header(reading, top)
    below = top[end:]
    limits.at_most(len(header), limits.MAX_COLUMNS, _("columns"))
    chosen = reading.choices.columns
    known = headings.meanings(reading.rules)
    by_heading = {key(heading): meaning for heading, meaning in chosen.items() if len(heading) > 2}
    examples = [_example(below, index) for index in range(len(header))]
    columns = []
    guesses = headings.guesses(reading, header, examples)
    for index, (heading, guessed) in enumerate(zip(header, guesses, strict=True)):
        place = f"{tab}!{letter(index)}" if tab else letter(index)
        if index in grid.hidden_columns and guessed in PROSE and not reading.own:
            guessed = UNKNOWN
            message = _("The column “%(name)s” is hidden, so it is taken for the storytellers’.")
            reading.warn(message, name=short(heading))
        set_to = chosen.get(place) or by_heading.get(key(heading))
        meaning = set_to or guessed
        if meaning not in known:
            message = _("A column cannot be taken for “%(meaning)s”.")
            raise Unreadable(message, "columns", meaning=short(meaning))
        heading = heading or _("Column %(letter)s") % {"letter": letter(index)}
        columns.append(Column(index, place, heading, meaning, short(examples[index]), bool(set_to)))
    if len(reading.columns) + len(columns) <= MAX_OFFERED:
        reading.columns += columns
    return Table(tab, columns, chain(below, grid.rows), top[:start], hidden_rows=grid.hidden_rows)


def check_choices(reading: Reading, tables: list[Table]) -> None:
    """Refuses a choice that names no column, or the guess would be used in silence."""
    places = {column.key for one in tables for column in one.columns}
    headed = {key(column.heading) for one in tables for column in one.columns}
    for name in reading.choices.columns:
        if name not in places and not (len(name) > 2 and key(name) in headed):
            raise Unreadable(_("This file has no column “%(name)s”."), "columns", name=short(name))

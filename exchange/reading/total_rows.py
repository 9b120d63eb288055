"""Rows that sum other rows. Their label suggests it, and their figures have to bear it out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from django.utils.translation import gettext as _

from characters.queries.ledger import Balance
from exchange.reading.cells import amount_in, is_nothing, short
from exchange.reading.columns import Table
from exchange.reading.figures import Figures
from exchange.reading.grids import Row
from exchange.reading.headings import TEXTS
from exchange.reading.totals import Slip
from exchange.reading.values import Column, Reading
from exchange.reading.words import key, kind_named
from rulebook.core.xp import number

LEFT = "balance|remaining|unspent|available|left"
TOTAL = r"(sub[ -]?)?totals?"
SURE = re.compile(
    rf"(.*\W)?{TOTAL}( xp)?( (earned|awarded|spent|{LEFT}|to date|so far|for .*))?|sum"
    rf"|(xp|current|closing|running|final) ({LEFT})|({LEFT}) xp"
)
LOOSE = re.compile(rf"\b({TOTAL}|sum|balance|tally|so far|to date|(carried|brought) forward)\b")
ALL_COLUMNS = -1


class Sign(Enum):
    """Why a row may be a total."""

    SURE = auto()  # “Season 1 total”
    LOOSE = auto()  # “Total war”
    FAINT = auto()  # “left”, or neither date nor reason where the other rows have them
    NAMELESS = auto()


@dataclass(frozen=True)
class Label:
    text: str
    sign: Sign
    has_owner: bool = True


@lru_cache(4096)
def _sign(text: str) -> Sign | None:
    words = " ".join(text.lower().split()).strip(" :.*=-_()")
    if SURE.fullmatch(words):
        return Sign.SURE
    if LOOSE.search(words):
        return Sign.LOOSE
    return Sign.FAINT if re.fullmatch(LEFT, words) else None


def names_a_total(name: str) -> bool:
    return _sign(name[:200]) == Sign.SURE or key(name) in LEFT.split("|")


def labels(table: Table, rows: list[Row]) -> dict[int, Label]:
    """By position, for the rows that may be no entries."""
    described = table.having("date", "reason")
    texts = table.having("date", "kind", "reason", "notes", *TEXTS)
    usually_described = any(x.example for x in described)
    found = {}
    for position, (_number, row) in enumerate(rows):
        name = table.name(row)
        if not table.owner and names_a_total(name):
            found[position] = Label(name, Sign.SURE, has_owner=False)
            continue
        named = table.is_named(row)
        for column in texts:
            if sign := _sign(row[column.index][:200]):
                dated = any(letter.isdigit() for letter in table.cell(row, "date"))
                bare = key(row[column.index]) in LEFT.split("|") and column.meaning != "notes"
                if bare and not dated:
                    sign = Sign.SURE
                elif dated and kind_named(table.cell(row, "kind")):  # as entries have
                    sign = Sign.FAINT
                if named or sign == Sign.SURE:
                    found[position] = Label(row[column.index], sign, named)
                    break
        else:
            if not named:
                found[position] = Label("", Sign.NAMELESS, has_owner=False)
            elif usually_described and not any(row[x.index] for x in described):
                found[position] = Label("", Sign.FAINT)
    return found


class Sums:
    """Of some entries: all of them, and those since the last row of totals."""

    def __init__(self) -> None:
        self.whole = defaultdict[int, Balance](Balance)  # by column
        self.section = defaultdict[int, Balance](Balance)
        self.closed = False

    def add(self, column: int, kind: str, xp: int) -> None:
        if self.closed:  # only now, since several rows of totals may follow each other
            self.section.clear()
            self.closed = False
        for index in (column, ALL_COLUMNS):
            self.whole[index].add(kind, xp)
            self.section[index].add(kind, xp)

    def may_state(self, column: int, label: str) -> set[int]:
        found = set()
        for scope in (self.whole, self.section):
            for balance in (scope[column], scope[ALL_COLUMNS]):
                found |= {balance.earned, balance.spent, -balance.spent} - {0}
                found.add(getattr(balance, _counts(label)))
                found.add(balance.unspent)
        return found


def _counts(label: str) -> str:
    if re.search(r"(?i)\bspent", label):
        return "spent"
    return "earned" if re.search("(?i)earned|awarded", label) else "unspent"


class TotalRows:
    """Goes down a log, and tells its entries from its totals."""

    def __init__(self, reading: Reading, log: Figures, amounts: list[Column]) -> None:
        self.reading = reading
        self.log = log
        self.amounts = amounts
        self.above = defaultdict[str, Sums](Sums)  # by name, and everybody's under ""
        self.in_file = defaultdict[str, Sums](Sums)

    def _count(self, sums: defaultdict[str, Sums], position: int) -> None:
        for column in self.amounts:
            for kind, xp in self.log.amounts(position, [column]):
                for name in {"", self.log.names[position]}:
                    sums[name].add(column.index, kind, xp)

    def entries(self, labelled: dict[int, Label]) -> list[int]:
        everything = range(len(self.log.rows))
        if not labelled:
            return list(everything)
        for position in everything:
            if position not in labelled:
                self._count(self.in_file, position)
        entries: list[int] = []
        for position in everything:
            if position not in labelled or self._is_entry(position, labelled[position], entries):
                entries.append(position)
                self._count(self.above, position)
        return entries

    def _stated(self, position: int) -> list[tuple[Column, int]]:
        found = ((x, self.log.values[x.index][position]) for x in self.amounts)
        return [(column, xp) for column, xp in found if xp is not None]

    def _is_entry(self, position: int, label: Label, entries: list[int]) -> bool:
        if not (stated := self._stated(position)):
            return label.has_owner  # it moves no XP, but a running total beside it is checked
        name = self.log.names[position] if label.has_owner else ""
        is_first = name not in self.above  # a total may stand on top of what it sums
        sums = self.in_file[name] if is_first else self.above[name]
        wrong = [(x, xp) for x, xp in stated if xp not in sums.may_state(x.index, label.text)]
        row = self.log.rows[position][1]
        dated = any(letter.isdigit() for letter in self.log.table.cell(row, "date"))
        if label.sign == Sign.NAMELESS and (wrong or dated or self.log.table.cell(row, "reason")):
            return self._ask_whose(position, entries)
        opens = is_first and label.has_owner and (dated or label.sign != Sign.SURE)
        if wrong and (opens or label.sign == Sign.FAINT):
            if opens and label.text:
                message = _("%(place)s is their first, so “%(word)s” is taken as an entry.")
                self.reading.warn(message, place=self.log.place(position), word=short(label.text))
            return True
        if wrong:
            is_entry = self._ask_about_mismatch(position, label, sums, *wrong[0])
        elif opens or label.sign in (Sign.LOOSE, Sign.FAINT):
            is_entry = self._ask_whether_total(position, label)
        else:
            is_entry = False
        if not is_entry:
            sums.closed = True
            self.reading.warn(_("Rows of totals check the entries, and are not XP."))
        return is_entry

    def _ask_whose(self, position: int, entries: list[int]) -> bool:
        options = {"skip": _("Leave such rows out"), "above": _("They go with the name above")}
        case = _("%(place)s has an amount, but no name.")
        if self.reading.ask("nameless", case, options, place=self.log.place(position)) == "skip":
            return False
        self.log.names[position] = self.log.names[entries[-1]] if entries else ""
        return bool(entries)

    def _ask_whether_total(self, position: int, label: Label) -> bool:
        answer = self.reading.ask(
            f"total-{key(label.text)[:30]}".rstrip("-"),
            _("%(place)s equals the sum of other rows, so it may be a total."),
            {"total": _("It is a total"), "entry": _("It is an entry, which counts")},
            place=self.log.place(position),
        )
        return answer == "entry"

    def _ask_about_mismatch(
        self, position: int, label: Label, sums: Sums, column: Column, stated: int
    ) -> bool:
        counts = "spent" if column.meaning == "spent" else _counts(label.text)
        stated = abs(stated) if counts == "spent" else stated
        reckoned = getattr(sums.whole[column.index], counts)
        options = {"entries": _("The rows are right: leave this total out")}
        kind = "sum"
        if label.has_owner:
            kind = "subtotal"
            options["entry"] = _("It is no total, but an entry, which counts")
            # Of a later one, nothing says whether it runs from the start or from the one before.
            if sums.whole[ALL_COLUMNS] == sums.section[ALL_COLUMNS]:
                kind = "mismatch"
                options["totals"] = _("The total is right: add an entry for the difference")
        answer = _ask_about_sum(
            self.reading,
            f"{kind}-{key(label.text)[:30]}",
            options,
            self.log.place(position, column),
            Slip(position, stated, reckoned),
        )
        if answer == "totals":
            self.log.correct(Slip(position, stated, reckoned), counts)
            for name in ("", self.log.names[position]):
                self.above[name].add(column.index, *self.log.corrections[position][-1])
        return answer == "entry"


def _ask_about_sum(
    reading: Reading, question: str, options: dict[str, str], place: str, slip: Slip
) -> str:
    case = _("%(place)s says %(stated)s, but the entries come to %(sum)s.")
    facts = {"place": place, "stated": number(slip.stated), "sum": number(slip.reckoned)}
    return reading.ask(question, case, options, **facts)


def total_is_right(reading: Reading, question: str, place: str, slip: Slip) -> bool:
    """For a running total that has parted from the entries."""
    options = {
        "entries": _("The entries are right"),
        "totals": _("The total is right: add an entry for the difference"),
    }
    return _ask_about_sum(reading, question, options, place, slip) == "totals"


def ask_about_grand_total(reading: Reading, place: str, stated: int, reckoned: int) -> None:
    """A total of several characters does not say whose figure is wrong."""
    options = {"entries": _("The rows are right: leave this total out")}
    _ask_about_sum(reading, "sum", options, place, Slip(0, stated, reckoned))


def without_totals(
    reading: Reading, table: Table, rows: list[Row], columns: Iterable[Column]
) -> list[Row]:
    """Of a table with one row a character. A total sums its section, or all that is above it."""
    summing = {row_number for row_number, row in rows if names_a_total(table.name(row))}
    for column in columns if summing else ():
        whole = section = 0
        for row_number, row in rows:
            xp = amount_in(row[column.index])
            if row_number not in summing:
                whole += xp or 0
                section += xp or 0
                continue
            if not is_nothing(row[column.index]) and xp not in (None, whole, section):
                ask_about_grand_total(reading, table.place(row_number, column), xp or 0, whole)
            section = 0
    if summing:
        reading.warn(_("Rows of totals check the entries, and are not XP."))
    return [row for row in rows if row[0] not in summing]

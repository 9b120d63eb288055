"""The figures in an XP log, and what they come to if certain columns hold its amounts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from characters.models import Kind
from exchange.reading import cells, totals
from exchange.reading.columns import Table
from exchange.reading.grids import Row
from exchange.reading.headings import AMOUNTS, LOG_TOTALS, RUNS, TEXTS, may_be_xp
from exchange.reading.limits import Unreadable
from exchange.reading.totals import Fit, Move
from exchange.reading.values import Column
from exchange.reading.words import KINDS, key, kind_named
from rulebook.core.words import fold
from rulebook.core.xp import BEAT

Amount = tuple[str, int]  # an entry's kind and XP
MAY_COUNT = {
    "available": ["unspent"],
    "total_earned": ["earned"],
    "total_spent": ["spent"],
    "spent": ["spent"],
}


def holds_figures(column: Column, rows: list[Row]) -> bool:
    """For a column whose heading says nothing: whether it may hold XP."""
    if column.meaning not in TEXTS or column.chosen or not may_be_xp(column.heading):
        return False
    filled = [row[column.index] for _number, row in rows if not cells.is_nothing(row[column.index])]
    figures = [xp for xp in map(cells.amount_in, filled) if xp is not None]
    return any(figures) and 2 * len(figures) >= len(filled)


def amounts_in(table: Table, column: Column, rows: Iterable[Row]) -> list[int]:
    """Refuses a cell that holds anything else."""
    found = []
    for number, row in rows:
        text = row[column.index]
        try:
            found.append(0 if cells.is_nothing(text) else cells.amount(text))
        except ValueError as error:
            raise Unreadable(f"{table.place(number, column)}: {error}") from None
    return found


class Figures:
    """Rows go by their position in `rows`."""

    def __init__(self, table: Table, rows: list[Row]) -> None:
        self.table = table
        self.rows = rows
        written = [table.name(row) for _number, row in rows]
        folded = {name: fold(cells.tidy(name)) for name in set(written)}
        self.names = [folded[name] for name in written]
        self.kinds = [kind_named(table.cell(row, "kind")) for _number, row in rows]
        headed = table.having(*AMOUNTS, *LOG_TOTALS)
        self.columns = [x for x in headed if any(row[x.index] for _number, row in rows)]
        self.unknown = [x for x in table.columns if holds_figures(x, rows)]
        self.columns += self.unknown
        self.values = {x.index: self._values(x) for x in self.columns}
        # Columns of spends in which a negative amount is a refund.
        self.refunding = {x.index for x in self.columns if self.has_both_signs(x)}
        self.corrections = defaultdict[int, list[Amount]](list)

    def _values(self, column: Column) -> list[int | None]:
        found = [cells.amount_in(row[column.index]) for _number, row in self.rows]
        return [xp and xp * BEAT // 100 for xp in found] if column.meaning == "beats" else found

    def has_both_signs(self, column: Column) -> bool:
        signs = {xp > 0 for xp in self.values[column.index] if xp}
        return column.meaning == "spent" and len(signs) > 1

    def place(self, position: int, column: Column | None = None) -> str:
        return self.table.place(self.rows[position][0], column)

    def amounts(self, position: int, columns: Iterable[Column]) -> list[Amount]:
        found: list[Amount] = []
        for column in columns:
            if xp := self.values[column.index][position]:
                said = KINDS.get(column.meaning) or self.kinds[position]
                kind, sign = said or (Kind.AWARD if xp > 0 else Kind.SPEND, 0)
                if column.index in self.refunding:
                    xp = -xp
                elif sign:
                    xp = sign * abs(xp)
                found.append((kind, xp))
        return found

    def moves(self, positions: Iterable[int], columns: Sequence[Column]) -> list[Move]:
        found = []
        for position in positions:
            amounts = [*self.amounts(position, columns), *self.corrections.get(position, ())]
            earned = sum(xp for kind, xp in amounts if kind == Kind.AWARD)
            spent = earned - sum(xp for _kind, xp in amounts)
            found.append(Move(position, self.names[position], earned, spent))
        return found

    def stated(self, column: Column, moves: list[Move]) -> totals.Steps:
        return [(move, self.values[column.index][move.position]) for move in moves]

    def fits(self, column: Column, moves: list[Move]) -> list[Fit]:
        """As a total of these moves."""
        per_row = column.meaning == "row_total"
        runs_only = column.meaning in LOG_TOTALS or RUNS.search(key(column.heading))
        return totals.best_fits(
            self.stated(column, moves),
            may_count(column),
            running=not per_row,
            per_row=per_row or not runs_only,
        )

    def correct(self, slip: totals.Slip, counts: str) -> None:
        """Adds what makes the entries come to a stated total."""
        self.corrections[slip.position].append(difference(slip.stated - slip.reckoned, counts))


def may_count(column: Column) -> list[str]:
    if column.meaning == "earned" and "earned" in key(column.heading):
        return ["earned"]
    return MAY_COUNT.get(column.meaning, ["unspent", "earned"])


def difference(xp: int, counts: str) -> Amount:
    """The entry that moves a total of this kind by so much."""
    if counts == "spent":
        return Kind.SPEND, -xp
    return (Kind.AWARD if counts == "earned" or xp > 0 else Kind.SPEND), xp

"""Which columns of an XP log hold each row's amounts, and which only keep count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.character import fold
from exchange.reading import cells, totals
from exchange.reading.columns import FIGURES, Table
from exchange.reading.grids import Row
from exchange.reading.limits import Unreadable
from exchange.reading.values import Column, Reading
from exchange.reading.words import KINDS, key, kind_named
from rulebook.core.xp import BEAT

KEEPS_COUNT = re.compile("total|running|cumulative")
MAX_FIGURES = 6  # columns that are weighed against each other


@dataclass
class Amounts:
    """One way to read a log: with its amounts in these columns."""

    log: "Figures"
    columns: list[Column]

    def lines(self, index: int) -> Iterator[tuple[str, int]]:
        """Each kind and amount in one row."""
        log = self.log
        for column in self.columns:
            if xp := log.values[column.index][index]:
                said = KINDS.get(column.meaning) or log.kinds[index]
                kind, sign = said or (Kind.AWARD if xp > 0 else Kind.SPEND, 0)
                yield kind, -xp if column.index in log.signed else sign * abs(xp) or xp

    @cached_property
    def checks(self) -> list[tuple[Column, list[totals.Running]]]:
        """Every other column of figures, as a running total."""
        log = self.log
        if not (others := [x for x in log.columns if x not in self.columns]):
            return []
        moves = []
        for index, (number, row) in enumerate(log.rows):
            lines = list(self.lines(index))
            earned = sum(xp for kind, xp in lines if kind == Kind.AWARD)
            spent = earned - sum(xp for _kind, xp in lines)
            moves.append(totals.Move(number, log.names[log.table.name(row)], earned, spent))
        return [(x, totals.running(x, log.values[x.index], moves)) for x in others]

    def misfit(self) -> tuple[int, int, int]:
        fits = [ways[0].misfit for _column, ways in self.checks]
        chosen = sum(column.chosen for column in self.columns)
        return sum(slips for slips, _n in fits), -chosen, sum(n for _slips, n in fits)


class Figures:
    def __init__(self, table: Table, rows: list[Row]) -> None:
        self.table, self.rows = table, rows
        self.names = {x: fold(cells.tidy(x)) for x in {table.name(row) for _n, row in rows}}
        self.kinds = [kind_named(table.cell(row, "kind")) for _number, row in rows]
        filled = [x for x in table.having(*FIGURES, "beats") if any(r[x.index] for _n, r in rows)]
        self.values = {x.index: self._values(x) for x in filled[:MAX_FIGURES]}
        self.columns = [x for x in filled[:MAX_FIGURES] if x.meaning != "beats"]
        self.beats = [x for x in filled[:MAX_FIGURES] if x.meaning == "beats"][:1]
        # Where XP is each row's Beats over again, they count once.
        if any(
            self.values[x.index] == self.values[y.index]
            for x, y in product(self.columns, self.beats)
        ):
            self.beats = []
        self.unread = [x for x in filled if x not in (*self.columns, *self.beats)]
        spends = [x.index for x in self.columns if x.meaning == "spent"]
        self.signed = {x for x in spends if len({xp > 0 for xp in self.values[x] if xp}) > 1}

    def _values(self, column: Column) -> list[int | None]:
        found = (cells.amount_in(row[column.index]) for _number, row in self.rows)
        return [xp and xp * BEAT // 100 for xp in found] if column.meaning == "beats" else [*found]

    def _ways(self) -> Iterator[list[Column]]:
        """The likeliest first. A heading such as “Total” holds amounts only if no other can."""

        def meant(meaning: str) -> list[Column]:
            return [x for x in self.columns if x.meaning == meaning]

        def plain(columns: list[Column]) -> list[Column]:
            return [x for x in columns if x.chosen or not KEEPS_COUNT.search(key(x.heading))]

        gains = plain(meant("xp") + meant("earned"))
        spends = plain(meant("spent")) or ([] if gains else meant("spent"))
        for gain in gains or ([] if self.beats else meant("earned")):
            # A column of signed amounts has the spends in it already.
            signs = any(self.kinds) or any((xp or 0) < 0 for xp in self.values[gain.index])
            if gain.meaning == "xp" or not spends:
                yield [gain]
            if not (gain.meaning == "xp" and signs):
                yield from ([gain, spend] for spend in spends)
        if not gains:
            yield spends[:1]

    def amounts(self, reading: Reading) -> Amounts:
        """The way to read it that the other columns bear out best."""
        ways = [Amounts(self, [*columns, *self.beats]) for columns in self._ways()]
        best = min(ways, key=Amounts.misfit)
        for column in best.columns:
            self._check_cells(column)
            name = cells.short(column.heading)
            if column.index in self.signed:
                message = _(
                    "“%(name)s” has amounts of both signs. The negative ones are taken as refunds."
                )
                reading.warn(message, name=name)
            if KEEPS_COUNT.search(key(column.heading)) and not column.chosen:
                message = _(
                    "“%(name)s” is taken as each row’s own amount, and not as a running total."
                )
                reading.warn(message, name=name)
        if self.beats:
            reading.warn(_("Each Beat is taken as a fifth of an XP."))
        for column, fits in best.checks:
            totals.report(reading, self.table, column, fits[0])
        for column in self.unread:
            reading.warn(_("The column “%(name)s” is left out."), name=cells.short(column.heading))
        said = zip(self.rows, self.kinds, strict=True)
        debits = {number for (number, _row), kind in said if kind and kind[1] < 0}
        totals.check_sums(reading, self.table, self.rows, best.columns, debits)
        return best

    def _check_cells(self, column: Column) -> None:
        for (number, row), xp in zip(self.rows, self.values[column.index], strict=True):
            try:
                if xp is None and not cells.is_nothing(row[column.index]):
                    cells.amount(row[column.index])
            except ValueError as error:
                raise Unreadable(f"{self.table.place(number, column)}: {error}") from None

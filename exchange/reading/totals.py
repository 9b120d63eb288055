"""Checking a spreadsheet against the totals that it carries: rows of sums, and running totals."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from heapq import merge

from django.utils.translation import gettext as _

from characters.models import Kind
from characters.queries.ledger import Balance
from exchange.reading.cells import amount_in, short
from exchange.reading.columns import Table
from exchange.reading.grids import Row
from exchange.reading.values import Column, Reading
from rulebook.core.xp import number

# What a row adds to a running total of each kind, from what it earns and what it spends.
COUNTS = {"unspent": (1, -1), "earned": (1, 0), "spent": (0, 1)}
MAY_COUNT = {"available": ["unspent"], "spent": ["spent"]}  # any other heading may count either


def check_sums(
    reading: Reading,
    table: Table,
    rows: list[Row],
    columns: list[Column],
    debits: Container[int] = (),
) -> None:
    """A row of totals may sum all that is above it, its own section, or its character's rows.

    Of those, it may give what was earned, spent or left. `debits` are negative, whatever is typed.
    """
    summing = {row_number for row_number, _row in table.totals}
    for column in columns if summing else ():
        whole, section, by_name = Balance(), Balance(), defaultdict[str, Balance](Balance)
        for row_number, row in merge(rows, table.totals):
            xp, name = amount_in(row[column.index]), table.name(row)
            if row_number not in summing:
                xp = -abs(xp or 0) if row_number in debits else xp or 0
                for one in (whole, section, by_name[name]):
                    one.add(Kind.AWARD if xp > 0 else Kind.SPEND, xp)
                continue
            own = by_name.get(name, whole)
            sums = {
                y for x in (whole, section, own) for y in (x.unspent, x.earned, x.spent, -x.spent)
            }
            if xp is not None and xp not in (sums - {0} or {0}) | {own.unspent}:
                message = _("%(place)s says %(stated)s, but the rows above it come to %(sum)s.")
                facts = {"stated": number(xp), "sum": number(own.unspent)}
                reading.warn(message, place=table.place(row_number, column), **facts)
            section = Balance()
    if summing:
        message = _("%(place)s holds totals, and is left out. Such rows: %(count)d.")
        reading.warn(message, place=table.place(min(summing)), count=len(summing))


@dataclass(frozen=True)
class Move:
    """One row of a log."""

    row: int
    name: str
    earned: int
    spent: int


@dataclass(frozen=True)
class Running:
    """How well a column follows the running sum of a log's rows."""

    slips: list[tuple[int, int, int]]  # row, what it says, and what the rows come to
    openings: int  # characters for whom it does not start from nothing
    ends: dict[str, int]  # by name
    counts: str

    @property
    def misfit(self) -> tuple[int, int]:
        return len(self.slips), self.openings


def _follow(steps: Iterable[tuple[Move, int | None]], counts: str) -> Running:
    (earns, spends), slips, openings = COUNTS[counts], [], 0
    sums, known = defaultdict[str, int](int), set[str]()
    for move, stated in steps:
        sums[move.name] += earns * move.earned + spends * move.spent
        if stated is None:
            continue
        stated = abs(stated) if counts == "spent" else stated
        if stated != sums[move.name] and move.name in known:
            slips.append((move.row, stated, sums[move.name]))
        elif stated != sums[move.name]:
            openings += 1
        known.add(move.name)
        sums[move.name] = stated  # so that one slip is not found again in every later row
    return Running(slips, openings, {name: sums[name] for name in known}, counts)


def running(column: Column, stated: list[int | None], moves: list[Move]) -> list[Running]:
    """The ways to read it that fit best. A log may run oldest or newest first."""
    steps = list(zip(moves, stated, strict=True))
    kinds = MAY_COUNT.get(column.meaning, ["unspent", "earned"])
    ways = [_follow(order, counts) for order in (steps, steps[::-1]) for counts in kinds]
    best = min(way.misfit for way in ways)
    return [way for way in ways if way.misfit == best]


def report(reading: Reading, table: Table, column: Column, way: Running) -> None:
    message = _(
        "The column “%(name)s” is taken as a running total. It checks the log, and is not XP."
    )
    reading.warn(message, name=short(column.heading))
    if way.slips:
        row, stated, ours = way.slips[0]
        message = _(
            "%(place)s says %(stated)s, but the entries come to %(sum)s. "
            "The entries are taken. Such rows: %(count)d."
        )
        facts = {"stated": number(stated), "sum": number(ours), "count": len(way.slips)}
        reading.warn(message, place=table.place(row, column), **facts)

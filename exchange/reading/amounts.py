"""Which columns of an XP log hold each row's amounts, and which only keep count.

A column that the user has set is what it is set to. Of the others, one is a total if the figures
prove it, and the user is asked about any that could well be either.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice, pairwise

from django.utils.translation import gettext as _

from exchange.reading.cells import short
from exchange.reading.figures import Figures
from exchange.reading.headings import KEEPS_COUNT, LOG_TOTALS, is_generic, says_xp
from exchange.reading.totals import Fit, as_running_total
from exchange.reading.values import Column, Reading
from exchange.reading.words import key

MAX_WEIGHED = 5  # columns, of which every combination is tried
MAX_SAMPLE = 300  # rows that they are tried on
CONVINCING = 3  # steps of a running total, which are then no coincidence


@dataclass
class Way:
    """One way to read a log."""

    amounts: list[Column]
    proved: list[Column]  # to be totals of those amounts
    slips: int  # in the columns whose headings say that they are totals


def _says_total(column: Column) -> bool:
    if column.meaning in LOG_TOTALS:
        return True
    return not column.chosen and bool(KEEPS_COUNT.search(key(column.heading)))


def _spends(column: Column) -> bool:
    return column.meaning == "spent"


class ColumnRoles:
    def __init__(self, reading: Reading, log: Figures, entries: list[int]) -> None:
        self.reading = reading
        self.log = log
        self.by_name = defaultdict[str, list[int]](list)
        for position in entries:
            self.by_name[log.names[position]].append(position)
        self.sample = sorted(islice(chain(*self.by_name.values()), MAX_SAMPLE))
        self.columns = [x for x in log.columns if not self._repeats_xp(x)]

    def _repeats_xp(self, column: Column) -> bool:
        """Where XP is each row's Beats over again, they count once."""
        values = self.log.values
        others = (values[x.index] for x in self.log.columns if x.meaning != "beats")
        return column.meaning == "beats" and not column.chosen and values[column.index] in others

    def _is_generic(self, column: Column) -> bool:
        """Such as “XP” or “Earned”, which may be a total. “Bonus XP” never is."""
        return column.meaning != "beats" and is_generic(column.heading)

    def _is_open(self, column: Column) -> bool:
        if column.chosen or column.meaning in LOG_TOTALS:
            return False
        return column in self.log.unknown or _says_total(column) or self._is_generic(column)

    def _proves(self, fit: Fit, column: Column, amounts: list[Column]) -> bool:
        if fit.slips:
            return False
        if fit.confirmed >= CONVINCING:
            return True
        if _says_total(column):
            return bool(fit.confirmed or not fit.openings)
        if fit.openings or fit.gaps or column in self.log.unknown:
            return False
        # XP may well equal a lone bonus by chance.
        gains = [x for x in amounts if not _spends(x)]
        return _spends(column) or len(gains) > 1 or any(map(self._is_generic, gains))

    def _way(self, amounts: list[Column]) -> Way | None:
        """None if it would leave out a column that looks like amounts."""
        way = Way(amounts, [], 0)
        others = [x for x in self.columns if x not in amounts][: 2 * MAX_WEIGHED]
        moves = self.log.moves(self.sample, amounts) if others else []
        for column in others:
            fit = self.log.fits(column, moves)[0]
            if self._proves(fit, column, amounts):
                way.proved.append(column)
            elif _says_total(column):
                way.slips += len(fit.slips)
            elif column not in self.log.unknown:
                return None
        return way

    def _ways(self) -> Iterator[Way]:
        weighed = [x for x in self.columns if self._is_open(x)][:MAX_WEIGHED]
        rest = [x for x in self.columns if x not in weighed and x not in self.log.unknown]
        certain = [x for x in rest if not _says_total(x)]
        for count in range(len(weighed) + 1):
            for some in combinations(weighed, count):
                amounts = sorted([*certain, *some], key=lambda column: column.index)
                if amounts and (way := self._way(amounts)):
                    yield way

    def _unlikeliness(self, way: Way) -> tuple[int, int, int]:
        return sum(map(_says_total, way.amounts)), -len(way.proved), way.slips

    def settle(self) -> tuple[list[Column], list[Column]]:
        """The columns of amounts, and those of totals."""
        ways = list(self._ways())
        best = min(ways, key=self._unlikeliness, default=Way([], [], 0))
        contested = self._contested(best, ways)
        amounts: list[Column] = []
        totals: list[Column] = []
        for column in self.columns:
            if column in contested:
                (totals if self._ask_whether_total(column) else amounts).append(column)
            elif column in best.proved:
                totals.append(column)
            elif column in self.log.unknown:
                if self._unknown_holds_amounts(column, best, ways):
                    amounts.append(column)
            elif column not in best.amounts or self._is_total_after_all(column, best):
                totals.append(column)
            else:
                amounts.append(column)
        return amounts, totals

    def _contested(self, best: Way, ways: list[Way]) -> list[Column]:
        """Those that another way, as well proved, reads otherwise and with another result."""
        equals = [
            x for x in ways if x is not best and self._unlikeliness(x) == self._unlikeliness(best)
        ]
        moves = self.log.moves(self.sample, best.amounts) if equals else []
        rivals = [x for x in equals if self.log.moves(self.sample, x.amounts) != moves]
        return [
            column
            for column in self.columns
            if column not in self.log.unknown
            and any((column in x.amounts) != (column in best.amounts) for x in rivals)
        ]

    def _unknown_holds_amounts(self, column: Column, best: Way, ways: list[Way]) -> bool:
        counted = column in best.amounts
        rivals = [len(x.proved) for x in ways if (column in x.amounts) != counted]
        if rivals and max(rivals) < len(best.proved) and says_xp(self.columns):
            answer = "earned" if counted else "other"
        else:
            answer = ask_about_figures(self.reading, column)
        if answer != "other":
            column.meaning = answer
        return answer != "other"

    def _is_total_after_all(self, column: Column, best: Way) -> bool:
        doubtful = self._is_open(column) and self._may_be_total(column, best)
        return doubtful and self._ask_whether_total(column)

    def _ask_whether_total(self, column: Column) -> bool:
        answer = self.reading.ask(
            f"column-{column.key}",
            _("The column “%(name)s” may hold each row’s own amount, or a total so far."),
            {"total": _("It is a total"), "amounts": _("Each row’s own amount, which counts")},
            name=short(column.heading),
        )
        return answer == "total"

    def _may_be_total(self, column: Column, best: Way) -> bool:
        if _says_total(column):
            return True
        alike = [x for x in best.amounts if _spends(x) == _spends(column)]
        if len(alike) == 1:
            return not best.proved and (self._only_rises(column) or self._falls_with(column, best))
        generic = [x for x in alike if self._is_generic(x)]
        if len(generic) > 1 and not any(x.chosen for x in generic):
            return column is max(generic, key=self._vagueness)
        moves = self.log.moves(self.sample, [x for x in best.amounts if x is not column])
        fit = self.log.fits(column, moves)[0]
        if not fit.runs:  # it equals the other amounts in some rows, or in most
            return 2 * len(fit.slips) < len(moves) or len(alike) > 2
        return not (fit.is_refuted or best.proved)

    def _falls_with(self, column: Column, best: Way) -> bool:
        """Whether it is filled in beside a spend, and has gone down by just that much."""
        spends = [x for x in best.amounts if x is not column]
        if _spends(column) or not spends:
            return False
        fit = as_running_total(
            self.log.stated(column, self.log.moves(self.sample, spends)), "unspent"
        )
        return bool(fit.confirmed and not fit.gaps)

    def _vagueness(self, column: Column) -> tuple[bool, int]:
        return key(column.heading) == "xp", sum(abs(x or 0) for x in self.log.values[column.index])

    def _only_rises(self, column: Column) -> bool:
        values = self.log.values[column.index]
        changes = []
        for positions in self.by_name.values():
            hers = [values[position] or 0 for position in positions]
            if min(hers) < 0:
                return False
            changes += [later - earlier for earlier, later in pairwise(hers)]
        moving = [change for change in changes if change]
        if len(moving) < 2 or 2 * len(moving) < len(changes):
            return False
        # A log that is newest first has a total that only falls.
        return min(moving) > 0 or (max(moving) < 0 and len(moving) >= CONVINCING)


def ask_about_figures(reading: Reading, column: Column) -> str:
    """Gives the column's meaning, or `other`."""
    return reading.ask(
        f"column-{column.key}",
        _("The column “%(name)s” holds numbers, which may be XP."),
        {"other": _("It is not XP"), "earned": _("XP earned"), "spent": _("XP spent")},
        name=short(column.heading),
    )

"""How well a column of a log follows its entries: as a running total, or as each row's sum."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

# What a row adds to a total of each kind, from what it earns and what it spends.
COUNTS = {"unspent": (1, -1), "earned": (1, 0), "spent": (0, 1)}


class Move(NamedTuple):
    """One row of a log."""

    position: int  # among the log's rows
    name: str
    earned: int
    spent: int

    def counted_as(self, counts: str) -> int:
        earns, spends = COUNTS[counts]
        return earns * self.earned + spends * self.spent


class Slip(NamedTuple):
    position: int
    stated: int
    reckoned: int


Steps = Iterable[tuple[Move, int | None]]  # each row, and the total that it states


@dataclass
class Fit:
    counts: str
    runs: bool  # or else it sums only its own row
    slips: list[Slip] = field(default_factory=list)
    openings: list[Slip] = field(default_factory=list)  # first rows that do not start from nothing
    ends: dict[str, int] = field(default_factory=dict)  # by name
    steps: int = 0  # from one of a character's rows to her next
    confirmed: int = 0  # steps that moved XP, and moved the total by just as much
    gaps: int = 0  # rows that state nothing
    strays: int = 0  # steps at which the total did not even go the right way

    @property
    def misfit(self) -> tuple[int, int]:
        return len(self.slips), len(self.openings)

    @property
    def is_refuted(self) -> bool:
        """It is no total, not even one with mistakes in it."""
        return 2 * self.strays > self.steps and self.confirmed < len(self.slips)


def as_running_total(steps: Steps, counts: str) -> Fit:
    fit = Fit(counts, runs=True)
    sums = defaultdict[str, int](int)
    last_stated: dict[str, int] = {}
    for move, stated in steps:
        sums[move.name] += move.counted_as(counts)
        if stated is None:
            fit.gaps += 1
            continue
        stated = abs(stated) if counts == "spent" else stated
        reckoned = sums[move.name]
        if move.name in last_stated:
            fit.steps += 1
            moved = reckoned - last_stated[move.name]
            if stated != reckoned:
                fit.slips.append(Slip(move.position, stated, reckoned))
                if moved * (stated - last_stated[move.name]) <= 0:
                    fit.strays += 1
            elif moved:
                fit.confirmed += 1
        elif stated != reckoned:
            fit.openings.append(Slip(move.position, stated, reckoned))
        # So that one slip is not found again in every later row.
        sums[move.name] = last_stated[move.name] = stated
    fit.ends = {name: sums[name] for name in last_stated}
    return fit


def as_row_total(steps: Steps, counts: str) -> Fit:
    fit = Fit(counts, runs=False)
    for move, stated in steps:
        stated = abs(stated or 0) if counts == "spent" else stated or 0
        if stated != move.counted_as(counts):
            fit.slips.append(Slip(move.position, stated, move.counted_as(counts)))
    return fit


def best_fits(steps: Steps, kinds: Iterable[str], running: bool, per_row: bool) -> list[Fit]:
    """All that fit equally well. A log may run oldest or newest first."""
    steps = list(steps)
    fits = [as_row_total(steps, counts) for counts in kinds if per_row]
    for order in (steps, steps[::-1]) if running else ():
        fits += [as_running_total(order, counts) for counts in kinds]
    best = min(fit.misfit for fit in fits)
    return [fit for fit in fits if fit.misfit == best]

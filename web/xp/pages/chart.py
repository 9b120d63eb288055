"""Earned against spent, as the points of two stepped lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

WIDTH = 600
HEIGHT = 160
Totals = tuple[datetime, int, int]  # when, earned so far, spent so far


@dataclass(frozen=True)
class Chart:
    earned: str
    spent: str
    top: int
    first: datetime
    last: datetime


def chart(totals: Sequence[Totals]) -> Chart | None:
    if len(totals) < 2:
        return None
    first = totals[0][0]
    last = totals[-1][0]
    span = (last - first).total_seconds() or 1
    top = max(max(earned, spent) for _when, earned, spent in totals) or 1

    def steps(amounts: list[int]) -> str:
        path = f"M0 {HEIGHT}"
        for (when, *_totals), amount in zip(totals, amounts, strict=True):
            x = (when - first).total_seconds() / span * WIDTH * 0.96
            path += f"H{x:.0f}V{HEIGHT - max(amount, 0) / top * (HEIGHT - 4):.0f}"
        return f"{path}H{WIDTH}"

    return Chart(steps([x[1] for x in totals]), steps([x[2] for x in totals]), top, first, last)

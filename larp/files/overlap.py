"""How a file's XP entries overlap those that a character already has."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _

from larp.files.history import reason_for
from larp.files.reading.values import Line, Reading

SAME, NEW = "same", "new"


class Mark(NamedTuple):
    xp: int
    reason: str
    day: date | None


@dataclass
class Overlap:
    fresh: list[Line] = field(default_factory=list)  # nothing here is like them
    repeated: int = 0  # here already, to the day
    undated: list[Line] = field(default_factory=list)  # like one that is here, or that very one
    changed: list[Line] = field(default_factory=list)  # here, and in the file with another amount
    missing: list[Line] = field(default_factory=list)  # imported, and the file should have them

    @property
    def taken_back(self) -> list[Line]:
        text = _("Not in the mended file: %(reason)s")
        return [
            replace(x, xp=-x.xp, reason=text % {"reason": x.reason}, reverses=x.imported)
            for x in self.missing
        ]


def _mark(reading: Reading, line: Line) -> Mark:
    day = line.at.astimezone(reading.zone).date() if line.at else None
    return Mark(line.xp, " ".join(reason_for(line).casefold().split()), day)


def days_spanned(reading: Reading, lines: list[Line]) -> tuple[date, date]:
    moments = [line.at for line in lines if line.at]
    if not moments:
        return date.max, date.min
    return min(moments).astimezone(reading.zone).date(), max(moments).astimezone(
        reading.zone
    ).date()


def compare(
    reading: Reading, lines: list[Line], old: list[Line], span: tuple[date, date]
) -> Overlap:
    """Counted, so that two equal awards on one night stay two, and a second import adds none."""
    if not old:
        return Overlap([*lines])
    found, marks = Overlap(), [_mark(reading, line) for line in old]
    there, matched = defaultdict[Mark, list[int]](list), dict[int, int]()
    for index, mark in enumerate(marks):
        there[mark].append(index)
        there[mark._replace(day=None)].append(index)
    for place, line in sorted(enumerate(lines), key=lambda pair: not pair[1].at):
        like = there[_mark(reading, line)]
        while like and like[-1] in matched:
            like.pop()
        if like:
            matched[like.pop()] = place
    places = set(matched.values())
    found.fresh = [line for place, line in enumerate(lines) if place not in places]
    found.undated = [lines[place] for place in sorted(places) if not lines[place].at]
    found.repeated = len(places) - len(found.undated)

    fresh = [_mark(reading, line) for line in found.fresh]
    other_amount, other_day = {(x.reason, x.day) for x in fresh}, {(x.xp, x.reason) for x in fresh}
    for index, (line, (xp, reason, day)) in enumerate(zip(old, marks, strict=True)):
        if index in matched or line.forward:
            continue
        if changed := bool({(reason, day), (reason, None)} & other_amount):
            found.changed.append(line)
        moved = found.repeated and (xp, reason) in other_day
        if line.imported and (changed or moved or (day and span[0] <= day <= span[1])):
            found.missing.append(line)
    return found

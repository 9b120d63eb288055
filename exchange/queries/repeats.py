"""Rows of a log that may be entries which are here already, in other words or with other amounts.

Once the books are open no import takes an entry back, so a mended amount becomes a correction.
"""

from collections import defaultdict
from collections.abc import Callable

from django.utils.translation import gettext as _

from exchange.queries.history import described
from exchange.queries.overlap import NEW, SAME, Mark, Overlap, mark
from exchange.reading.values import Line, Reading

Likeness = Callable[[Mark], object]


def _correction(line: Line, xp: int) -> Line:
    reason = _("Corrected in the log: %(reason)s") % {"reason": line.reason}
    return Line(line.kind, xp - line.xp, reason, line.at, corrects=line.id)


def _pairs(
    reading: Reading, old: list[Line], new: list[Line], likeness: Likeness
) -> list[tuple[Line, Line]]:
    """Takes each pair out of both lists."""
    waiting = defaultdict[object, list[Line]](list)
    for line in old:
        waiting[line.kind, likeness(mark(reading, line))].append(line)
    pairs = []
    unpaired = []
    for line in new:
        if line.at and (like := waiting[line.kind, likeness(mark(reading, line))]):
            pairs.append((like.pop(), line))
        else:
            unpaired.append(line)
    old[:] = [line for lines in waiting.values() for line in lines]
    new[:] = unpaired
    return pairs


def settle(reading: Reading, name: str, found: Overlap, fixed: list[Line]) -> list[Line]:
    """The lines to add. `fixed` are those that the log lacks, and that cannot be taken back."""
    taken_back = set(found.missing)
    old = [line for line in found.others if line not in taken_back]
    if not old or reading.choices.overlap == NEW:
        return found.added
    new = list(found.added)
    pairs = _pairs(reading, old, new, lambda x: (x.day, x.reason))
    pairs += _pairs(reading, old, new, lambda x: (x.day, x.xp))
    lacking = set(fixed)
    old = [line for line in old if line in lacking]
    pairs += _pairs(reading, old, new, lambda x: (x.reason, x.xp))
    for here, given in pairs:
        if not _is_the_same(reading, name, here, given):
            new.append(given)
        elif here.xp != given.xp:
            new.append(_correction(here, given.xp))
    for line in old:
        answer = reading.ask(
            "missing",
            _("%(name)s has %(entry)s from this log, which no longer has it."),
            {"keep": _("It still counts"), "cancel": _("Cancel it with a correction")},
            name=name,
            entry=described(line),
        )
        if answer == "cancel":
            new.append(_correction(line, 0))
    return new


def _is_the_same(reading: Reading, name: str, here: Line, given: Line) -> bool:
    if reading.choices.overlap == SAME:
        return True
    day = mark(reading, here).day
    answer = reading.ask(
        f"repeat-{day}",
        _("%(name)s has %(here)s on %(day)s already, and the log has %(given)s."),
        {SAME: _("The same entry: it counts once, at the log’s amount"), NEW: _("Both count")},
        name=name,
        here=described(here),
        given=described(given),
        day=day,
    )
    return answer == SAME

"""How a file's XP entries overlap those that characters already have."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _

from exchange.queries.history import reason_for
from exchange.reading.values import Line, Reading

SAME = "same"
NEW = "new"


class Mark(NamedTuple):
    xp: int
    reason: str
    day: date | None


@dataclass
class Overlap:
    """For one character."""

    added: list[Line] = field(default_factory=list)  # nothing here is like them
    undated: list[Line] = field(default_factory=list)  # like one that is here, or that very one
    matched: list[Line] = field(default_factory=list)  # here, and in the file
    changed: list[Line] = field(default_factory=list)  # here, and in the file with another amount
    others: list[Line] = field(default_factory=list)  # here from anywhere, and not in the file
    unmatched: list[Line] = field(default_factory=list)  # imported, and not in the file
    missing: list[Line] = field(default_factory=list)  # of those, what the file should have

    @property
    def taken_back(self) -> list[Line]:
        text = _("Not in the mended file: %(reason)s")
        return [
            x._replace(xp=-x.xp, reason=text % {"reason": x.reason}, reverses=x.entry_id)
            for x in self.missing
        ]


def mark(reading: Reading, line: Line) -> Mark:
    day = line.at.astimezone(reading.zone).date() if line.at else None
    return Mark(line.xp, " ".join(reason_for(line).casefold().split()), day)


def with_source(lines: list[Line], source: str) -> list[Line]:
    return [line._replace(source=source) for line in lines]


def new_source(lines: list[Line]) -> str:
    rows = repr([(line.xp, line.reason, line.at) for line in lines])
    return hashlib.blake2s(rows.encode(), digest_size=6).hexdigest()


def compare(reading: Reading, lines: list[Line], old: list[Line]) -> Overlap:
    """Counted, so that two equal awards on one night stay two, and a second import adds none."""
    if not old:
        return Overlap([*lines])
    found = Overlap()
    marks = [mark(reading, line) for line in old]
    there = defaultdict[Mark, list[int]](list)
    matched = dict[int, int]()
    for index, one in enumerate(marks):
        there[one].append(index)
        there[one._replace(day=None)].append(index)
    for place, line in sorted(enumerate(lines), key=lambda pair: not pair[1].at):
        like = there[mark(reading, line)]
        while like and like[-1] in matched:
            like.pop()
        if like:
            matched[like.pop()] = place
    places = set(matched.values())
    found.added = [line for place, line in enumerate(lines) if place not in places]
    found.undated = [lines[place] for place in sorted(places) if not lines[place].at]

    other_amount = {mark(reading, line)[1:] for line in found.added}
    for index, (line, (_xp, reason, day)) in enumerate(zip(old, marks, strict=True)):
        if index in matched:
            found.matched.append(line)
        elif line.xp and not line.forward:
            if line.id:
                found.others.append(line)
            if {(reason, day), (reason, None)} & other_amount:
                found.changed.append(line)
            if line.entry_id:
                found.unmatched.append(line)
    return found


def find_missing(reading: Reading, lines: list[Line], found: list[Overlap]) -> str | None:
    """Fills in `missing`. Gives the source of the earlier log that the file is most like, if any.

    A file may begin later than that log did, so what came before stays, unless the user says that
    it is the same log. The first release kept no source: its rows may be any log's.
    """
    alike = Counter(x.source for one in found for x in one.matched + one.changed if x.entry_id)
    if not alike:
        return None
    ((source, _count),) = alike.most_common(1)
    days = [day for line in lines if (day := mark(reading, line).day)]
    first = min(days, default=date.max)
    last = max(days, default=date.min)
    if source:
        first = date.min if reading.choices.overlap == SAME else first
        last = date.max
    for one in found:
        added = {mark(reading, line)[:2] for line in one.added}
        changed = set(one.changed)
        for line in one.unmatched:
            xp, reason, day = mark(reading, line)
            mended = line in changed or (xp, reason) in added
            if line.source == source and (mended or (day and first <= day <= last)):
                one.missing.append(line)
    return source

"""Fitting the XP in a file to the XP that a character already has."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.utils.translation import gettext as _

from characters.ledger import Balance
from characters.models import Character, Entry, Kind
from larp.files.reading.values import Arrival, Line, Reading, brought_forward
from rulebook.xp import number

AT_ONCE = 500  # characters


def total(lines: Iterable[Line]) -> Balance:
    found = Balance()
    for line in lines:
        found.add(line.kind, line.xp)
    return found


def recorded(characters: list[Character]) -> dict[UUID, list[Line]]:
    found = defaultdict(list)
    for start in range(0, len(characters), AT_ONCE):
        entries = Entry.objects.ledger().filter(character__in=characters[start : start + AT_ONCE])
        fields = ("character", "kind", "xp", "reason", "effective_at", "facts__forward")
        for character_id, kind, xp, reason, at, forward in entries.values_list(*fields).iterator():
            found[character_id].append(Line(kind, xp, reason, at, bool(forward)))
    return found


def reason_for(line: Line) -> str:
    return line.reason or _("No reason was recorded")


def unrecorded(reading: Reading, lines: list[Line], old: list[Line]) -> list[Line]:
    """Counted, so that two equal awards on one night stay two, and a second import adds none."""

    def mark(line: Line, dated: bool) -> object:
        day = line.at.astimezone(reading.zone).date() if dated and line.at else None
        return line.xp, " ".join(reason_for(line).casefold().split()), day

    there = Counter(mark(line, dated) for line in old for dated in (True, False))
    fresh = []
    for line in lines:
        there[own := mark(line, True)] -= 1
        if there[own] < 0:
            fresh.append(line)
    return fresh


def to_reach(reading: Reading, arrival: Arrival, lines: list[Line]) -> list[Line]:
    """What must be brought forward for these lines to end at the totals that the file states."""
    if arrival.earned is None or arrival.available is None:
        return []
    so_far = total(lines)
    missing = brought_forward(arrival.earned - so_far.earned, arrival.available - so_far.unspent)
    if missing and not all(line.forward for line in lines):
        message = _(
            "The entries come to %(earned)s XP earned and %(left)s unspent, but the totals are "
            "%(stated)s and %(stated_left)s. The difference is brought forward."
        )
        figures = (so_far.earned, so_far.unspent, arrival.earned, arrival.available)
        names = ("earned", "left", "stated", "stated_left")
        reading.warn(message, arrival.name, **dict(zip(names, map(number, figures), strict=True)))
    return missing


def itemised(reading: Reading, name: str, log: list[Line], old: list[Line]) -> list[Line]:
    """What takes a log's XP out of the totals brought forward, so that it counts only once."""
    moved, forward = total(log), total(line for line in old if line.forward)
    if moved.earned > forward.earned or moved.spent > forward.spent:
        message = _(
            "The log has %(earned)s XP earned and %(spent)s spent, but only %(had)s and "
            "%(had_spent)s were brought forward. The totals stand."
        )
        figures = (moved.earned, moved.spent, forward.earned, forward.spent)
        names = ("earned", "spent", "had", "had_spent")
        reading.warn(message, name, **dict(zip(names, map(number, figures), strict=True)))
    at = max((line.at for line in old if line.forward and line.at), default=None)
    lines = [
        Line(Kind.SPEND, moved.spent, _("Brought forward: less what the log spent"), at, True),
        Line(Kind.AWARD, -moved.earned, _("Brought forward: less what the log earned"), at, True),
    ]
    return [line for line in lines if line.xp]


def in_order(lines: list[Line]) -> list[Line]:
    """For a new character: what is brought forward comes just before the first dated entry."""
    first = min((line.at for line in lines if line.at), default=None)
    start = first and first - timedelta(seconds=1)
    forward = [replace(line, at=start) for line in lines if line.forward]
    return forward + [line for line in lines if not line.forward]

"""Fitting the XP in a file to the XP that a character already has."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Kind
from characters.queries.ledger import Balance
from exchange.reading.values import CharacterLog, ImportedCharacter, Line, Reading, brought_forward
from rulebook.core.xp import number

BATCH_SIZE = 500  # characters


def total(lines: Iterable[Line]) -> Balance:
    found = Balance()
    for line in lines:
        found.add(line.kind, line.xp)
    return found


def recorded(characters: list[Character]) -> dict[UUID, list[Line]]:
    """Each character's XP entries, without those that a mended file has taken back."""
    found = defaultdict(list)
    entries = Entry.objects.filter(~Q(xp=0) | Q(facts__has_key="forward"))
    fields = ("pk", "character", "kind", "xp", "reason", "effective_at", "facts", "reverses")
    for start in range(0, len(characters), BATCH_SIZE):
        some = entries.filter(character__in=characters[start : start + BATCH_SIZE])
        pairs = some.exclude(reverses=None).values_list("reverses", "facts", "reverses__facts")
        reversals = {pk: facts for pk, facts, _first in pairs}
        undone = {pk: first for pk, _facts, first in pairs}
        for pk, owner, kind, xp, reason, at, facts, reverses in some.values_list(
            *fields
        ).iterator():
            if "mended" in reversals.get(reverses or pk, ()):
                continue
            forward = "forward" in facts
            stands = "opening" in facts and not (forward or reverses or pk in reversals)
            local = "opening" not in facts and "opening" not in undone.get(reverses, ())
            line = Line(kind, xp, reason, at, forward, pk if stands else None)
            found[owner].append(line._replace(source=facts.get("source", ""), local=local))
    return found


def reason_for(line: Line) -> str:
    return line.reason or _("No reason was recorded")


def to_reach(reading: Reading, incoming: ImportedCharacter, lines: list[Line]) -> list[Line]:
    """What must be brought forward for these lines to end at the totals that the file states."""
    if incoming.earned is None or incoming.available is None:
        return []
    if here := total(line for line in lines if line.local).unspent:
        message = _("%(xp)s XP was entered here since the import, and comes on top of the file’s.")
        reading.warn(message, incoming.name, xp=number(here))
    lines = [line for line in lines if not line.local]
    so_far = total(lines)
    missing = brought_forward(incoming.earned - so_far.earned, incoming.available - so_far.unspent)
    if not (lines or missing):  # a total of nothing is still a total, for a later log to explain
        return [Line(Kind.AWARD, 0, _("Brought forward: XP earned"), forward=True)]
    if missing and not all(line.forward for line in lines):
        message = _(
            "The entries come to %(earned)s XP earned and %(left)s unspent, but the totals are "
            "%(stated)s and %(stated_left)s. The difference is brought forward."
        )
        figures = (so_far.earned, so_far.unspent, incoming.earned, incoming.available)
        names = ("earned", "left", "stated", "stated_left")
        reading.warn(message, incoming.name, **dict(zip(names, map(number, figures), strict=True)))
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


def check_totals(reading: Reading, own_log: CharacterLog, balance: Balance) -> None:
    for stated in own_log.totals:
        if all(getattr(balance, counts) != stated.xp for counts in stated.of):
            message = _(
                "The log’s “%(name)s” ends at %(stated)s, but the ledger will come to %(sum)s."
            )
            facts = {"stated": number(stated.xp), "sum": number(getattr(balance, stated.of[0]))}
            reading.warn(message, own_log.name, name=stated.heading, **facts)


def in_order(lines: list[Line]) -> list[Line]:
    """For a new character: what is brought forward comes just before the first dated entry."""
    first = min((line.at for line in lines if line.at), default=None)
    start = first and first - timedelta(seconds=1)
    forward = [line._replace(at=start) for line in lines if line.forward]
    return forward + [line for line in lines if not line.forward]

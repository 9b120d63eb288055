"""XP that is brought forward: the part of a club's totals that no entry accounts for."""

from datetime import datetime, timedelta
from itertools import accumulate

from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.journal import StockReason
from characters.queries.ledger import Balance
from exchange.queries.history import total
from exchange.reading.figures import difference
from exchange.reading.values import CharacterLog, ImportedCharacter, Line, Reading, brought_forward
from rulebook.core.xp import number

MOMENT = timedelta(seconds=1)


def _totals_stand(reading: Reading, name: str, entries: Balance, stated: Balance) -> bool:
    answer = reading.ask(
        "totals",
        _(
            "%(name)s’s entries come to %(earned)s XP earned and %(left)s unspent, but the totals "
            "are %(stated)s and %(stated_left)s."
        ),
        {
            "totals": _("The totals are right: bring the difference forward"),
            "entries": _("The entries are right"),
        },
        name=name,
        earned=number(entries.earned),
        left=number(entries.unspent),
        stated=number(stated.earned),
        stated_left=number(stated.unspent),
    )
    return answer == "totals"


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
        return [Line(Kind.AWARD, 0, StockReason.EARNED.value, forward=True)]
    if missing and incoming.lines:  # the file's own history should have reached them
        stated = Balance(incoming.earned, incoming.earned - incoming.available)
        return missing if _totals_stand(reading, incoming.name, so_far, stated) else []
    return missing + _if_outrun(reading, incoming.name, lines + missing) if missing else []


def explained_by(reading: Reading, name: str, log: list[Line], old: list[Line]) -> list[Line]:
    """What takes a log's XP out of the totals brought forward, so that it counts only once."""
    moved = total(log)
    less = brought_forward(-moved.earned, -moved.unspent)
    return less + _if_outrun(reading, name, old + log + less)


def _if_outrun(reading: Reading, name: str, lines: list[Line]) -> list[Line]:
    """Where the entries come to more than the totals, and are right: what raises the totals."""
    history = [line for line in lines if not (line.forward or line.local)]
    rest = total(line for line in lines if line.forward)
    if not history or min(rest.earned, rest.spent) >= 0:
        return []
    stated = total(line for line in lines if not line.local)
    if _totals_stand(reading, name, total(history), stated):
        return []
    earned = max(-rest.earned, 0)
    return brought_forward(earned, earned - max(-rest.spent, 0))


def reconciled(
    reading: Reading, own_log: CharacterLog, lines: list[Line], provisional: bool
) -> list[Line]:
    """What makes a ledger end where its log's totals do, if the user says that they are right."""
    added: list[Line] = []
    days = [line.at for line in own_log.lines]
    last = max(filter(None, days)) if days and all(days) else None
    for stated in sorted(own_log.totals, key=lambda x: x.of != ("earned",)):
        everything = [*lines, *added]
        # Whatever was entered after the log's last day is no part of its totals.
        until = [x for x in everything if x.forward or not (last and x.at and x.at > last)]
        balances = (total(until), total(everything))
        if any(getattr(x, counts) == stated.xp for x in balances for counts in stated.of):
            continue
        reckoned = getattr(balances[0], stated.of[0])
        answer = reading.ask(
            "ledger",
            _("The log’s “%(heading)s” for %(name)s is %(stated)s, but Seneschal has %(sum)s."),
            {
                "entries": _("The entries are right"),
                "totals": _("The log’s total is right: add the difference"),
            },
            heading=stated.heading[:80],
            name=own_log.name,
            stated=number(stated.xp),
            sum=number(reckoned),
        )
        if answer == "totals":
            kind, xp = difference(stated.xp - reckoned, stated.of[0])
            if provisional:
                added += brought_forward(xp if kind == Kind.AWARD else 0, xp)
            else:  # the books are open, so the audit must see it
                added.append(Line(kind, xp, StockReason.CORRECTION.value, last))
    return added


def restated(old: list[Line], new: list[Line]) -> list[Line]:
    """The lines to write, with all that is brought forward as one award and one spend.

    They take the place of any earlier ones, and stand where the balance stays a likely one.
    """
    if not any(line.forward and line.xp for line in new):
        return new
    earlier = [line for line in old if line.forward and line.id and line.xp]
    rest = total([*earlier, *(line for line in new if line.forward)])
    entries = [line for line in new if not line.forward]
    history = [line for line in old if not line.forward] + entries
    taken_back = [line._replace(xp=-line.xp, reverses=line.id) for line in earlier]
    start, end = _span(history)
    start = min(filter(None, (start, *(line.at for line in earlier))), default=None)
    first = []
    last = []
    for line in brought_forward(rest.earned, rest.unspent):
        if line.xp > 0 or (line.kind == Kind.SPEND and not _dips(rest.unspent, history)):
            first.append(line._replace(at=start))
        else:
            last.append(line._replace(at=end))
    # What is given comes first, or the audit would see a dip that never was.
    given = [line for line in taken_back if line.xp > 0]
    return [*given, *first, *entries, *(x for x in taken_back if x.xp < 0), *last]


def _span(history: list[Line]) -> tuple[datetime | None, datetime | None]:
    """Just before all of it, and just after what files gave. None means now."""
    days = [line.at for line in history if line.at]
    imported = [line.at for line in history if not line.local]
    start = min(days) - MOMENT if days else None
    end = max(filter(None, imported)) + MOMENT if imported and all(imported) else None
    return start, end


def _dips(opening: int, history: list[Line]) -> bool:
    now = timezone.now()
    in_time = sorted(history, key=lambda line: line.at or now)
    return bool(history) and min(accumulate((x.xp for x in in_time), initial=opening)) < 0

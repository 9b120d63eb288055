"""The XP that a character already has, as lines that a file's can be compared with."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q

from characters.models import Character, Entry
from characters.models.journal import StockReason
from characters.queries.ledger import Balance
from exchange.reading.cells import short
from exchange.reading.values import Line
from rulebook.core.xp import number

BATCH_SIZE = 500  # characters


def total(lines: Iterable[Line]) -> Balance:
    found = Balance()
    for line in lines:
        found.add(line.kind, line.xp)
    return found


def recorded(characters: list[Character]) -> dict[UUID, list[Line]]:
    """Each character's XP entries, as later files have mended them."""
    found = defaultdict[UUID, dict[str, Line]](dict)
    entries = Entry.objects.filter(~Q(xp=0) | Q(facts__has_key="forward"))
    fields = ("pk", "character", "kind", "xp", "reason", "effective_at", "facts", "reverses")
    for start in range(0, len(characters), BATCH_SIZE):
        some = entries.filter(character__in=characters[start : start + BATCH_SIZE])
        pairs = some.exclude(reverses=None).values_list("reverses", "facts", "reverses__facts")
        reversals = {pk: facts for pk, facts, _first in pairs}
        undone = {pk: first for pk, _facts, first in pairs}
        totalled = dict(some.filter(facts__has_key="forward").values_list("pk", "created_at"))
        rows = some.values_list(*fields).iterator()
        for pk, owner, kind, xp, reason, at, facts, reverses in rows:
            hers = found[owner]
            forward = pk in totalled
            if "mended" in reversals.get(reverses or pk, ()):
                if not forward:
                    continue
                xp = 0  # which still shows that she came with totals
            stands = not (reverses or pk in reversals)
            if stands and (corrected := hers.get(str(facts.get("corrects")))):
                hers[facts["corrects"]] = corrected._replace(xp=corrected.xp + xp, entry_id=None)
                continue
            hers[str(pk)] = Line(
                kind,
                xp,
                reason,
                at,
                forward,
                entry_id=pk if stands and "opening" in facts and not forward else None,
                source=facts.get("source", ""),
                local="opening" not in facts and "opening" not in undone.get(reverses, ()),
                id=pk if stands else None,
                stated_at=totalled.get(pk),
            )
    return defaultdict(list, {owner: list(hers.values()) for owner, hers in found.items()})


def reason_for(line: Line) -> str:
    return line.reason or StockReason.NONE.value


def described(line: Line) -> str:
    return f"“{number(line.xp):+} {short(reason_for(line))}”"

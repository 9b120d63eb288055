"""Balances. They are sums over the journal, worked out here and nowhere else."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from characters.models import Character, Entry, Hold, Kind
from chronicles.models import Member
from rulebook.learning.awards import toward_cap


@dataclass
class Balance:
    earned: int = 0
    spent: int = 0
    held: int = 0

    @property
    def unspent(self) -> int:
        return self.earned - self.spent

    @property
    def available(self) -> int:
        return self.unspent - self.held

    def add(self, kind: str, xp: int) -> None:
        """A refund lowers what was spent; it is not earned a second time."""
        if kind == Kind.AWARD:
            self.earned += xp
        else:
            self.spent -= xp


def balances(
    characters: QuerySet[Character] | Iterable[Character], as_of: datetime | None = None
) -> dict[UUID, Balance]:
    found: dict[UUID, Balance] = defaultdict(Balance)
    entries = Entry.objects.filter(character__in=characters).order_by()
    if as_of:
        entries = entries.filter(effective_at__lte=as_of)
    for character_id, kind, xp in entries.values_list("character", "kind").annotate(Sum("xp")):
        found[character_id].add(kind, xp)
    if not as_of:
        holds = Hold.objects.filter(character__in=characters).order_by()
        for character_id, xp in holds.values_list("character", "xp"):
            found[character_id].held += xp
    return found


def balance(character: Character, as_of: datetime | None = None) -> Balance:
    return balances([character], as_of)[character.pk]


@dataclass(frozen=True)
class Line:
    entry: Entry
    earned: int
    spent: int
    balance: int


def running(entries: Iterable[Entry]) -> list[Line]:
    """One character's entries, oldest first, each with the totals after it."""
    total = Balance()
    lines = []
    for entry in entries:
        total.add(entry.kind, entry.xp)
        lines.append(Line(entry, total.earned, total.spent, total.unspent))
    return lines


def refundable(character: Character) -> int:
    """Imported spending that no edit has refunded. A purchase is refunded by undoing it."""
    entries = character.entries.since_rewrite().filter(kind__in=(Kind.SPEND, Kind.EDIT))
    return max(-int(entries.aggregate(xp=Sum("xp", default=0))["xp"]), 0)


def with_books(characters: QuerySet[Character]) -> QuerySet[Character]:
    """Those whose balance is worth listing: a storyteller's character seldom has any XP."""
    moved = Entry.objects.ledger().filter(character=OuterRef("pk"))
    return characters.filter(Q(player__isnull=False) | Exists(moved))


def awarded_in_month(
    member: Member, characters: Iterable[Character], moment: datetime
) -> dict[UUID, int]:
    local = moment.astimezone(member.chronicle.zone)
    first = local.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    following = (first + timedelta(days=32)).replace(day=1)
    awards = Entry.objects.unreversed().filter(
        character__in=characters,
        kind=Kind.AWARD,
        effective_at__gte=first,
        effective_at__lt=following,
    )
    counted = awards.exclude(facts__has_key="opening").order_by("number")
    months = Counter[UUID]()
    for character_id, amount in counted.values_list("character", "xp"):
        months[character_id] = toward_cap(months[character_id], amount)
    return months

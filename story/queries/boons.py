"""Boons as one member may know them: a party who is not listed is “somebody”."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import VISIBILITY_FIELDS
from chronicles.models import Member
from rulebook.story import boons
from story.models import Boon, BoonEvent, StatusRuling
from story.models.boons import BoonQuerySet


@dataclass(frozen=True)
class Party:
    id: UUID | None
    name: str

    def __str__(self) -> str:
        return self.name


def _somebody() -> Party:
    return Party(None, _("somebody"))


def party(member: Member, character: Character) -> Party:
    return Party(character.pk, character.name) if character.is_visible_to(member) else _somebody()


def with_parties(found: BoonQuerySet) -> BoonQuerySet:
    wanted = ("name", *VISIBILITY_FIELDS)
    own = (field.name for field in Boon._meta.concrete_fields)
    theirs = (f"{side}__{x}" for side in (boons.CREDITOR, boons.DEBTOR) for x in wanted)
    return found.select_related("creditor__domitor", "debtor__domitor").only(*own, *theirs)


def interest_in(member: Member, boon: Boon, keeps_court: bool) -> boons.Interest:
    mine = {side: x for side, x in boon.parties.items() if x.is_played_by(member)}
    return boons.Interest(
        frozenset(mine),
        judges=member.is_storyteller or (keeps_court and boon.is_public),
        awaits_court=boon.is_bereaved_for(member) or not all(x.is_active for x in mine.values()),
    )


def summary(member: Member, boon: Boon) -> list[str]:
    owed_to = _("owed to %(name)s") % {"name": boon.creditor.name_for(member)}
    return [boon.status_name, owed_to]


def sentence(member: Member, boon: Boon) -> str:
    if boon.belief:
        return boon.belief
    standing = boon.status in boons.STANDING
    text = (
        _("%(debtor)s owes %(creditor)s a %(level)s boon")
        if standing
        else _("A %(level)s boon from %(debtor)s to %(creditor)s")
    )
    names = {side: x.name_for(member) for side, x in boon.parties.items()}
    return str(capfirst(text % (names | {"level": boon.level_name.lower()})))


@dataclass(frozen=True)
class KnownBoon:
    id: UUID
    creditor: Party
    debtor: Party
    level: str
    level_name: str
    status: str
    status_name: str
    reason: str
    secret: bool
    at: datetime
    unsettled: bool  # a party is dead
    sentence: str
    summary: list[str]
    moves: list[str]  # those that the member can make now


def _moves(member: Member, boon: Boon, interest: boons.Interest) -> list[str]:
    """Staff are offered what they would have to overrule, too."""
    return [
        name
        for name, move in boons.MOVES.items()
        if boon.status in move.before
        and (acting_as := boons.capacity(move, interest))
        and (member.is_storyteller or not any(boons.check_move(acting_as, interest)))
    ]


def _known_boon(member: Member, boon: Boon, keeps_court: bool) -> KnownBoon:
    """A belief is only words, so it has no parties, and nothing can be done with it."""
    believed = bool(boon.belief)
    return KnownBoon(
        id=boon.pk,
        creditor=_somebody() if believed else party(member, boon.creditor),
        debtor=_somebody() if believed else party(member, boon.debtor),
        level=boon.level,
        level_name=boon.level_name,
        status=boon.status,
        status_name=boon.status_name,
        reason=boon.reason,
        secret=boon.secret,
        at=boon.created_at,
        unsettled=not believed and boon.is_bereaved_for(member),
        sentence=sentence(member, boon),
        summary=[] if believed else summary(member, boon),
        moves=[] if believed else _moves(member, boon, interest_in(member, boon, keeps_court)),
    )


def known_boons(
    member: Member, found: Iterable[Boon], keeps_court: bool = False
) -> list[KnownBoon]:
    return [_known_boon(member, x, keeps_court) for x in found]


@dataclass(frozen=True)
class KnownEvent:
    move: str
    name: str
    at: datetime
    by: str
    creditor: Party
    note: str


def author(member: Member, record: BoonEvent | StatusRuling) -> str:
    """Only staff know who plays whom."""
    capacity = record.get_capacity_display()
    return f"{capacity} ({record.by})" if member.is_storyteller else capacity


def history(member: Member, boon: Boon) -> list[KnownEvent]:
    if boon.belief:
        return []
    return [
        KnownEvent(
            x.move,
            x.get_move_display(),
            x.created_at,
            author(member, x),
            party(member, x.creditor),
            x.note,
        )
        for x in boon.events.select_related("creditor", "by__user")
    ]

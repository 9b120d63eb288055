from collections.abc import Collection, Sequence
from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Memory, News, Ownership
from characters.models.character import EVER_IN_PLAY
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.moments import earlier
from chronicles.core.services import Overruling, enforce, log, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.services import notifications
from rulebook.core.rule_names import broken_rules
from rulebook.learning.checks import check_active
from rulebook.story import boons
from story.models import Boon, BoonEvent
from story.queries.boons import interest_in, summary
from story.queries.groups import keeps_court
from story.services import indexing

MAX_PENDING = 50  # recorded by one creditor
MAX_EVENTS = 200


def capacity_of(member: Member, acting_as: str = boons.COURT) -> str:
    staff = acting_as == boons.COURT and member.is_storyteller
    return BoonEvent.Capacity.STAFF if staff else acting_as


def log_overruling(member: Member, overruling: Overruling, character: Character) -> None:
    if overruling.codes:
        facts = {
            "rules": broken_rules(overruling.codes),
            "name": character,
            "why": overruling.reason,
        }
        log(member, _("allowed %(name)s an exception at court (%(rules)s): “%(why)s”"), **facts)


def _party(member: Member, character: Character) -> Character:
    known = Character.objects.visible_to(member).filter(status__in=EVER_IN_PLAY)
    return reload_visible(known, character)


def _aware(boon: Boon, parties: Collection[Character]) -> list[Character]:
    altered = Memory.objects.filter(about=boon.pk, character__in=parties)
    unaware = set(altered.values_list("character", flat=True))
    return [x for x in parties if x.pk not in unaware]


def _tell_parties(member: Member, boon: Boon, move: str) -> None:
    parties = _aware(boon, boon.parties.values())
    inbox.settle(boon.pk, News.Kind.BOON)
    if boon.status == Boon.Status.PENDING and boon.debtor in parties:
        parties.remove(boon.debtor)
        inbox.tell(member, News.Kind.BOON, boon.pk, characters=[boon.debtor])
    inbox.tell(member, News.Kind.BOON_MOVED, boon.pk, characters=parties, text=move)


def _tell_former_creditor(member: Member, boon: Boon, to: Character) -> None:
    """She may no longer see it, and then learns only that it has gone."""
    if boon.creditor.player_id in (to.player_id, boon.debtor.player_id):
        return
    about = boon.pk if boon.is_public and to.is_publicly_known else None
    former = _aware(boon, [boon.creditor])
    inbox.tell(member, News.Kind.BOON_MOVED, about, characters=former, text=BoonEvent.Move.TRANSFER)


def _save(
    member: Member,
    boon: Boon,
    move: str,
    acting_as: str,
    note: str = "",
    at: datetime | None = None,
) -> Boon:
    boon.confirmed |= boon.status in boons.STANDING
    boon.save()
    if (number := boon.events.count() + 1) > MAX_EVENTS and not member.is_storyteller:
        raise Conflict(_("This boon’s history is full. Ask a storyteller to settle it."))
    boon.events.create(
        created_at=at or timezone.now(),
        number=number,
        move=move,
        capacity=capacity_of(member, acting_as),
        by=member,
        creditor=boon.creditor,
        note=note.strip(),
    )
    _tell_parties(member, boon, move)
    if boon.status == Boon.Status.PENDING and boon.debtor.ownership != Ownership.PLAYED:
        notifications.staff(member)
    return boon


@service(Role.PLAYER)
def record_boon(
    member: Member,
    creditor: Character,
    debtor: Character,
    level: str,
    reason: str = "",
    secret: bool = False,
    override: str = "",
    at: datetime | None = None,
) -> Boon:
    """From the creditor, it waits for the debtor. From anybody else who may, it is owed at once."""
    boon = Boon(chronicle_id=member.chronicle_id, level=level, reason=reason.strip(), secret=secret)
    boon.created_at = earlier(member, at) or boon.created_at
    boon.creditor = _party(member, creditor)
    boon.debtor = _party(member, debtor)
    if boon.creditor == boon.debtor:
        raise ValidationError({"debtor": _("Nobody owes a boon to herself.")})
    if not (acting_as := boons.recorder(interest_in(member, boon, keeps_court(member)))):
        raise PermissionDenied(_("Only its two sides record a boon, or the Harpy if it is public."))
    broken = [x for one in boon.parties.values() for x in check_active(one.name, one.is_active)]
    log_overruling(member, enforce(member, broken, override), boon.debtor)
    boon.status = boons.first_status(acting_as)
    waiting = Boon.objects.filter(creditor=boon.creditor, status=Boon.Status.PENDING)
    if boon.status == Boon.Status.PENDING and waiting.count() >= MAX_PENDING:
        raise Conflict(_("A creditor may have %(n)d boons unconfirmed.") % {"n": MAX_PENDING})
    return _save(member, boon, BoonEvent.Move.RECORD, acting_as, at=boon.created_at)


@service(Role.PLAYER)
def move_boon(
    member: Member,
    boon: Boon,
    move: str,
    to: Character | None = None,
    note: str = "",
    override: str = "",
    shown: str | None = None,
) -> Boon:
    """`move` is one of the rulebook's. A transfer needs `to`, and a ruling of void its `note`."""
    boon = reload_visible(Boon.objects.visible_to(member), boon)
    check_shown(shown, summary(member, boon))
    interest = interest_in(member, boon, keeps_court(member))
    if not (acting_as := boons.capacity(boons.MOVES[move], interest)):
        raise PermissionDenied(_("That is not yours to do with this boon."))
    broken = list(boons.check_move(acting_as, interest))
    if boon.status not in boons.MOVES[move].before:
        message = _("That cannot be done to a boon that is %(status)s.")
        raise Conflict(message % {"status": boon.get_status_display().lower()})
    if move == "transfer":
        if not to or (to := _party(member, to)) in boon.parties.values():
            raise ValidationError({"to": _("Choose somebody other than its two sides.")})
        broken += check_active(to.name, to.is_active)
        if acting_as == boons.COURT and not interest.parties:
            broken += boons.check_impartial(to.is_played_by(member))
        _tell_former_creditor(member, boon, to)
        boon.creditor = to
    log_overruling(member, enforce(member, broken, override), boon.debtor)
    note = required(note, "note") if move == "void" else note
    boon.status = boons.status_after(move, boon.confirmed)
    return _save(member, boon, move, acting_as, note)


def bring_in_boons(member: Member, imported: Sequence[Boon]) -> None:
    """For an import, which holds the lock. They are owed, whatever has become of the parties."""
    for boon in imported:
        boon.chronicle_id = member.chronicle_id
        boon.status = Boon.Status.OWED
        boon.confirmed = True
    Boon.objects.bulk_create(imported, batch_size=500)
    first = {"number": 1, "move": BoonEvent.Move.RECORD, "by": member, "note": _("Imported")}
    events = BoonEvent.objects.bulk_create(
        (
            BoonEvent(boon=x, creditor=x.creditor, capacity=capacity_of(member), **first)
            for x in imported
        ),
        batch_size=500,
    )
    indexing.add([*imported, *events])


def void_boons_of(member: Member, withdrawn: Character) -> None:
    for boon in Boon.objects.of(withdrawn).open():
        boon.status = Boon.Status.VOID
        _save(member, boon, BoonEvent.Move.VOID, boons.COURT, _("Its import was withdrawn"))

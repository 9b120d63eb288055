"""What the server knows of a phone: when it took a pack, when it reported, and its clock."""

from datetime import datetime, timedelta

from django.utils import timezone

from chronicles.core.moments import CLOCK_DRIFT
from chronicles.models import Member, User
from story.models import Phone
from story.models.phones import MAX_KEY

MAX_PHONES = 20  # of one member
LATENCY = 5  # seconds. A smaller change in a clock's offset is the line's doing
OLDEST = timedelta(days=30)  # a record that seems older was made by a clock that had been reset


def _phone(member: Member, device: str) -> Phone:
    phone, is_new = Phone.objects.get_or_create(member=member, device=device[:MAX_KEY])
    if is_new:
        spare = member.phones.order_by("-created_at").values_list("pk", flat=True)[MAX_PHONES:]
        Phone.objects.filter(pk__in=list(spare)).delete()
    return phone


def note_pack(member: Member, device: str = "") -> None:
    """It takes no lock and notes no change, so no panel or cached page is drawn again."""
    phone = _phone(member, device)
    phone.took_pack_at = timezone.now()
    phone.save(update_fields=["took_pack_at"])


def hear_from(member: Member, device: str, sent_at: datetime | None) -> Phone:
    """Measures its clock, if it gave the time. `note_report` stores that."""
    phone = _phone(member, device)
    if sent_at:
        measured = (timezone.now() - sent_at).total_seconds()
        if abs(measured - phone.offset) > LATENCY:
            phone.offset = measured
    return phone


def note_report(phone: Phone, waiting: int) -> None:
    phone.reported_at = timezone.now()
    phone.waiting = waiting
    phone.save(update_fields=["reported_at", "waiting", "offset", "last_stamp", "last_at"])
    # A program that named no device as it took the pack has reported now.
    phone.member.phones.filter(device="").exclude(pk=phone.pk).delete()


def forget_phone(user: User, device: str) -> None:
    """She has signed out of it with nothing left to send, so nobody need wait for its report."""
    if device:
        Phone.objects.filter(member__user=user, device=device[:MAX_KEY]).delete()


def _corrected(stamp: datetime, offsets: list[float], last: datetime | None) -> datetime | None:
    """By the first offset that gives a time which can be true, and best one after `last`."""
    now = timezone.now()
    age = (now - stamp).total_seconds()
    fitting = [
        min(stamp + timedelta(seconds=offset), now)
        for offset in offsets
        if -CLOCK_DRIFT.total_seconds() <= age - offset <= OLDEST.total_seconds()
    ]
    in_order = [x for x in fitting if last and x >= last - CLOCK_DRIFT]
    return next(iter(in_order or fitting), None)


def _last_known(phone: Phone) -> datetime | None:
    """The latest time before which its next record cannot have been made."""
    emptied_at = None if phone.waiting else phone.reported_at
    return max(filter(None, (phone.last_at, emptied_at)), default=phone.took_pack_at)


def true_time(phone: Phone, stamp: datetime | None, offset: float | None) -> datetime | None:
    """When a record was made, by the server's clock. Call it for a phone's records in order.

    A dead battery may reset a clock. What came before goes by the `offset` that the phone knew
    then, and what came after by the one that it has now. If its clock has been put right again
    since, neither fits, and the record follows whatever was last heard of the phone.
    """
    offsets = [phone.offset]
    if offset is not None and abs(offset - phone.offset) > LATENCY:
        offsets.insert(0, offset)
    at = _corrected(stamp, offsets, phone.last_at) if stamp else None
    if not (stamp and at):
        return _last_known(phone)
    if phone.last_stamp and phone.last_at and phone.last_stamp <= stamp:
        at = max(at, phone.last_at)  # a slow line must not turn two records round
    phone.last_stamp = stamp
    phone.last_at = at
    return at

"""Word that there is news, by mail and push. It names the kinds of news, and nothing more."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone, translation

from characters.models import News
from chronicles.core import mail, push
from chronicles.core.links import to
from chronicles.models import Member, Message, User
from chronicles.services import channels
from story.queries.inbox import worded

QUIET = timedelta(minutes=10)  # between two messages to one member. A call does not wait for it
IS_CALL = Q(kind=News.Kind.CALL)
BATCH = 10  # members, between looks for a call


def _reachable() -> QuerySet[Member]:
    has_channel = Q(user__in=push.own_devices().values("user"))
    if settings.SENDS_MAIL:
        has_channel |= Q(user__wants_mail=True, user__email__gt="")
    return Member.objects.present().filter(has_channel)


def _mail(member: Member, user: User, lines: list[str]) -> Message:
    stop = channels.unsubscribe_link(user)
    facts = {"chronicle": member.chronicle, "lines": lines, "stop": stop, "at": timezone.now()}
    with timezone.override(member.chronicle.zone):
        message = mail.compose(user.email, "notification", to(member, "home"), **facts)
    message.user = user
    message.chronicle = member.chronicle
    message.unsubscribe = stop
    return message


def _queue(member: Member, user: User, kinds: set[str]) -> None:
    lines = [str(kind.label) for kind in News.Kind if kind in kinds]
    is_call = News.Kind.CALL in kinds  # no use by mail, which is read too late
    path = to(member, "tonight" if is_call else "home")
    text = " ".join(lines)
    devices = push.own_devices().filter(user=user)
    messages = [push.compose(x, member.chronicle, text, path, is_call) for x in devices]
    if settings.SENDS_MAIL and user.wants_mail and user.email and not is_call:
        if user.has_confirmed_email:
            messages.append(_mail(member, user, lines))
        else:
            channels.ask_once_to_confirm(user)
    Message.objects.bulk_create(messages)


def _ping(member: Member) -> None:
    member.character_ids = list(member.character_ids)  # read once, for all that follows
    now = timezone.now()
    hers = News.objects.to(member)
    waiting = list(hers.exclude(due_at=None))
    calls = [x for x in waiting if x.kind == News.Kind.CALL]
    rows = calls or waiting
    unsent = News.objects.filter(pk__in=[x.pk for x in rows]).exclude(due_at=None)
    last = None if calls else hers.exclude(IS_CALL).aggregate(at=Max("sent_at"))["at"]
    if last and now < last + QUIET:
        unsent.update(due_at=last + QUIET)
        return
    kinds = {x.kind for x in worded(member, rows) if not x.read}
    is_told = bool(kinds) and not member.is_past_guest
    with transaction.atomic():
        if unsent.update(due_at=None, sent_at=now if is_told else None) < len(rows):
            transaction.set_rollback(True)  # another worker was quicker
        elif is_told and member.user:
            with translation.override(member.user.message_language):
                _queue(member, member.user, kinds)


def _due() -> QuerySet[Any]:
    due = News.objects.filter(due_at__lte=timezone.now())
    return due.annotate(reader=Coalesce("member", "character__player"))


def send_word() -> Iterator[None]:
    """One member at a time. Calls go first, and the rest by chance, so that workers seldom meet."""
    if not _due().exists():
        return
    _due().filter(Q(reader=None) | ~Q(reader__in=_reachable().values("pk"))).update(due_at=None)
    while readers := list(_due().order_by("?").values_list("reader", flat=True)[:BATCH]):
        callers = _due().filter(IS_CALL).values_list("reader", flat=True)
        members = _reachable().filter(pk__in=list(callers) or readers)
        if not (found := list(members.select_related("user", "chronicle"))):
            return
        for member in found:
            _ping(member)
            yield

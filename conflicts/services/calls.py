from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import News
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Permission, Role
from conflicts.models import Call, Scene

LASTS_AT_LEAST = timedelta(hours=1)  # though dawn comes sooner
WALK = timedelta(minutes=20)  # for so long both screens say who is coming


def lapse_calls(member: Member) -> None:
    """At the end of the night, under its lock."""
    Call.objects.filter(chronicle=member.chronicle).delete()
    News.objects.filter(kind=News.Kind.CALL, member__chronicle=member.chronicle).delete()


def _wait(member: Member, call: Call) -> Call:
    now = timezone.now()
    call.taken_by = None
    call.lapses_at = max(member.chronicle.dawn.dawn_after(now), now + LASTS_AT_LEAST)
    call.save()
    if not News.objects.filter(about=call.pk).unread().exists():
        inbox.withdraw(call.pk, News.Kind.CALL)
        helpers = member.chronicle.members.who_may(Permission.ANSWER_CALLS).exclude(pk=call.by_id)
        inbox.tell(member, News.Kind.CALL, call.pk, members=helpers.values_list("pk", flat=True))
    return call


@service(Role.PLAYER)
def call_storyteller(member: Member, where: str = "") -> Call:
    """She has one call. Calling again says where she is now, and keeps whoever is coming."""
    call = Call.objects.open_in(member).filter(by=member).first()
    if not call:
        Call.objects.filter(by=member).delete()
        call = Call(chronicle=member.chronicle, by=member)
    call.where = " ".join(where.split()) or call.where
    scenes = Scene.objects.open().filter(presences__character__player=member)
    call.scene = scenes.order_by("-presences__created_at", "id").first()
    if call.taken_by_id:
        call.save()
        return call
    return _wait(member, call)


@service(Permission.ANSWER_CALLS)
def take_call(member: Member, call: Call) -> Call:
    call = reload_visible(Call.objects.open_in(member), call)
    if call.by_id == member.pk:
        raise Conflict(_("That is your own call."))
    if call.taken_by and call.taken_by != member:
        raise Conflict(_("%(who)s is on the way already.") % {"who": call.taken_by})
    call.taken_by = member
    call.lapses_at = timezone.now() + WALK
    inbox.settle(call.pk, News.Kind.CALL)
    call.save()
    return call


@service(Permission.ANSWER_CALLS)
def give_back(member: Member, call: Call) -> Call:
    """She cannot go after all, so it waits again."""
    return _wait(member, reload_visible(Call.objects.open_in(member).filter(taken_by=member), call))


def give_back_if_relieved(member: Member, **_signal: object) -> None:
    """Otherwise a caller would wait for one who can no longer come, and nobody else would know."""
    if not member.may(Permission.ANSWER_CALLS):
        for call in Call.objects.open_in(member).filter(taken_by=member):
            _wait(member, call)


@service(Role.PLAYER)
def close_call(member: Member, call: Call) -> None:
    call = reload_visible(Call.objects.visible_to(member), call)
    if member.pk not in (call.by_id, call.taken_by_id):
        raise PermissionDenied(_("Only its caller, or whoever has taken it, closes a call."))
    inbox.withdraw(call.pk, News.Kind.CALL)
    call.delete()

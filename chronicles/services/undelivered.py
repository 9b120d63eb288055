"""What an admin does about messages that did not get through."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Message, Role
from chronicles.models.messages import last_try


def _revive(messages: QuerySet[Message]) -> int:
    """A message that a server has in hand is no longer among the failed, so it is left alone."""
    now = timezone.now()
    again = {"due_at": now, "tries": 0, "failed_at": None}
    in_time = messages.filter(expires=True, give_up_at__gt=now).update(**again)
    return in_time + messages.filter(expires=False).update(give_up_at=last_try(), **again)


@service(Role.ADMIN)
def send_again(member: Member, message: Message) -> None:
    failed = Message.objects.visible_to(member).failed()
    if not reload_visible(failed, message).can_be_resent:
        raise Conflict(_("It is too late for that one: its link or its news has run out."))
    _revive(failed.filter(pk=message.pk))


@service(Role.ADMIN)
def send_all_again(member: Member) -> int:
    return _revive(Message.objects.visible_to(member).failed())


@service(Role.ADMIN)
def discard(member: Member, message: Message) -> None:
    reload_visible(Message.objects.visible_to(member).failed(), message).delete()

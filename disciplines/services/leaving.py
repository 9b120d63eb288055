"""What becomes of a character's downtime when she retires or dies."""

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Request
from disciplines.queries.buyer import pending_for
from disciplines.services import notifications
from disciplines.services.deciding import decide
from disciplines.services.learning import close_request, send_back


def end_pending(member: Member, character: Character) -> None:
    """Call it under the lock. The member is her player, or a storyteller.

    A drink from her, or a lesson that she agreed to, may have happened while she was in play.
    So those are left to the storytellers. An open rewrite waits, in case she comes back.
    """
    for request in pending_for(character):
        close_request(member, request, Request.Status.WITHDRAWN, _("The character left play."))
    for drink in character.drinks.filter(status=Drink.Status.PENDING):
        decide(member, drink, Drink.Status.WITHDRAWN)
    actions = character.downtime_actions.filter(status__in=DowntimeAction.UNANSWERED)
    if member.is_storyteller:  # a player must not learn which of them have a held answer
        actions = actions.exclude(status=DowntimeAction.Status.HELD)
    for action in actions:
        decide(member, action, DowntimeAction.Status.WITHDRAWN)

    # One at a time, since sending one back may take another with it.
    while lesson := Request.objects.unanswered().filter(teacher=character).first():
        send_back(member, lesson, Request.Status.REJECTED, _("The teacher cannot give the lesson."))
    if character.drinks_given.filter(status=Drink.Status.PENDING).exists():
        notifications.staff(member)

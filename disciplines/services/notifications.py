"""Who is told of each step of downtime. Nobody is told of what they could not see."""

from datetime import timedelta

from django.utils import timezone
from django_stubs_ext import StrOrPromise

from characters.models import Character, News
from characters.services import inbox
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Request
from disciplines.queries.budget import silent_in

STAFF_QUIET = timedelta(hours=12)
ASKING = (News.Kind.DRINK, News.Kind.LESSON, News.Kind.HELP)
DECIDING = (News.Kind.DECISION, News.Kind.DRINK_DECIDED, News.Kind.ANSWER)


def staff(actor: Member) -> None:
    """Their Home counts the queue, so each has one row for all of it."""
    everybody = set(actor.chronicle.members.staff().values_list("pk", flat=True)) - {actor.pk}
    earlier = News.objects.filter(kind=News.Kind.QUEUE, member__in=everybody)
    lately = earlier.filter(created_at__gt=timezone.now() - STAFF_QUIET)
    if untold := everybody - set(lately.values_list("member", flat=True)):
        earlier.filter(member__in=untold).delete()
        inbox.tell(actor, News.Kind.QUEUE, members=untold)


def drink_logged(actor: Member, drink: Drink) -> None:
    staff(actor)
    if not drink.secret:
        inbox.tell(actor, News.Kind.DRINK, drink.pk, characters=[drink.donor])


def request_logged(actor: Member, request: Request) -> None:
    staff(actor)
    if request.teacher:
        inbox.tell(actor, News.Kind.LESSON, request.pk, characters=[request.teacher])


def _settle_reminders(action: DowntimeAction) -> None:
    """One row stands for all of a player's characters, so it passes to one who has done nothing."""
    player = action.character.player_id
    hers = News.objects.filter(character__player=player, about=action.period_id)
    reminders = hers.filter(kind__in=inbox.OF_DEADLINES).unread()
    if not (player and action.period and reminders.exists()):
        return
    if idle := silent_in(action.period).filter(player=player).first():
        reminders.update(character=idle)
    else:
        reminders.mark_read()


def action_submitted(actor: Member, action: DowntimeAction) -> None:
    staff(actor)
    _settle_reminders(action)
    helpers = Character.objects.filter(pk__in=action.helpers.values("character"))
    inbox.tell(actor, News.Kind.HELP, action.pk, characters=helpers)


def written_about(actor: Member, action: DowntimeAction) -> None:
    """A thread has one row, for the side that is to read it."""
    inbox.withdraw(action.pk, News.Kind.QUESTION)
    if action.unread_by == action.Reader.PLAYER:
        inbox.tell(actor, News.Kind.QUESTION, action.pk, characters=[action.character])
        return
    everybody = set(actor.chronicle.members.staff().values_list("pk", flat=True))
    readers = (everybody & {action.assigned_to_id}) or everybody
    inbox.tell(actor, News.Kind.QUESTION, action.pk, members=readers)


def sheet_decided(actor: Member, character: Character, text: StrOrPromise) -> None:
    inbox.withdraw(character.pk, News.Kind.SHEET)
    inbox.tell(actor, News.Kind.SHEET, character.pk, characters=[character], text=text)


def decided(actor: Member, record: Drink | Request | DowntimeAction) -> None:
    if record.status == DowntimeAction.Status.HELD:  # no player may learn of that
        return
    inbox.settle(record.pk, *ASKING)
    inbox.withdraw(record.pk, *DECIDING)
    if isinstance(record, Drink):
        inbox.tell(actor, News.Kind.DRINK_DECIDED, record.pk, characters=[record.drinker])
    elif isinstance(record, Request):
        inbox.tell(actor, News.Kind.DECISION, record.pk, characters=[record.character])
    elif record.status == DowntimeAction.Status.ANSWERED:
        inbox.tell(actor, News.Kind.ANSWER, record.pk, characters=[record.character])


def undecided(record: Drink | Request | DowntimeAction) -> None:
    """After an undo, it waits as it did."""
    inbox.withdraw(record.pk, *DECIDING)
    inbox.reopen(record.pk, *ASKING)

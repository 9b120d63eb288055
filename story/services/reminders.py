"""Reminders of a deadline and of a game. An inbox row is the record that one was given."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character, News
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.services import lock, log, reload_visible, service
from chronicles.models import GameDate, Member, Role
from disciplines.models import Period
from disciplines.queries.budget import deadlines_in, to_remind, unfinished_in

AHEAD = timedelta(hours=48)
# So a deadline that slips by a day is not told twice, and one that is put off for weeks is.
STILL_COUNTS = 2 * AHEAD
BETWEEN_TAPS = timedelta(hours=1)
USUAL_START = time(18)  # for a game that gives no time


def _near_their_deadline(period: Period) -> list[Character]:
    now = timezone.now()
    deadlines = deadlines_in(period)
    earlier = News.objects.filter(kind=News.Kind.DEADLINE, about=period.pk).order_by("created_at")
    told: dict[UUID | None, datetime] = dict(earlier.values_list("character__player", "created_at"))

    def is_due(character: Character) -> bool:
        deadline = deadlines[character.pk]
        last = told.get(character.player_id)
        return now < deadline <= now + AHEAD and not (last and last > deadline - STILL_COUNTS)

    return list(filter(is_due, unfinished_in(period)))


def _start_of(game: GameDate) -> datetime:
    return game.starts_at or datetime.combine(game.date, USUAL_START, game.chronicle.zone)


def _yet_to_answer(game: GameDate) -> list[UUID]:
    start = _start_of(game)
    if not timezone.now() < start <= timezone.now() + AHEAD:
        return []
    asked = News.objects.filter(
        kind=News.Kind.RSVP, about=game.pk, created_at__gt=start - STILL_COUNTS
    )
    players = game.chronicle.members.players()
    for others in (asked.values("member"), game.rsvps.values("member")):
        players = players.exclude(pk__in=others)
    players = players.exclude(pk__in=game.chronicle.members.past_guests().values("pk"))
    return list(players.values_list("pk", flat=True))


def _tell_of_deadline(
    by: Member | None, kind: News.Kind, period: Period, characters: list[Character]
) -> None:
    """Both kinds say the same, so only the latest stays unread."""
    earlier = News.objects.filter(kind__in=inbox.OF_DEADLINES, about=period.pk)
    earlier.filter(character__player__in={x.player_id for x in characters}).mark_read()
    inbox.tell(by, kind, period.pk, characters=characters)


def _remind_of_deadline(period: Period) -> None:
    if _near_their_deadline(period):
        with transaction.atomic():
            lock(period.chronicle_id)  # and look again, since another worker may have told them
            characters = _near_their_deadline(period)
            _tell_of_deadline(None, News.Kind.DEADLINE, period, characters)


def _remind_of_game(game: GameDate) -> None:
    if _yet_to_answer(game):
        with transaction.atomic():
            lock(game.chronicle_id)
            if current := GameDate.objects.filter(pk=game.pk).first():
                text = format_lazy(gettext_lazy("Are you coming to {game}?"), game=current)
                members = _yet_to_answer(current)
                inbox.tell(None, News.Kind.RSVP, game.pk, members=members, text=text)


def send_reminders() -> Iterator[None]:
    now = timezone.now()
    soon = (now, now + AHEAD)
    closing = Q(closes_at__range=soon) | Q(allowances__closes_at__range=soon)
    for period in Period.objects.filter(closing, opens_at__lte=now).distinct():
        _remind_of_deadline(period)
        yield
    in_any_zone = (now.date() - timedelta(1), soon[1].date() + timedelta(1))
    for game in GameDate.objects.filter(date__range=in_any_zone).select_related("chronicle"):
        _remind_of_game(game)
        yield


@service(Role.STORYTELLER)
def remind(member: Member, period: Period) -> int:
    """Tells those who have submitted nothing and still can. Returns how many players that is."""
    period = reload_visible(member.chronicle.periods.all(), period)
    if period.opens_at > timezone.now():
        raise Conflict(_("This period has not opened yet."))
    earlier = News.objects.filter(kind=News.Kind.REMINDER, about=period.pk)
    lately = earlier.filter(created_at__gt=timezone.now() - BETWEEN_TAPS)
    told = set(lately.values_list("character__player", flat=True))
    characters = [x for x in to_remind(member, period) if x.player_id not in told]
    players = {x.player_id for x in characters}
    if players:
        earlier.filter(character__player__in=players).delete()
        _tell_of_deadline(member, News.Kind.REMINDER, period, characters)
        log(member, _("reminded players of %(name)s: %(n)d"), name=period, n=len(players))
    return len(players)

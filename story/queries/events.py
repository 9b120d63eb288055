from datetime import date, timedelta

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from characters.models import Status
from chronicles.models import GameDate, Member
from story.models import Rsvp

LAST_NIGHT_ENDS = timedelta(hours=6)  # a game that runs past midnight is still tonight's


def tonight(member: Member) -> date:
    return (timezone.localtime(timezone=member.chronicle.zone) - LAST_NIGHT_ENDS).date()


def own_answer(member: Member) -> Subquery:
    """For a game."""
    return Subquery(Rsvp.objects.filter(game=OuterRef("pk"), member=member).values("answer"))


def with_own_answer(member: Member) -> QuerySet[GameDate]:
    return member.chronicle.games.annotate(rsvp=own_answer(member))


def headcount(game: GameDate) -> dict[str, int]:
    staying = game.rsvps.filter(member__left_at=None).order_by()
    counted = dict(staying.values_list("answer").annotate(Count("pk")))
    return {answer: counted.get(answer, 0) for answer in Rsvp.Answer.values}


def checked_in(game: GameDate) -> int:
    return game.attendance.filter(character__status=Status.ACTIVE).count()


def games_held(member: Member) -> QuerySet[GameDate]:
    """Those whose night has passed, or to which somebody has come. For `Exists`: rows repeat."""
    return member.chronicle.games.filter(Q(date__lt=tonight(member)) | Q(attendance__isnull=False))

from datetime import date, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from chronicles.models import GameDate, Member
from story.models import DoorNote, Rsvp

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


def at_the_door(member: Member, game: GameDate) -> CharacterQuerySet:
    """`withheld` is null for those who are not checked in."""
    theirs = game.attendance.filter(character=OuterRef("pk"))
    found = Character.objects.open_to(member).select_related("player__user")
    return found.annotate(
        withheld=Subquery(theirs.values("withheld")),
        paid=Subquery(theirs.values("award__xp")),
        noted=Exists(DoorNote.objects.filter(character=OuterRef("pk"), done_at=None)),
    )


def checked_in(game: GameDate) -> int:
    return game.attendance.filter(character__status=Status.ACTIVE).count()


def games_held(member: Member) -> QuerySet[GameDate]:
    """Those whose night has passed, or to which somebody has come. For `Exists`: rows repeat."""
    return member.chronicle.games.filter(Q(date__lt=tonight(member)) | Q(attendance__isnull=False))

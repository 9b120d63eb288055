"""What the door's screen lists. A helper gets names and ticks, and nothing of a sheet."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from characters.models import Character, Status
from characters.models.character import UNAPPROVED, CharacterQuerySet
from chronicles.models import Duty, GameDate, Member, Role
from chronicles.queries.names import named
from story.models import DoorNote, Fee

RECENT = timedelta(hours=6)  # a note that was ticked by mistake can still be put back
RETURNING = Q(visitor=True, status=Status.RETIRED)
ONLY_PLAYS = Q(role=Role.PLAYER, **dict.fromkeys(Duty.values, False))  # staff need no character


def fees_of(game: GameDate, character: Character) -> QuerySet[Fee]:
    """A player pays once, whichever characters she plays."""
    hers = Q(member=character.player_id) if character.player_id else Q()
    return game.fees.filter(hers | Q(visitor=character))


def at_the_door(member: Member, game: GameDate) -> CharacterQuerySet:
    """`withheld` is null for those who are not checked in."""
    theirs = game.attendance.filter(character=OuterRef("pk"))
    found = Character.objects.at_the_door_for(member).select_related("player__user")
    waiting = DoorNote.objects.at_the_door_for(member).filter(done_at=None)
    return found.annotate(
        withheld=Subquery(theirs.values("withheld")),
        awarded=Subquery(theirs.values("award__xp")),
        paid=Exists(game.fees.filter(Q(member=OuterRef("player")) | Q(visitor=OuterRef("pk")))),
        noted=Exists(waiting.filter(character=OuterRef("pk"))),
    )


def found_at_the_door(member: Member, game: GameDate, words: str) -> CharacterQuerySet:
    """A search also finds visitors who have been before."""
    found = at_the_door(member, game).filter(Q(status=Status.ACTIVE) | RETURNING)
    return found.search_with_players(words)


def newcomers(member: Member, game: GameDate, words: str = "") -> QuerySet[Member]:
    """Members with no character to check in, the latest to join first.

    `sheet_status` is that of an unfinished sheet, if they have one.
    Staff and helpers who have none are found by a search alone, since they too may have to pay.
    """
    playing = Character.objects.at_the_door_for(member).active().filter(player=OuterRef("pk"))
    unfinished = Character.objects.filter(
        player=OuterRef("pk"), status__in=UNAPPROVED, rewrite_of=None
    ).order_by("-status", "-created_at")
    present = Member.objects.present().filter(chronicle=member.chronicle_id)
    found = present.exclude(Exists(playing)).exclude(pk__in=present.guests().values("pk"))
    found = found.annotate(
        sheet_id=Subquery(unfinished.values("pk")[:1]),
        sheet_status=Subquery(unfinished.values("status")[:1]),
        paid=Exists(game.fees.filter(member=OuterRef("pk"))),
    )
    if words.strip():
        found = found.filter(
            named(found, "user__handle", words) | named(found, "preferred_name", words)
        )
    else:
        found = found.filter(ONLY_PLAYS | Q(sheet_status__isnull=False))
    return found.select_related("user").order_by("-created_at", "id")


def notes_for(member: Member, character: Character) -> QuerySet[DoorNote]:
    lately = Q(done_at=None) | Q(done_at__gt=timezone.now() - RECENT)
    return DoorNote.objects.at_the_door_for(member).filter(lately, character=character)


def counts(member: Member, game: GameDate) -> dict[str, int]:
    here = Character.objects.at_the_door_for(member).active().filter(attendance__game=game)
    return {"checked_in": here.count(), "paid": game.fees.count()}

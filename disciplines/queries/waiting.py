"""What waits for a member: the storytellers' queue, and a player's drinks and lessons."""

from typing import Any

from django.db.models import Q, QuerySet, Value

from characters.models import Character, Status
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Help, Request
from disciplines.queries.casework import help_asked, with_askers
from disciplines.queries.evidence import known_drinks, lesson

MAX_COUNTED = 99
QUEUES: dict[str, tuple[type[Request | Drink | DowntimeAction | Character], Q]] = {
    "requests": (Request, Q(status=Request.Status.PENDING)),
    "drinks": (Drink, Q(status=Drink.Status.PENDING)),
    "actions": (DowntimeAction, Q(status=DowntimeAction.Status.PENDING)),
    "held": (DowntimeAction, Q(status=DowntimeAction.Status.HELD)),
    "replies": (DowntimeAction, Q(unread_by=DowntimeAction.Reader.STAFF)),
    "drafts": (Character, Q(status=Status.SUBMITTED)),
}


def queue(member: Member, kind: str) -> QuerySet[Any]:
    """For storytellers."""
    model, waiting = QUEUES[kind]
    return model.objects.filter(waiting, chronicle_id=member.chronicle_id)


def _kinds_waiting(member: Member) -> QuerySet[Any, Any]:
    """One queue's name for each waiting item, capped for speed."""
    parts: list[QuerySet[Any, Any]] = []
    for kind, (model, _waiting) in QUEUES.items():
        some = queue(member, kind).order_by().values("pk")[: MAX_COUNTED + 1]
        parts.append(model.objects.filter(pk__in=some).order_by().values_list(Value(kind)))
    return parts[0].union(*parts[1:], all=True)


def queue_lengths(member: Member) -> dict[str, str]:
    """Empty where nothing waits."""
    waiting = list(_kinds_waiting(member))
    lengths = {kind: waiting.count((kind,)) for kind in QUEUES}
    return {k: f"{MAX_COUNTED}+" if n > MAX_COUNTED else str(n or "") for k, n in lengths.items()}


def asked_of(member: Member, character: Character | None = None) -> dict[str, Any]:
    """Drinks, lessons and help that wait for one of the member's characters, or for any."""
    drinks = Drink.objects.to_confirm(member).select_related("drinker", "donor")
    lessons = Request.objects.taught_by(member).unanswered().select_related("character", "teacher")
    helps = with_askers(member).filter(
        status=Help.Status.ASKED, action__status__in=DowntimeAction.UNANSWERED
    )
    if character:
        drinks, lessons = drinks.filter(donor=character), lessons.filter(teacher=character)
    helps = (
        helps.filter(character=character) if character else helps.filter(character__player=member)
    )
    return {
        "drinks_asked": known_drinks(member, drinks[:20]),
        "help_asked": help_asked(member, helps[:20]),
        "lessons_asked": [lesson(member, request) for request in lessons[:20]],
    }

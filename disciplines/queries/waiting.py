"""What waits for a member: the storytellers' queue, and a player's drinks and lessons."""

from typing import Any

from django.db.models import Q, QuerySet

from characters.models import Character, Status
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Help, Request
from disciplines.queries.casework import help_asked, with_askers
from disciplines.queries.evidence import known_drinks, lesson

MAX_COUNTED = 99
QUEUES: dict[str, tuple[type[Request | Drink | DowntimeAction | Character], dict[str, str]]] = {
    "requests": (Request, {"status": Request.Status.PENDING}),
    "drinks": (Drink, {"status": Drink.Status.PENDING}),
    "actions": (DowntimeAction, {"status": DowntimeAction.Status.PENDING}),
    "held": (DowntimeAction, {"status": DowntimeAction.Status.HELD}),
    "replies": (DowntimeAction, {"unread_by": DowntimeAction.Reader.STAFF}),
    "drafts": (Character, {"status": Status.SUBMITTED}),
}


def queue(member: Member, kind: str) -> QuerySet[Any]:
    """For storytellers."""
    model, waiting = QUEUES[kind]
    return model.objects.filter(chronicle_id=member.chronicle_id, **waiting)


def _length(waiting: QuerySet[Any]) -> str:
    # Django is slower to build a count of a slice than to fetch so few rows.
    count = len(waiting.order_by().values_list("status")[: MAX_COUNTED + 1])
    if count > MAX_COUNTED:
        return f"{MAX_COUNTED}+"
    return str(count or "")


def queue_lengths(member: Member) -> dict[str, str]:
    """Empty where nothing waits."""
    return {kind: _length(queue(member, kind)) for kind in QUEUES}


def asked_of(member: Member, characters: list[Character]) -> dict[str, Any]:
    """Drinks, lessons and help that wait for these characters."""
    drinks = Drink.objects.to_confirm(member).filter(donor__in=characters)
    lessons = Request.objects.taught_by(member).unanswered().filter(teacher__in=characters)
    helps = with_askers(member).filter(
        Q(in_time=True),
        character__in=characters,
        status=Help.Status.ASKED,
        action__status__in=DowntimeAction.UNANSWERED,
    )
    # These are mostly empty, and then a prefetch costs nothing, where a wide join must be built.
    helps = helps.select_related(None).prefetch_related("character", "action__character")
    return {
        "drinks_asked": known_drinks(member, drinks.prefetch_related("drinker", "donor")[:20]),
        "lessons_asked": [
            lesson(member, request)
            for request in lessons.prefetch_related("character", "teacher")[:20]
        ],
        "help_asked": help_asked(member, helps[:20]),
    }

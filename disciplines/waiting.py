"""What waits for a member: the storytellers' queue, and a player's drinks and lessons."""

from typing import Any

from django.db.models import QuerySet

from characters.models import Character, Status
from chronicles.models import Member
from disciplines.evidence import draughts, lesson
from disciplines.models import DowntimeAction, Drink, Request

MOST_COUNTED = 99


def queues(member: Member) -> dict[str, QuerySet[Any]]:
    """For storytellers."""
    chronicle = member.chronicle
    return {
        "requests": chronicle.requests.filter(status=Request.Status.PENDING),
        "drinks": chronicle.drinks.filter(status=Drink.Status.PENDING),
        "actions": chronicle.downtime_actions.filter(status=DowntimeAction.Status.PENDING),
        "drafts": chronicle.characters.filter(status=Status.SUBMITTED),
    }


def queue_lengths(member: Member) -> dict[str, str]:
    """Empty where nothing waits. Counting stops early, so a long queue slows no page."""
    lengths = {kind: x.order_by()[: MOST_COUNTED + 1].count() for kind, x in queues(member).items()}
    return {k: f"{MOST_COUNTED}+" if n > MOST_COUNTED else str(n or "") for k, n in lengths.items()}


def asked_of(member: Member, character: Character | None = None) -> dict[str, Any]:
    """Drinks to confirm and lessons to agree to, for one of the member's characters or all."""
    drinks = Drink.objects.to_confirm(member).select_related("drinker", "donor")
    lessons = Request.objects.taught_by(member).unanswered().select_related("character", "teacher")
    if character:
        drinks, lessons = drinks.filter(donor=character), lessons.filter(teacher=character)
    return {
        "drinks_asked": draughts(member, drinks[:20]),
        "lessons_asked": [lesson(member, request) for request in lessons[:20]],
    }

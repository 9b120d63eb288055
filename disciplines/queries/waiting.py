"""What waits for a member: the storytellers' queue, and a player's drinks and lessons."""

from typing import Any
from uuid import UUID

from django.db.models import Func, IntegerField, QuerySet, Subquery

from characters.models import Character, Status
from chronicles.models import Member
from chronicles.queries.prepared import prepared_answers
from disciplines.models import DowntimeAction, Drink, Help, Request
from disciplines.queries.budget import before_deadline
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


@prepared_answers
def _lengths(member: Member) -> dict[str, Subquery]:
    def length(waiting: QuerySet[Any]) -> Subquery:
        first = waiting.order_by().values("pk")[: MAX_COUNTED + 1]
        counted = waiting.model.objects.filter(pk__in=first).order_by()
        return Subquery(counted.values(n=Func("pk", function="COUNT", output_field=IntegerField())))

    return {kind: length(queue(member, kind)) for kind in QUEUES}


def queue_lengths(member: Member) -> dict[str, str]:
    """Empty where nothing waits."""
    lengths = _lengths(member).items()
    return {k: f"{MAX_COUNTED}+" if n > MAX_COUNTED else str(n or "") for k, n in lengths}


@prepared_answers
def _is_asked(ids: list[UUID]) -> dict[str, QuerySet[Any]]:
    return {
        "drinks": Drink.objects.filter(donor__in=ids, status=Drink.Status.PENDING),
        "lessons": Request.objects.pending().filter(teacher__in=ids),
        "helps": Help.objects.filter(character__in=ids, status=Help.Status.ASKED),
    }


def asked_of(member: Member, characters: list[Character]) -> dict[str, Any]:
    """Drinks, lessons and help that wait for these characters."""
    ids, found = [x.pk for x in characters], dict[str, Any]()
    some = _is_asked(ids)
    if some["drinks"]:
        drinks = Drink.objects.to_confirm(member).filter(donor__in=ids)
        found["drinks_asked"] = known_drinks(member, drinks.select_related("drinker", "donor")[:20])
    if some["lessons"]:
        lessons = Request.objects.taught_by(member).unanswered().filter(teacher__in=ids)
        lessons = lessons.select_related("character", "teacher")
        found["lessons_asked"] = [lesson(member, request) for request in lessons[:20]]
    if some["helps"]:
        helps = with_askers(member).filter(character__in=ids, status=Help.Status.ASKED)
        helps = helps.filter(action__status__in=DowntimeAction.UNANSWERED)
        helps = helps.filter(before_deadline("action__period"))
        found["help_asked"] = help_asked(member, helps[:20])
    return found

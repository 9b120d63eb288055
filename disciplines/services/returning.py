"""Giving back the downtime that a death or a retirement ended, when that is undone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character, Hold
from characters.queries.ledger import balance
from chronicles.models import Member
from disciplines.models import DowntimeAction, Drink, Request
from disciplines.queries.budget import budget_in
from disciplines.services import notifications
from disciplines.services.leaving import end_pending
from rulebook.rulesets.rules import Rules

# By model, the id of each record, with that of whoever wrote its held answer if it had one.
Ended = Mapping[str, Mapping[str, str | None]]


def pending_downtime(character: Character) -> list[QuerySet[Any]]:
    """A lesson that is sent back takes with it those of its learner's requests that rest on it."""
    learners = Request.objects.unanswered().filter(teacher=character).values("character")
    return [
        Request.objects.pending().filter(Q(character=character) | Q(character__in=learners)),
        character.drinks.filter(status=Drink.Status.PENDING),
        character.downtime_actions.filter(status__in=DowntimeAction.UNANSWERED),
    ]


def _waiting(character: Character) -> Ended:
    return {
        found.model.__name__: {
            str(pk): str(by) if by else None for pk, by in found.values_list("pk", "decided_by")
        }
        for found in pending_downtime(character)
    }


def end_downtime(member: Member, character: Character) -> Ended:
    """Says what it ended, for `restore_downtime`."""
    before = _waiting(character)
    end_pending(member, character)
    after = _waiting(character)
    return {
        model: {pk: by for pk, by in records.items() if pk not in after[model]}
        for model, records in before.items()
    }


def _closed(model: type[Any], ended: Ended) -> QuerySet[Any]:
    closed = (Request.Status.WITHDRAWN, Request.Status.REJECTED)
    return model.objects.filter(pk__in=list(ended.get(model.__name__, ())), status__in=closed)  # type: ignore[no-any-return]


def _is_taken(request: Request) -> bool:
    """Whether another request has its dot or its drink."""
    others = Request.objects.live().filter(character=request.character_id)
    if request.drink and not Drink.objects.unused().filter(pk=request.drink.pk).exists():
        return True
    later = others.filter(trait=request.trait, number__gt=request.number)
    return later.exists()


def _unaffordable(requests: Sequence[Request]) -> Iterator[Request]:
    """What a storyteller overruled when they were logged stays overruled."""
    needed = Counter[object]()
    for request in requests:
        learner = request.character
        period = request.period
        needed[learner] += request.terms.cost
        needed[learner, period] += request.actions
        lacks_xp = needed[learner] > balance(learner).available
        lacks_actions = period and needed[learner, period] > budget_in(learner, period).left
        if (lacks_xp or lacks_actions) and not request.overruled:
            yield request


def obstacle(rules: Rules, character: Character, ended: Ended) -> str:
    """Why it cannot all come back: her pupils have gone on without her."""
    requests = list(_closed(Request, ended).select_related("character", "period", "drink"))
    pupils = [x for x in requests if x.character != character]
    for request in (*filter(_is_taken, requests), *_unaffordable(pupils)):
        message = _(
            "%(name)s has since used what was set aside for %(what)s, so that cannot come back. "
            "Take back what was logged since, or use Bring back into play."
        )
        return message % {"name": request.character, "what": request.label(rules)}
    return ""


def restore_downtime(ended: Ended) -> None:
    """Call it under the lock."""
    for model in (Drink, Request, DowntimeAction):
        for record in _closed(model, ended):
            record.decided_by_id = ended[model.__name__][str(record.pk)]
            if isinstance(record, DowntimeAction) and record.decided_by_id:
                record.status = DowntimeAction.Status.HELD
            else:
                record.status = model.Status.PENDING
                record.decided_at = None
            if isinstance(record, Request):
                record.reason = ""
                record.hold = Hold.objects.create(character=record.character, xp=record.terms.cost)
            record.save()
            notifications.undecided(record)

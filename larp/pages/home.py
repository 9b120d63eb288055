"""Each role's first page, which answers “what needs me now?”."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from characters.models import Entry, Status
from characters.models.character import UNAPPROVED
from characters.queries.successors import unconfirmed_deaths
from chronicles.core.web.pages import page, show
from chronicles.models import Member, User
from disciplines.models import DowntimeAction, Request
from disciplines.queries.buyer import Buyer
from disciplines.queries.waiting import asked_of, queue_lengths
from story.models import Boon
from story.queries.boons import known_boons, with_parties
from story.queries.events import tonight, with_own_answer

NEWS = timedelta(days=14)


def healthz(request: HttpRequest) -> HttpResponse:
    User.objects.exists()  # ready means that the database answers, and is migrated
    return HttpResponse("ok", content_type="text/plain")


def _discarded(member: Member) -> QuerySet[Entry]:
    """The last entry of each of the member's characters that somebody else has lately withdrawn."""
    later = Entry.objects.filter(character=OuterRef("character"), number__gt=OuterRef("number"))
    last = Entry.objects.filter(
        ~Exists(later),
        character__in=member.characters.filter(status=Status.WITHDRAWN),
        created_at__gte=timezone.now() - NEWS,
    )
    return (
        last.exclude(by=member)
        .exclude(facts__has_key="approved")
        .select_related("character", "by__user")
        .reverse()[:5]
    )


def _as_a_player(member: Member) -> dict[str, Any]:
    living = member.characters.filter(status__in=(Status.ACTIVE, *UNAPPROVED))
    if not (mine := list(living.annotate(note=F("draft__note"))[:10])):
        return {}
    lately = {"character__in": mine, "decided_at__gte": timezone.now() - NEWS}
    decided = Request.objects.filter(**lately).exclude(decided_by=member).order_by("-decided_at")
    actions = DowntimeAction.objects.select_related("character")
    return {
        "mine": [Buyer(member.rules, character) for character in mine],
        "decided": [(x, x.label(member.rules)) for x in decided[:5]],
        "answered": actions.filter(status=DowntimeAction.Status.ANSWERED, **lately).reverse()[:3],
        "unsent": actions.filter(
            character__in=mine, status=DowntimeAction.Status.DRAFT, by=member
        ).exclude(text=""),
        **asked_of(member),
    }


def _as_staff(member: Member) -> dict[str, Any]:
    chronicle, now, lengths = member.chronicle, timezone.now(), queue_lengths(member)
    return {
        "lengths": lengths,
        "waiting": any(lengths.values()),
        "period": chronicle.periods.filter(opens_at__lte=now, closes_at__gte=now).first(),
        "alone": not chronicle.members.present().exclude(pk=member.pk).exists(),
        "deaths": unconfirmed_deaths(member)[:10],
        "no_characters": not chronicle.characters.exists(),
    }


@page()
def home(request: HttpRequest, member: Member) -> HttpResponse:
    context = _as_a_player(member) | (_as_staff(member) if member.is_storyteller else {})
    game = with_own_answer(member).filter(date__gte=tonight(member)).last()
    waiting = with_parties(Boon.objects.waiting_for(member))[:10]
    context["boons_waiting"] = known_boons(member, waiting)
    return show(request, "home.html", None, game=game, discarded=_discarded(member), **context)


@page()
def more(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "more.html")

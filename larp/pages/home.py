"""Each role's first page, which answers “what needs me now?”."""

from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from characters.models import Character, Entry, Status
from characters.models.character import UNAPPROVED
from characters.queries.successors import unconfirmed_deaths
from chronicles.core.counting import Rows, count
from chronicles.core.web.pages import page, show
from chronicles.core.web.paging import first_page
from chronicles.models import Member, User
from chronicles.queries.settings import webhook_of
from disciplines.models import DowntimeAction, Request
from disciplines.queries.buyer import Buyer
from disciplines.queries.waiting import asked_of, queue_lengths
from larp.pages.first_steps import first_steps
from story.models import Boon, Delivery, Group, Membership, Notice
from story.models.notices import altered_for
from story.queries.boons import known_boons, with_parties
from story.queries.events import tonight, with_own_answer
from story.queries.notices import heard
from story.queries.plots import untouched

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


def _actions(member: Member, mine: list[Character]) -> dict[str, list[DowntimeAction]]:
    states, reader = DowntimeAction.Status, DowntimeAction.Reader.PLAYER
    kinds = {
        "answered": Q(status=states.ANSWERED, decided_at__gte=timezone.now() - NEWS),
        "unsent": Q(status=states.DRAFT, by=member) & ~Q(text=""),
        "written_to": Q(unread_by=reader),
    }
    found = DowntimeAction.objects.filter(reduce(or_, kinds.values()), character__in=mine)
    found = found.filter(~altered_for("character", "pk"))
    actions = list(found.annotate(**{f"is_{name}": x for name, x in kinds.items()}).reverse()[:60])
    return {name: [x for x in actions if getattr(x, f"is_{name}")][:5] for name in kinds}


def _as_a_player(member: Member, own: list[Character]) -> dict[str, Any]:
    mine = [x for x in own if x.status in (Status.ACTIVE, *UNAPPROVED)][:10]
    withdrawn = any(x.status == Status.WITHDRAWN for x in own)
    context = {"discarded": _discarded(member) if withdrawn else ()}
    if not mine:
        return context
    lately = Request.objects.filter(character__in=mine, decided_at__gte=timezone.now() - NEWS)
    decided = lately.exclude(decided_by=member).order_by("-decided_at")
    return {
        **context,
        "mine": [Buyer(member.rules, character) for character in mine],
        "decided": [(x, x.label(member.rules)) for x in decided[:5]],
        **_actions(member, mine),
        **asked_of(member, own),
    }


def _story(member: Member, own: list[UUID]) -> dict[str, Any]:
    context: dict[str, Any] = {}
    some = count(
        told=Rows(Delivery, member=member.pk, read_at=None),
        heard=Rows(Delivery, character=own, read_at=None),
        debts=Rows(Boon, debtor=own, status=[Boon.Status.PENDING, Boon.Status.CALLED]),
        harpy=Rows(Membership, character=own, group=Rows(Group, keeps_court=True)),
    )
    if some["told"] or some["heard"]:
        context["heard"] = [heard(x) for x in Notice.objects.unread_by(member)[:10]]
    if some["debts"] or some["harpy"] or member.is_storyteller:
        waiting = with_parties(Boon.objects.waiting_for(member))[:10]
        context["boons_waiting"] = known_boons(member, waiting)
    return context


def _as_staff(member: Member) -> dict[str, Any]:
    chronicle, now, lengths = member.chronicle, timezone.now(), queue_lengths(member)
    return {
        "lengths": lengths,
        "waiting": any(lengths.values()),
        "period": chronicle.periods.filter(opens_at__lte=now, closes_at__gte=now).first(),
        "deaths": unconfirmed_deaths(member)[:10],
        "untouched": first_page(untouched(member).values("id", "name"), 8),
        "webhook": member.is_admin and webhook_of(chronicle),
        "first_steps": first_steps(member),
    }


@page()
def home(request: HttpRequest, member: Member) -> HttpResponse:
    own = list(member.characters.annotate(note=F("draft__note")))
    member.character_ids = [x.pk for x in own]
    context = _as_a_player(member, own) | _story(member, member.character_ids)
    context |= _as_staff(member) if member.is_storyteller else {}
    game = with_own_answer(member).filter(date__gte=tonight(member)).last()
    return show(request, "home.html", None, game=game, **context)


@page()
def more(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "more.html")

"""Each role's first page, which answers “what needs me now?”."""

from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from characters.models import Character, Entry, Status
from characters.models.character import UNAPPROVED
from characters.models.memory import NOT_FORGOTTEN
from characters.queries.successors import unconfirmed_deaths
from chronicles.core.links import to
from chronicles.models import Concern, GameDate, Member, User
from chronicles.queries.paging import first_page
from chronicles.queries.safety import conduct_to_accept, recent_changes
from chronicles.queries.settings import webhook_of
from conflicts.models import Scene
from conflicts.queries import waiting
from conflicts.queries.calls import calls_of
from disciplines.models import DowntimeAction, Request
from disciplines.queries.buyer import Buyer
from disciplines.queries.waiting import asked_of, queue_lengths
from story.models import Boon, Notice
from story.queries.boons import known_boons, with_parties
from story.queries.events import own_answer, tonight
from story.queries.notices import heard
from story.queries.plots import untouched
from web.common.guests import VISIT_OVER
from web.common.pages import page, show
from web.home.pages.first_steps import first_steps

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


ACTION_NEWS = ("answered", "unsent", "written_to")


def _action_news(member: Member, mine: list[UUID], since: datetime) -> QuerySet[DowntimeAction]:
    states = DowntimeAction.Status
    reader = DowntimeAction.Reader.PLAYER
    kinds = {
        "is_answered": Q(status=states.ANSWERED, decided_at__gte=since) & NOT_FORGOTTEN,
        "is_unsent": Q(status=states.DRAFT, by=member) & ~Q(text=""),
        "is_written_to": Q(unread_by=reader),
    }
    found = DowntimeAction.objects.filter(character__in=mine).as_believed()
    return found.filter(reduce(or_, kinds.values())).annotate(**kinds).reverse()[:60]


def _decided(member: Member, mine: list[UUID], since: datetime) -> QuerySet[Request]:
    lately = Request.objects.filter(character__in=mine, decided_at__gte=since)
    return lately.exclude(decided_by=member).order_by("-decided_at")[:5]


def _as_a_player(member: Member, own: list[Character]) -> dict[str, Any]:
    playing = {x.pk for x in own if x.is_active}
    present = [x for x in own if x.status in (Status.ACTIVE, *UNAPPROVED)]
    mine = [x for x in present if not x.rewrite_of_id or x.rewrite_of_id in playing][:10]
    withdrawn = any(x.status == Status.WITHDRAWN for x in own)
    former = [x for x in own if x.status in (Status.RETIRED, Status.DEAD)]
    context = {"discarded": _discarded(member) if withdrawn else (), "former": former}
    if not (mine or former):
        return context
    ids = [x.pk for x in (*mine, *former)]  # an answer may be what killed her
    since = timezone.now() - NEWS
    actions = _action_news(member, ids, since)
    return {
        **context,
        "mine": [Buyer(member.rules, character) for character in mine],
        "decided": [(x, x.label(member.rules)) for x in _decided(member, ids, since)],
        **{kind: [x for x in actions if getattr(x, f"is_{kind}")][:5] for kind in ACTION_NEWS},
        **asked_of(member, own),
    }


def _story(member: Member) -> dict[str, Any]:
    boons = with_parties(Boon.objects.waiting_for(member))[:10]
    return {
        "heard": [heard(x) for x in Notice.objects.unread_by(member)[:10]],
        "boons_waiting": known_boons(member, boons),
    }


def _as_staff(member: Member) -> dict[str, Any]:
    chronicle = member.chronicle
    now = timezone.now()
    lengths = queue_lengths(member)
    steps = first_steps(member)
    return {
        "lengths": lengths,
        "waiting": any(lengths.values()),
        "period": chronicle.periods.filter(opens_at__lte=now, closes_at__gte=now).first(),
        "deaths": unconfirmed_deaths(member)[:10],
        "untouched": () if steps else first_page(untouched(member).values("id", "name"), 8),
        "webhook": member.is_admin and webhook_of(chronicle),
        "first_steps": steps,
    }


def _rare_news(member: Member) -> dict[str, Any]:
    """Mostly there is none of these, which one query finds out."""
    questions = {f"asked_{place}": x for place, x in enumerate(waiting.for_an_answer(member))}
    lists: dict[str, QuerySet[Any]] = {
        "calls": calls_of(member),
        "safety_changes": recent_changes(member)[:3],
        "unread_concerns": Concern.objects.unread_by(member),
        "conduct_to_accept": conduct_to_accept(member),
    }
    exists = {name: Exists(found) for name, found in (questions | lists).items()}
    answers = Member.objects.values_list(*exists.values()).get(pk=member.pk)
    has = dict(zip(exists, answers, strict=True))
    return {
        "to_answer": sum(found.count() for name, found in questions.items() if has[name]),
        "calls": lists["calls"] if has["calls"] else (),
        "safety_changes": lists["safety_changes"] if has["safety_changes"] else (),
        "has_unread_concerns": has["unread_concerns"],
        "has_conduct_to_accept": has["conduct_to_accept"],
    }


def _next_game(member: Member) -> GameDate | None:
    coming = member.chronicle.games.filter(date__gte=tonight(member))
    return coming.annotate(rsvp=own_answer(member)).last()


@page()
def home(request: HttpRequest, member: Member) -> HttpResponse:
    own = list(member.characters.annotate(note=F("draft__note")))
    if member.is_past_guest:
        visitor = max((x for x in own if x.visitor), key=lambda x: x.created_at)
        messages.info(request, VISIT_OVER)
        return redirect(to(member, "sheet", visitor.pk))
    member.character_ids = [x.pk for x in own]
    context = _as_a_player(member, own) | _story(member) | _rare_news(member)
    context["scenes"] = first_page(Scene.objects.visible_to(member).open(), 8)
    context |= _as_staff(member) if member.is_storyteller else {}
    return show(request, "home/home.html", None, game=_next_game(member), **context)


@page()
def more(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "home/more.html")

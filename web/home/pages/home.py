"""Each role's first page, which answers “what needs me now?”."""

from collections import defaultdict
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from characters.models import Attendance, Character, Claim, News, Status
from characters.models.character import UNAPPROVED
from characters.queries.claims import on_offer
from characters.queries.successors import unconfirmed_deaths
from chronicles.core.links import to
from chronicles.models import Concern, GameDate, Member, Message, User
from chronicles.queries.paging import first_page
from chronicles.queries.safety import conduct_to_accept, recent_changes
from chronicles.queries.settings import webhook_of
from conflicts.models import Deed, Question, Scene
from conflicts.queries import waiting
from disciplines.models import DowntimeAction, GapRequest
from disciplines.queries.buyer import Buyer
from disciplines.queries.gaps import is_moving_in
from disciplines.queries.shelf import why_not_take
from disciplines.queries.waiting import queue_lengths
from story.models import Boon, PhoneRecord
from story.queries.boons import known_boons, with_parties
from story.queries.events import own_answer, tonight
from story.queries.inbox import unread_on_home
from story.queries.plots import untouched
from web.common import live
from web.common.guests import VISIT_OVER
from web.common.pages import page, show
from web.home.pages import calls
from web.home.pages.first_steps import first_steps

MAX_SHOWN = 10
# By the names that their templates know.
CARDS = {
    News.Kind.DRINK: "drinks_asked",
    News.Kind.LESSON: "lessons_asked",
    News.Kind.HELP: "help_asked",
    News.Kind.NOTICE: "heard",
}


def healthz(request: HttpRequest) -> HttpResponse:
    User.objects.exists()  # ready means that the database answers, and is migrated
    return HttpResponse("ok", content_type="text/plain")


def _as_a_player(member: Member, own: list[Character]) -> dict[str, Any]:
    playing = {x.pk for x in own if x.is_active}
    present = [x for x in own if x.status in (Status.ACTIVE, *UNAPPROVED)]
    mine = [x for x in present if not x.rewrite_of_id or x.rewrite_of_id in playing][:10]
    is_new = not (mine or member.is_storyteller)
    return {
        "mine": [Buyer(member.rules, character) for character in mine],
        "moving_in": [x.pk for x in mine if is_moving_in(member.rules, x)],
        "may_take": is_new and not why_not_take(member),
        "may_claim": is_new and on_offer(member).exists(),
        "has_claimed": is_new and Claim.objects.filter(member=member).pending().exists(),
        "former": [x for x in own if x.status in (Status.RETIRED, Status.DEAD)],
    }


def _unread(member: Member) -> dict[str, Any]:
    """What can be answered or read on the spot is a card, and the rest are lines."""
    items = unread_on_home(member)
    boons = known_boons(member, with_parties(Boon.objects.waiting_for(member))[:MAX_SHOWN])
    on_cards = {x.id for x in boons}
    lines = [x for x in items if not x.card and x.row.about not in on_cards]
    cards = {name: [x.card for x in items if x.kind == kind] for kind, name in CARDS.items()}
    lists: dict[str, list[Any]] = {"news": lines, **cards}
    return {
        **{name: found[:MAX_SHOWN] for name, found in lists.items()},
        "more_news": any(len(found) > MAX_SHOWN for found in lists.values()),
        "boons_waiting": boons,
    }


def _unsent(member: Member) -> QuerySet[DowntimeAction]:
    drafts = DowntimeAction.objects.filter(status=DowntimeAction.Status.DRAFT, by=member)
    return drafts.filter(character__in=member.character_ids).exclude(text="").reverse()[:5]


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
        "is_empty": bool(steps) and not steps["characters"],
        "first_steps": {} if member.hides_first_steps else steps,
    }


def _rare_news(member: Member) -> dict[str, Any]:
    """Mostly there is none of these, which one query finds out."""
    questions = {f"asked_{place}": x for place, x in enumerate(waiting.for_an_answer(member))}
    lists: dict[str, QuerySet[Any]] = {
        "safety_changes": recent_changes(member)[:3],
        "unread_concerns": Concern.objects.unread_by(member),
        "conduct_to_accept": conduct_to_accept(member),
        "unsent": _unsent(member),
    }
    if member.is_storyteller:
        lists |= {
            "questions": Question.objects.visible_to(member).waiting(),
            "claims": Claim.objects.visible_to(member).pending(),
            "gaps": GapRequest.objects.visible_to(member).waiting(),
            "held_records": PhoneRecord.objects.waiting_for(member),
            "undelivered": Message.objects.visible_to(member).failed(),
        }
    exists = {name: Exists(found) for name, found in (questions | lists).items()}
    answers = Member.objects.values_list(*exists.values()).get(pk=member.pk)
    has = defaultdict(bool, zip(exists, answers, strict=True))
    return {
        "to_answer": sum(found.count() for name, found in questions.items() if has[name]),
        "has_questions": has["questions"],
        "safety_changes": lists["safety_changes"] if has["safety_changes"] else (),
        "unsent": lists["unsent"] if has["unsent"] else (),
        "claims": lists["claims"].count() if has["claims"] else 0,
        "held_records": lists["held_records"].count() if has["held_records"] else 0,
        "gaps": lists["gaps"].count() if has["gaps"] else 0,
        "has_undelivered": has["undelivered"],
        "has_unread_concerns": has["unread_concerns"],
        "has_conduct_to_accept": has["conduct_to_accept"],
    }


def _must_confirm(user: User | None) -> bool:
    return bool(settings.SENDS_MAIL and user and user.email and not user.has_confirmed_email)


def _has_ended(member: Member, game: GameDate) -> bool:
    ended = Deed.objects.filter(chronicle_id=member.chronicle_id).nights_ends()
    return game.attendance.filter(
        Exists(ended.filter(created_at__gt=OuterRef("created_at")))
    ).exists()


def _next_game(member: Member) -> GameDate | None:
    today = tonight(member)
    coming = member.chronicle.games.filter(date__gte=today).reverse()
    if not member.is_storyteller:
        hers = Attendance.objects.filter(game=OuterRef("pk"), character__in=member.character_ids)
        coming = coming.annotate(rsvp=own_answer(member), is_checked_in=Exists(hers))
    return next((x for x in coming if x.date > today or not _has_ended(member, x)), None)


@page()
def home(request: HttpRequest, member: Member) -> HttpResponse:
    if live.seen(request):
        return calls.poll(request, member)
    own = list(member.characters.annotate(note=F("draft__note"), gap_note=F("gap_request__note")))
    if member.is_past_guest:
        visitor = max((x for x in own if x.visitor), key=lambda x: x.created_at)
        messages.info(request, VISIT_OVER)
        return redirect(to(member, "sheet", visitor.pk))
    member.character_ids = [x.pk for x in own]
    context = _as_a_player(member, own) | _unread(member) | _rare_news(member)
    context["must_confirm"] = _must_confirm(member.user)
    context["panel"] = calls.panel(request, member, context["has_questions"])
    context["scenes"] = first_page(Scene.objects.visible_to(member).open(), 8)
    context |= _as_staff(member) if member.is_storyteller else {}
    return show(request, "home/home.html", None, game=_next_game(member), **context)


@page()
def more(request: HttpRequest, member: Member) -> HttpResponse:
    has_hidden_steps = member.is_storyteller and member.hides_first_steps and first_steps(member)
    return show(request, "home/more.html", has_hidden_steps=has_hidden_steps)

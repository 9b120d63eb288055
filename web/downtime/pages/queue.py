"""The storytellers' queue."""

from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.layout import lineage
from chronicles.core.links import to
from chronicles.models import Member, Role
from disciplines.models import DowntimeAction
from disciplines.queries import evidence
from disciplines.queries.casework import to_answer
from disciplines.queries.gaps import waiting_gaps
from disciplines.queries.waiting import queue, queue_lengths
from disciplines.services import learning
from web.common.pages import back, button, cleaned, done, page, show
from web.common.paging import paged
from web.downtime.forms.queue import ApprovalForm, QueueForm

Status = DowntimeAction.Status
PAGE = 12
TABS = ("requests", "drinks", "actions", "drafts")


@page()
def downtime(request: HttpRequest, member: Member) -> HttpResponse:
    """The queue for storytellers; for a player, their character's downtime."""
    if member.is_storyteller:
        return _queue(request, member)
    playing = list(member.characters.active())
    if len(playing) == 1:
        return redirect(to(member, "character-downtime", playing[0].id))
    return show(request, "downtime/choose.html", characters=playing)


def _named(member: Member, q: str) -> QuerySet[Character]:
    return Character.objects.open_to(member).search(q)


def _listed(
    member: Member, tab: str, q: str = "", kind: str = "", decided: str = "", whose: str = ""
) -> Any:
    found = queue(member, tab)
    chronicle = member.chronicle
    if tab == "drafts":
        return found.search(q).select_related("player__user")  # type: ignore[attr-defined]
    if tab == "actions":
        written = DowntimeAction.objects.visible_to(member)
        found = written.filter(status__in=DowntimeAction.UNANSWERED)
        if decided:
            found = written.filter(status=Status.ANSWERED) | written.unsent()
        if whose:
            found = (
                found.filter(assigned_to=member) if whose == "mine" else queue(member, "replies")
            )
    elif decided:
        found = getattr(chronicle, tab).exclude(status="pending")
    if tab == "requests" and kind:
        dots = Q(trait__startswith="discipline:")
        found = found.filter(dots if kind == "discipline" else ~dots)
    if q:
        link = "drinker__in" if tab == "drinks" else "character__in"
        found = found.filter(**{link: _named(member, q)})
    related = {"requests": evidence.RELATED, "drinks": ("drinker", "donor__player")}
    found = found.select_related(*related.get(tab, ("character", "assigned_to__user")))
    return found.reverse() if decided else found


def _queue(request: HttpRequest, member: Member) -> HttpResponse:
    form = QueueForm(request.GET)
    lengths = queue_lengths(member)
    form.is_valid()
    tab = asked if (asked := request.GET.get("tab", "")) in TABS else "requests"
    listed = _listed(member, tab, **form.cleaned_data)
    shown = paged(request, listed, PAGE)
    context: dict[str, Any] = {"form": form, "tab": tab, "lengths": lengths, "page": shown}
    # News of a filled-in sheet leads here, and must not find only an empty list.
    context["has_gaps"] = (tab == "drafts" or not shown) and waiting_gaps(member).exists()
    if tab == "requests":
        context["cases"] = evidence.cases(member, shown)
    elif tab == "drinks":
        context["known_drinks"] = [
            (x, evidence.absence(member, x.drink.donor))
            for x in evidence.known_drinks(member, shown)
        ]
    elif tab == "drafts":
        context["drafts"] = [(x, lineage(member.rules, x.sheet)) for x in shown]
    else:
        context["first"] = to_answer(member).values_list("pk", flat=True).first()
    return show(request, "downtime/queue.html", None, **context)


@button(Role.STORYTELLER)
def approve_many(request: HttpRequest, member: Member) -> HttpResponse:
    outcomes = learning.approve_many(member, cleaned(ApprovalForm(request.POST))["requests"])
    for left, why in outcomes.items():
        if why:
            messages.error(request, f"{left.character}, {left.label(member.rules)}: {why}")
    count = sum(not why for why in outcomes.values())
    return done(
        request, _("Approved: %(n)d.") % {"n": count} if count else "", back(request, member)
    )

"""The storytellers' queue."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member, Role
from chronicles.web.pages import back, button, cleaned, done, page, posted, show, to
from chronicles.web.paging import paged
from disciplines import evidence
from disciplines.forms.learning import AnswerForm
from disciplines.forms.staff import ApprovalForm, QueueForm
from disciplines.models import DowntimeAction
from disciplines.services import actions, learning
from disciplines.waiting import queue, queue_lengths

Status = DowntimeAction.Status


@page()
def downtime(request: HttpRequest, member: Member) -> HttpResponse:
    """The queue for storytellers; for a player, their character's downtime."""
    if member.is_storyteller:
        return _queue(request, member)
    playing = list(member.characters.active())
    if len(playing) == 1:
        return redirect(to(member, "character-downtime", playing[0].id))
    return show(request, "disciplines/choose.html", characters=playing)


def _listed(member: Member, tab: str, q: str = "", kind: str = "", decided: str = "") -> Any:
    found, chronicle = queue(member, tab), member.chronicle
    if tab == "drafts":
        return found.search(q).select_related("player__user")  # type: ignore[attr-defined]
    if tab == "actions":
        statuses = [Status.ANSWERED] if decided else [Status.PENDING, Status.HELD]
        found = chronicle.downtime_actions.filter(status__in=statuses)
    elif decided:
        found = getattr(chronicle, tab).exclude(status="pending")
    if tab == "requests" and kind:
        dots = Q(trait__startswith="discipline:")
        found = found.filter(dots if kind == "discipline" else ~dots)
    if q:
        whose = "drinker__in" if tab == "drinks" else "character__in"
        found = found.filter(**{whose: Character.objects.open_to(member).search(q)})
    related = {"requests": evidence.RELATED, "drinks": ("drinker", "donor")}
    found = found.select_related(*related.get(tab, ("character", "period")))
    return found.reverse() if decided else found


def _queue(request: HttpRequest, member: Member) -> HttpResponse:
    form, lengths = QueueForm(request.GET), queue_lengths(member)
    form.is_valid()
    tab = asked if (asked := request.GET.get("tab", "")) in lengths else "requests"
    shown = paged(request, _listed(member, tab, **form.cleaned_data), 12)
    context: dict[str, Any] = {"form": form, "tab": tab, "lengths": lengths, "page": shown}
    if tab == "requests":
        context["cases"] = evidence.cases(member, shown)
    elif tab == "drinks":
        context["draughts"] = evidence.draughts(member, shown)
    elif tab == "actions":
        context["held"] = member.chronicle.downtime_actions.filter(status=Status.HELD).count()
    return show(request, "disciplines/queue.html", None, **context)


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


@page(Role.STORYTELLER)
def answer(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    submitted = DowntimeAction.objects.visible_to(member).exclude(status=Status.DRAFT)
    action = get_object_or_404(submitted, pk=id)
    form = AnswerForm(posted(request), initial={"answer": action.answer})
    if form.is_valid():
        with form.catching():
            action = actions.answer_action(member, action, **form.cleaned_data)
            tab = to(member, "downtime") + "?tab=actions"
            return done(request, f"{action.get_status_display()}.", tab)
        action.refresh_from_db()
    return show(request, "disciplines/answer.html", action=action, form=form)


@button(Role.STORYTELLER)
def release(request: HttpRequest, member: Member) -> HttpResponse:
    message = _("Answers released: %(n)d.") % {"n": actions.release_answers(member)}
    return done(request, message, back(request, member))

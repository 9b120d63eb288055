"""One character's downtime: requests, drinks, and actions in free text."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.core.shown import as_shown
from chronicles.models import Member
from chronicles.queries.paging import Page
from disciplines.models import DowntimeAction, Help
from disciplines.queries import evidence, summaries
from disciplines.queries.budget import before_deadline
from disciplines.queries.buyer import Buyer
from disciplines.queries.casework import help_asked, plan_of, with_askers
from disciplines.queries.waiting import asked_of
from disciplines.services import actions, casework
from rulebook.learning.checks import THRALL_DRINKS
from web.common.forms import ReasonForm
from web.common.pages import back, button, cleaned, done, is_htmx, page, posted, show
from web.common.paging import paged
from web.downtime.forms.actions import ActionForm, CommentForm
from web.sheets.pages.sheets import open_character


@page()
def of_character(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    written = DowntimeAction.objects.visible_to(member).filter(character=character)
    answered = with_askers(member).filter(character=character).exclude(status=Help.Status.ASKED)
    lists: tuple[Page[Any], ...] = (
        paged(
            request,
            character.requests.select_related(*evidence.RELATED[1:]).order_by("-number"),
            10,
        ),
        paged(request, written.annotate(in_time=before_deadline()).reverse(), 10),
        paged(request, character.drinks.select_related("donor").reverse(), 10),
    )
    return show(
        request,
        "downtime/downtime.html",
        character=character,
        buyer=Buyer(member.rules, character),
        cases=evidence.cases(member, lists[0]),
        actions=[action.as_seen_by(member) for action in lists[1]],
        known_drinks=evidence.known_drinks(member, lists[2]),
        helping=help_asked(member, answered.reverse()[:10]),
        lessons=evidence.lessons_given(member, character),
        thrall=THRALL_DRINKS,
        page=max(lists, key=lambda shown: shown.has_next),
        **asked_of(member, [character]),
    )


@page()
def write_action(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    draft = character.downtime_actions.filter(status=DowntimeAction.Status.DRAFT, by=member).last()
    buyer = Buyer(member.rules, character)
    form = ActionForm(posted(request), member, buyer, draft)
    if form.is_valid():
        with form.catching():
            data = form.cleaned_data
            shown = None if "submit" in request.POST else data["shown"]
            draft = actions.save_action(
                member, character, data["text"], data["id"], shown, **form.plan()
            )
            if is_htmx(request):
                saved = as_shown(summaries.of_draft_action(draft))
                return show(request, "downtime/action.html#saved", 200, draft=draft, saved=saved)
            if "submit" not in request.POST:
                return done(request, _("Saved as a draft. It is not submitted."), request.path)
            actions.submit_action(member, draft, data["override"])
            return done(request, _("Submitted."), to(member, "character-downtime", id))
    template = "downtime/action.html" + ("#unsaved" if is_htmx(request) else "")
    submitted = character.downtime_actions.exclude(status=DowntimeAction.Status.DRAFT).count()
    return show(
        request,
        template,
        character=character,
        buyer=buyer,
        form=form,
        draft=draft,
        saved=as_shown(summaries.of_draft_action(draft)) if draft else "",
        submitted=submitted,
        last=character.downtime_actions.filter(
            by=member, status__in=DowntimeAction.UNANSWERED
        ).last(),
    )


@button()
def withdraw_action(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    override = cleaned(ReasonForm(request.POST))["override"]
    withdrawn = actions.withdraw_action(member, DowntimeAction(pk=id), override)
    is_free = DowntimeAction.objects.filter(before_deadline()).contains(withdrawn)
    message = _("Withdrawn. The action is free again.") if is_free else _("Withdrawn.")
    return done(request, message, back(request, member))


@page()
def action(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    """As its player sees it. Staff have the page where they answer."""
    found = get_object_or_404(DowntimeAction.objects.submitted_to(member), pk=id)
    form = CommentForm(posted(request))
    if form.is_valid():
        with form.catching():
            casework.comment(member, found, **form.cleaned_data)
            return done(request, _("Sent."), back(request, member))
    return show(
        request,
        "downtime/thread.html",
        action=found.as_seen_by(member),
        comments=found.comments.visible_to(member),
        unread=found.unread_by == found.Reader.PLAYER,
        form=form,
        plan=plan_of(member, found),
    )


@button()
def mark_read(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    casework.mark_thread_read(member, DowntimeAction(pk=id))
    return done(request, "", back(request, member))


@button()
def help(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    agreed = request.POST.get("do") == "agree"
    override = cleaned(ReasonForm(request.POST))["override"]
    casework.answer_for_helper(member, Help(pk=id), agreed, override)
    return done(request, _("Agreed.") if agreed else _("Declined."), back(request, member))

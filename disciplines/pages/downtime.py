"""One character's downtime: requests, drinks, and actions in free text."""

from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from characters.pages.sheets import open_character
from chronicles.core.web.pages import back, button, done, is_htmx, page, posted, show, to
from chronicles.core.web.paging import Page, paged
from chronicles.models import Member
from disciplines.forms.learning import ActionForm, DrinkForm
from disciplines.models import DowntimeAction, Drink
from disciplines.queries import evidence
from disciplines.queries.buyer import Buyer
from disciplines.queries.waiting import asked_of
from disciplines.services import actions, drinks
from rulebook.learning.checks import THRALL_DRINKS


@page()
def of_character(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    written = DowntimeAction.objects.visible_to(member).filter(character=character)
    lists: tuple[Page[Any], ...] = (
        paged(
            request,
            character.requests.select_related(*evidence.RELATED[1:]).order_by("-number"),
            10,
        ),
        paged(request, written.reverse(), 10),
        paged(request, character.drinks.select_related("donor").reverse(), 10),
    )
    return show(
        request,
        "disciplines/downtime.html",
        character=character,
        buyer=Buyer(member.rules, character),
        cases=evidence.cases(member, lists[0]),
        actions=[action.as_seen_by(member) for action in lists[1]],
        known_drinks=evidence.known_drinks(member, lists[2]),
        lessons=evidence.lessons_given(member, character),
        thrall=THRALL_DRINKS,
        page=max(lists, key=lambda shown: shown.has_next),
        **asked_of(member, character),
    )


@page()
def drink(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    form = DrinkForm(posted(request), member, character, initial=request.GET.dict())
    if form.is_valid():
        with form.catching():
            logged = drinks.log_drink(member, character, **form.cleaned_data)
            count = evidence.bonds([character.id]).get((character.id, logged.donor_id), 0)
            message = _("Logged. This is drink %(count)d from %(donor)s, and %(n)d make a thrall.")
            if logged.status == Drink.Status.PENDING:
                count, message = count + 1, message + " " + _("It counts once it is confirmed.")
            facts = {"count": count, "donor": logged.donor, "n": THRALL_DRINKS}
            return done(request, message % facts, to(member, "character-downtime", id))
    return show(request, "disciplines/drink.html", character=character, form=form)


@page()
def write_action(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    draft = character.downtime_actions.filter(status=DowntimeAction.Status.DRAFT, by=member).last()
    initial = {"id": draft.id, "text": draft.text} if draft else {"id": uuid4()}
    form = ActionForm(posted(request), initial=initial)
    if form.is_valid():
        with form.catching():
            data = form.cleaned_data
            seen = None if "submit" in request.POST else data["seen"]
            draft = actions.save_action(member, character, data["text"], data["id"], seen)
            if is_htmx(request):
                return show(request, "disciplines/action.html#saved", 200, draft=draft)
            if "submit" not in request.POST:
                return done(request, _("Saved as a draft. It is not submitted."), request.path)
            actions.submit_action(member, draft, data["override"])
            return done(request, _("Submitted."), to(member, "character-downtime", id))
    template = "disciplines/action.html" + ("#unsaved" if is_htmx(request) else "")
    buyer = Buyer(member.rules, character)
    submitted = character.downtime_actions.exclude(status=DowntimeAction.Status.DRAFT).count()
    return show(
        request,
        template,
        character=character,
        buyer=buyer,
        form=form,
        draft=draft,
        submitted=submitted,
    )


@button()
def withdraw_action(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    actions.withdraw_action(member, DowntimeAction(pk=id))
    return done(request, _("Withdrawn. The action is free again."), back(request, member))

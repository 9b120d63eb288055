from functools import partial
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member, Role
from disciplines.models import Period
from disciplines.queries import summaries
from disciplines.queries.budget import silent_in, to_remind
from disciplines.queries.waiting import queue_lengths
from disciplines.services.periods import change_period, grant_allowance, open_period
from story.services import reminders
from web.common.pages import button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.downtime.forms.periods import AllowanceForm, ChangePeriodForm, PeriodForm, WhoseForm


@page(Role.STORYTELLER)
def periods(request: HttpRequest, member: Member) -> HttpResponse:
    form = PeriodForm(posted(request), initial=PeriodForm.suggestion(member))
    if form.is_valid():
        with form.catching():
            opened = open_period(member, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "period", opened.id))
    shown = paged(request, member.chronicle.periods.all())
    return show(
        request, "downtime/periods.html", form=form, page=shown, lengths=queue_lengths(member)
    )


@page(Role.STORYTELLER, edits=True)
def period(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    period = get_object_or_404(member.chronicle.periods, pk=id)
    allowing = "allow" in request.POST
    form = ChangePeriodForm(None if allowing else posted(request), initial=vars(period))
    allowance = AllowanceForm(request.POST if allowing else None, member)
    allow = partial(grant_allowance, shown=request.POST.get("shown"))
    for sent, change in ((form, change_period), (allowance, allow)):
        if sent.is_valid():
            with sent.catching():
                change(member, period, **sent.cleaned_data)
                return done(request, _("Saved."), request.path)
    return show(
        request,
        "downtime/period.html",
        period=period,
        form=form,
        allowance=allowance,
        allowances=period.allowances.granted().select_related("character"),
        summary=list(summaries.of_allowances(period)),
        page=paged(request, silent_in(period)),
        to_remind=to_remind(member, period).values("player").distinct().count(),
        lengths=queue_lengths(member),
    )


@button(Role.STORYTELLER)
def end_allowance(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = cleaned(WhoseForm(request.POST))["character"]
    shown = request.POST.get("shown")
    grant_allowance(member, Period(pk=id), Character(pk=character), 0, None, shown)
    return done(request, _("Taken back."), to(member, "period", id))


@button(Role.STORYTELLER)
def remind(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    if told := reminders.remind(member, Period(pk=id)):
        message = ngettext("%d player is reminded.", "%d players are reminded.", told) % told
    else:
        message = _("Nobody is left to remind. A player is reminded at most once in an hour.")
    return done(request, message, to(member, "period", id))

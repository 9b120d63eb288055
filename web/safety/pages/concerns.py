from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Concern, Member
from chronicles.queries.safety import concerns_of, not_yet_readers, possible_readers
from chronicles.services import concerns
from web.common.pages import button, done, page, posted, show
from web.common.safety import for_safety
from web.safety.forms.safety import ConcernForm, MessageForm


@for_safety
@page()
def write(request: HttpRequest, member: Member) -> HttpResponse:
    holders = list(possible_readers(member))
    form = ConcernForm(posted(request), holders)
    if form.is_valid():
        with form.catching():
            shown = request.POST.get("shown")
            concern = concerns.raise_concern(member, shown=shown, **form.cleaned_data)
            return done(request, "", to(member, "concern", concern.pk))
    return show(request, "safety/new_concern.html", form=form, holders=holders)


@for_safety
@page()
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    concern = get_object_or_404(concerns_of(member), pk=id)
    form = MessageForm(posted(request))
    if form.is_valid():
        with form.catching():
            concerns.add_message(member, concern, **form.cleaned_data)
            return done(request, _("Added."), request.path)
    if Concern.objects.unread_by(member).filter(pk=id).exists():
        concerns.mark_read(member, concern)
    is_own = concern.by_id == member.pk
    return show(
        request,
        "safety/concern.html",
        concern=concern,
        form=form,
        thread=concern.messages.select_related("by__user"),
        is_own=is_own,
        others=not_yet_readers(member, concern) if is_own else (),
    )


@for_safety
@button()
def let_in(request: HttpRequest, member: Member, id: UUID, holder: UUID) -> HttpResponse:
    concerns.let_in(member, Concern(pk=id), holder)
    return done(request, _("They can read it now."), to(member, "concern", id))


@for_safety
@button()
def leave_out(request: HttpRequest, member: Member, id: UUID, holder: UUID) -> HttpResponse:
    concerns.leave_out(member, Concern(pk=id), holder)
    return done(request, _("They can no longer read it."), to(member, "concern", id))


@for_safety
@button()
def reopen(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    concerns.reopen(member, Concern(pk=id))
    return done(request, _("Reopened."), to(member, "concern", id))


@for_safety
@button()
def delete(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    concerns.delete_concern(member, Concern(pk=id))
    return done(request, _("Deleted."), to(member, "safety"))

"""What phones recorded with no signal and Seneschal could not apply by itself."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from chronicles.core.links import to
from chronicles.models import Member, Role
from story.models import PhoneRecord
from story.queries.records import worded
from story.services import records
from web.common.pages import button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.night.forms.clash import ids
from web.night.forms.records import DropForm, RecordForm

SETTLED_SHOWN = 30


@page()
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    """A storyteller's list. Anybody else reads here what became of her own."""
    found = PhoneRecord.objects.visible_to(member).select_related("by__user", "decided_by__user")
    held = paged(request, found.held(), records.MAX_BATCH)
    settled = found.exclude(outcome=PhoneRecord.Outcome.HELD).exclude(reason="").reverse()
    return show(
        request,
        "night/records.html",
        page=held,
        held=worded(member, held.items),
        settled=worded(member, list(settled[:SETTLED_SHOWN])),
    )


def _to_list(request: HttpRequest, member: Member, message: str) -> HttpResponse:
    return done(request, message, to(member, "phone-records"))


@button(Role.STORYTELLER)
def apply(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    records.apply_anyway(member, id)
    return _to_list(request, member, _("It has been applied."))


@button(Role.STORYTELLER)
def apply_all(request: HttpRequest, member: Member) -> HttpResponse:
    shown = ids(request.POST.getlist("record"))[: records.MAX_BATCH]
    if left := len(records.apply_all_anyway(member, shown)):
        message = ngettext(
            "%(count)d could not be applied. Change it or drop it.",
            "%(count)d could not be applied. Change them or drop them.",
            left,
        )
        messages.warning(request, message % {"count": left})
    return _to_list(request, member, "" if left else _("They have been applied."))


@button(Role.STORYTELLER)
def drop(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    records.drop(member, id, **cleaned(DropForm(request.POST)))
    return _to_list(request, member, _("It has been dropped."))


@button(Role.STORYTELLER)
def put_back(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    records.put_back(member, id)
    return _to_list(request, member, _("It is back on the list."))


@page(Role.STORYTELLER)
def change(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    record = get_object_or_404(PhoneRecord.objects.visible_to(member), pk=id)
    if record.outcome != PhoneRecord.Outcome.HELD:
        messages.error(request, _("That has been settled already."))
        return _to_list(request, member, "")
    form = RecordForm(posted(request), member, record) if record.can_be_changed else None
    if form and form.is_valid():
        with form.catching():
            records.apply_anyway(member, id, form.facts, form.changed_time)
            return _to_list(request, member, _("It has been applied."))
    (held,) = worded(member, [record])
    return show(request, "night/record.html", form=form, drop_form=DropForm(), each=held)

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.core.shown import as_shown
from chronicles.models import Member, Role
from story.models import Delivery, Notice
from story.queries.notices import Audience, Recipients, as_heard, audience_in_words, recipients
from story.services import notices
from web.common.pages import back, button, cleaned, done, page, posted, show, unless_gone
from web.common.paging import paged
from web.story.forms.notices import AudienceForm, NoticeForm, TruthForm
from web.story.forms.plots import LinkForm


@page()
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    found = paged(request, Notice.objects.visible_to(member))
    if not member.is_storyteller:
        return show(request, "story/heard.html", page=found, heard=as_heard(member, found.items))
    deliveries = Delivery.objects.filter(notice__in=found.items).values_list("notice")
    counts = {pk: n for pk, *n in deliveries.annotate(Count("read_at"), Count("pk"))}
    rows = [(x, *counts.get(x.pk, (0, 0))) for x in found]
    return show(request, "story/notices.html", page=found, rows=rows)


def _reach(member: Member, asked: QueryDict) -> dict[str, Any]:
    """Whom the choice reaches now, or why it cannot be read."""
    form = AudienceForm(asked, member)
    try:
        cleaned(form)
        reached = recipients(member, notices.read_audience(member, form.to()))
        return {"reached": reached, "drawn": form.as_query()}
    except ValidationError as error:
        return {"reached": Recipients([], []), "problems": error.messages}


def _seen(request: HttpRequest, form: AudienceForm) -> str | None:
    """After a tap that outran the redraw, the page's recipients were those of another choice."""
    is_drawn = request.POST.get("drawn") in (None, form.as_query())
    return request.POST.get("shown") if is_drawn else None


@page(Role.STORYTELLER)
def audience(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "story/write_notice.html#reached", **_reach(member, request.GET))


@page(Role.STORYTELLER, edits=True)
def write(request: HttpRequest, member: Member, id: UUID | None = None) -> HttpResponse:
    held = id and get_object_or_404(Notice.objects.visible_to(member), pk=id)
    notice = held or Notice(rumour="rumour" in request.GET)
    form = NoticeForm(posted(request), member, initial=NoticeForm.initial_for(member, notice))
    if form.is_valid() and "preview" not in request.POST:
        with form.catching(), transaction.atomic():
            fields: dict[str, Any] = form.written() | {"to": form.to()}
            if held:
                saved = notices.change_notice(member, held, **fields)
            else:
                saved = notices.write_notice(member, hold=True, **fields)
            if "hold" not in request.POST:
                saved = notices.release_notice(member, saved, _seen(request, form))
            message = (
                _("Sent.") if saved.sent_at else _("Saved, to be sent with the downtime answers.")
            )
            return done(request, message, to(member, "notice", saved.pk))
    if held and not form.is_bound:
        reach = {"reached": recipients(member, Audience.model_validate(held.audience))}
    else:
        reach = _reach(member, request.POST)
    status = 200 if "preview" in request.POST else None
    return show(request, "story/write_notice.html", status, form=form, held=held, **reach)


@page(edits=True)
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    notice = get_object_or_404(Notice.objects.visible_to(member), pk=id)
    if not member.is_storyteller and request.method != "POST":
        return show(request, "story/heard.html", heard=as_heard(member, [notice]))
    member.require(Role.STORYTELLER)
    form = TruthForm(posted(request), initial=vars(notice))
    if form.is_valid():
        notices.change_notice(member, notice, **form.cleaned_data)
        return done(request, _("Saved."), request.path)
    deliveries = notice.deliveries.select_related("character__player__user", "member__user")
    return show(
        request,
        "story/notice.html",
        notice=notice,
        text=as_shown([notice.text]),
        form=form,
        audience=audience_in_words(member, notice),
        page=paged(request, deliveries.order_by("character", "id"), 50),
        reached=not notice.sent_at and recipients(member, Audience.model_validate(notice.audience)),
        plots=notice.plots.visible_to(member),
        link=LinkForm(None, member),
    )


@button(Role.STORYTELLER)
def release(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    shown = request.POST.get("shown")
    text = request.POST.get("text")
    notices.release_notice(member, Notice(pk=id), shown, text)
    return done(request, _("Sent."), to(member, "notice", id))


@button(Role.STORYTELLER)
def remove(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    notices.remove_notice(member, Notice(pk=id))
    return done(request, _("Removed."), to(member, "notices"))


@button()
def read(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    with unless_gone():
        notices.mark_read(member, Notice(pk=id))
    return done(request, "", back(request, member))

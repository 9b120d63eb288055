from uuid import UUID

from django.db.models import Exists
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.paging import first_page
from story.models import Plot, PlotNote
from story.queries.events import games_held
from story.queries.plots import untouched
from story.services import plots
from web.common.pages import back, button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.story.forms.plots import LinkForm, PlotForm, PlotNoteForm

CLOSED = (Plot.State.RESOLVED, Plot.State.DROPPED)


@page(Role.STORYTELLER)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    found = Plot.objects.visible_to(member)
    closed = request.GET.get("list") == "closed"
    found = found.filter(state__in=CLOSED) if closed else found.exclude(state__in=CLOSED)
    left_out = untouched(member).filter(Exists(games_held(member)))
    whose = ("visitor", "player__left_at", "player__known_as", "player__user__username")
    left_out = left_out.select_related("player__user").only("name", *whose)
    waiting = first_page(left_out, 200)
    return show(
        request, "story/plots.html", page=paged(request, found), closed=closed, untouched=waiting
    )


@page(Role.STORYTELLER)
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    plot = get_object_or_404(Plot.objects.visible_to(member), pk=id)
    form = PlotNoteForm(posted(request), initial={"day": timezone.localdate()})
    if form.is_valid():
        plots.add_note(member, plot, **form.cleaned_data)
        return done(request, _("Noted."), request.path)
    notes = plot.notes.select_related("by__user")
    actions = plot.actions.select_related("character")
    return show(
        request,
        "story/plot.html",
        plot=plot,
        form=form,
        page=paged(request, notes),
        actions=actions,
        hidden_from=plot.hidden_from.select_related("user").order_by("user__handle"),
    )


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, id: UUID | None = None) -> HttpResponse:
    plot = get_object_or_404(Plot.objects.visible_to(member), pk=id) if id else None
    form = PlotForm(posted(request), member, plot)
    if form.is_valid():
        with form.catching():
            if plot:
                plots.change_plot(member, plot, **form.cleaned_data)
            saved = plot or plots.create_plot(member, **form.cleaned_data)
            if member.pk in form.cleaned_data["hidden_from"]:
                return done(request, _("Saved, and hidden from you."), to(member, "plots"))
            return done(request, _("Saved."), to(member, "plot", saved.pk))
    return show(request, "story/edit_plot.html", form=form, plot=plot)


@button(Role.STORYTELLER)
def link(request: HttpRequest, member: Member) -> HttpResponse:
    plot = plots.link_to_plot(member, **cleaned(LinkForm(request.POST, member)))
    return done(request, _("Linked to %(name)s.") % {"name": plot}, back(request, member))


@button(Role.STORYTELLER)
def remove(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    plots.remove_plot(member, Plot(pk=id))
    return done(request, _("Removed."), to(member, "plots"))


@button(Role.STORYTELLER)
def remove_note(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    plot = plots.remove_note(member, PlotNote(pk=id))
    return done(request, _("Removed."), to(member, "plot", plot.pk))

from collections.abc import Iterable
from datetime import date
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.services import log, reload_visible, required, service
from chronicles.models import Member, Role
from chronicles.queries.members import staff_by_role
from story.models import Plot, PlotNote
from story.queries.plots import linkable


def _checked(member: Member, kind: str, ids: Iterable[UUID]) -> set[UUID]:
    if linkable(member)[kind].filter(pk__in=(wanted := set(ids))).count() < len(wanted):
        raise Http404
    return wanted


def _hide(member: Member, plot: Plot, ids: Iterable[UUID]) -> None:
    """Any member may be named, since a player may be made a storyteller."""
    wanted = set(ids)
    people = member.chronicle.members.filter(pk__in=wanted)
    if len(people) < len(wanted):
        raise Http404
    if not staff_by_role(member).exclude(pk__in=wanted).exists():
        raise ValidationError({"hidden_from": _("Leave at least one storyteller who can read it.")})
    plot.hidden_from.set(people)


def _save(member: Member, plot: Plot, **fields: Any) -> Plot:
    """A list of links replaces those of its kind."""
    links = {
        kind: _checked(member, kind, fields.pop(kind))
        for kind in linkable(member)
        if kind in fields
    }
    hidden_from = fields.pop("hidden_from", None)
    for field, value in fields.items():
        setattr(plot, field, value)
    plot.name = required(plot.name, "name")
    plot.touched_at = timezone.now()
    plot.save()
    for kind, ids in links.items():
        getattr(plot, kind).set(ids)
    if hidden_from is not None:
        _hide(member, plot, hidden_from)
    return plot


@service(Role.STORYTELLER)
def create_plot(member: Member, /, **fields: Any) -> Plot:
    return _save(member, Plot(chronicle_id=member.chronicle_id), **fields)


@service(Role.STORYTELLER)
def change_plot(member: Member, /, plot: Plot, **fields: Any) -> Plot:
    return _save(member, reload_visible(Plot.objects.visible_to(member), plot), **fields)


@service(Role.STORYTELLER)
def link_to_plot(member: Member, plot: Plot, kind: str, id: UUID) -> Plot:
    plot = reload_visible(Plot.objects.visible_to(member), plot)
    getattr(plot, kind).add(*_checked(member, kind, [id]))
    return _save(member, plot)


@service(Role.STORYTELLER)
def remove_plot(member: Member, plot: Plot) -> None:
    plot = reload_visible(Plot.objects.visible_to(member), plot)
    if not plot.hidden_from.exists():  # any of them may read the log, now or as a later admin
        log(member, _("removed the plot %(name)s"), name=plot)
    plot.delete()


@service(Role.STORYTELLER)
def add_note(member: Member, plot: Plot, text: str, day: date | None = None) -> PlotNote:
    plot = change_plot(member, plot)
    day = day or timezone.localdate(timezone=member.chronicle.zone)
    return plot.notes.create(text=required(text, "text"), day=day, by=member)


@service(Role.STORYTELLER)
def remove_note(member: Member, note: PlotNote) -> Plot:
    note = reload_visible(PlotNote.objects.filter(plot__in=Plot.objects.visible_to(member)), note)
    note.delete()
    return note.plot

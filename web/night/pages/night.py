from typing import Any

from django.db.models import Count, Exists, F, Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from characters.models import Status
from chronicles.models import Member, Permission, Role
from conflicts.models import Attention, Deed, Scene
from conflicts.queries import board, waiting
from conflicts.queries.calls import with_calls
from conflicts.queries.panels import PanelData
from conflicts.queries.phone import phone
from conflicts.services import night, undo
from story.models import PhoneRecord
from web.common import live
from web.common.pages import page, show
from web.common.paging import paged
from web.night.pages import narrators
from web.night.pages.base import live_page, tap, tap_on


def _overview(member: Member) -> PanelData:
    size = Count("presences", filter=Q(presences__character__status=Status.ACTIVE))
    scenes = Scene.objects.visible_to(member).open().with_narrated().annotate(size=size)
    scenes = scenes.order_by("-created_at", "id")
    claims = Attention.objects.visible_to(member).filter(asked_of__isnull=False)
    dawn = member.chronicle.dawn.dawn_after(timezone.now())
    held = PhoneRecord.objects.waiting_for(member)
    # Mostly none is held, which the log's own query finds out.
    deeds: list[Any] = list(Deed.objects.visible_to(member).annotate(any_held=Exists(held))[:6])
    context = waiting.for_a_storyteller(member) | {
        "scenes": list(scenes),
        "claims": board.links(claims.prefetch_related("character", "on")),
        "deeds": deeds,
        "dawn": dawn,
        "held_records": 0 if deeds and not deeds[0].any_held else held.count(),
        "questions": narrators.waiting_questions(member, scenes),
    }
    return PanelData(context, dawn)


@page(narrated=True)
def tonight(request: HttpRequest, member: Member) -> HttpResponse:
    if live.seen(request) and ("narrating" in request.GET) != bool(member.narration):
        return HttpResponseClientRefresh()  # more than the panel differs
    if member.runs_scenes:
        return live_page(request, member, "tonight", with_calls(member, _overview(member)))
    return live_page(request, member, "phone", with_calls(member, phone(member)))


@page(Permission.RUN_SCENES, narrated=True)
def log(request: HttpRequest, member: Member) -> HttpResponse:
    deeds = paged(request, Deed.objects.visible_to(member).select_related("by__user", "scene"), 50)
    applied = PhoneRecord.objects.visible_to(member).filter(deed__in=deeds.items)
    by_hand = applied.exclude(decided_by=None).exclude(decided_by=F("by"))
    makers = {x.deed_id: x.by for x in by_hand.select_related("by__user")}
    for deed in deeds.items:
        deed.first_recorded_by = makers.get(deed.pk)
    return show(request, "night/log.html", deeds=deeds)


@tap(Role.STORYTELLER)
def dawn(request: HttpRequest, member: Member) -> None:
    night.call_dawn(member)


undo_deed = tap_on(Deed, undo.undo, Permission.RUN_SCENES)

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from chronicles.core.live import PanelData
from chronicles.core.web.pages import done, page, show, to
from chronicles.core.web.paging import first_page, paged
from chronicles.models import Member, Role
from conflicts.forms.clash import ids
from conflicts.models import Attention, Condition, Deed, Effect, Scene
from conflicts.pages.base import live_page, tap, tap_on
from conflicts.queries import board, waiting
from conflicts.queries.phone import phone
from conflicts.services import night, undo
from rulebook.play.pools import SURGE

MAX_ASKED = 400  # of each kind, which keeps the form within the limit on fields


def _overview(member: Member) -> PanelData:
    size = Count("presences", filter=Q(presences__character__status=Status.ACTIVE))
    scenes = Scene.objects.visible_to(member).open().annotate(size=size)
    claims = Attention.objects.visible_to(member).filter(asked_of__isnull=False)
    dawn = member.chronicle.dawn.dawn_after(timezone.now())
    some = waiting.undecided(member, None)
    context = waiting.for_a_storyteller(member, some) | {
        "scenes": list(scenes.order_by("-created_at", "id")),
        "claims": board.links(board.named(claims)),
        "deeds": Deed.objects.visible_to(member)[:6],
        "dawn": dawn,
    }
    return PanelData(context, dawn)


@page()
def tonight(request: HttpRequest, member: Member) -> HttpResponse:
    if member.is_storyteller:
        return live_page(request, member, "tonight", _overview(member))
    return live_page(request, member, "phone", phone(member))


@page(Role.STORYTELLER)
def log(request: HttpRequest, member: Member) -> HttpResponse:
    deeds = paged(request, Deed.objects.visible_to(member).select_related("by__user", "scene"), 50)
    return show(request, "conflicts/log.html", deeds=deeds)


@tap(Role.STORYTELLER)
def dawn(request: HttpRequest, member: Member) -> None:
    night.call_dawn(member)


@page(Role.STORYTELLER)
def end(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        asked, kept = (set(ids(request.POST.getlist(name))) for name in ("asked", "keep"))
        night.end_night(
            member,
            drop=asked - kept,
            shown=request.POST.get("shown"),
            keep_wounds=set(ids(request.POST.getlist("wounds"))),
        )
        return done(request, _("The night is over. Sleep well."), to(member, "tonight"))
    effects = Effect.objects.visible_to(member).open_ended().select_related("user", "target")
    conditions = Condition.objects.visible_to(member).passing().exclude(slug=SURGE)
    moved = Character.objects.open_to(member).active().exclude(trackers={})
    people = [board.Person(member.rules, character) for character in moved]
    return show(
        request,
        "conflicts/end_night.html",
        wounded=[x for x in people if x.wounds.marks][: MAX_ASKED // 2],
        stained=[x for x in people if x.stains],
        tallied=[x for x in people if x.tally],
        summary=night.summary(member),
        scenes=Scene.objects.visible_to(member).open(),
        effects=first_page(effects, MAX_ASKED),
        conditions=first_page(conditions.select_related("character"), MAX_ASKED),
        in_all={"effects": effects.count, "conditions": conditions.count},
    )


undo_deed = tap_on(Deed, undo.undo, Role.STORYTELLER)

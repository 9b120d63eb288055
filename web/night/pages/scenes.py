from datetime import timedelta
from itertools import chain
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from characters.models import Attendance, Character
from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.paging import first_page
from conflicts.models import Attention, Effect, Scene
from conflicts.queries import board, sight, waiting
from conflicts.queries.panels import PanelData
from conflicts.queries.sight import in_play
from conflicts.queries.wording import KIND_NAMES
from conflicts.services import scenes
from rulebook.play.bodies import ENDS_A_FORM
from web.common.pages import done, page, posted, public_url, show
from web.night.forms.clash import ids
from web.night.forms.scenes import JoinForm, SceneForm
from web.night.pages import picture
from web.night.pages.base import live_page, tap, tap_on


def visible_scene(member: Member, id: UUID) -> Scene:
    return get_object_or_404(Scene.objects.visible_to(member), pk=id)


def _board(member: Member, scene: Scene) -> PanelData:
    here = sight.on_board(member, scene.pk)
    effects = board.effects_in(scene.pk)
    people = board.people(member, here, effects)
    attention = board.named(Attention.objects.known_to(member).filter(scene=scene))
    links = board.links(attention)
    waits = waiting.for_a_storyteller(member, scene=scene)
    context = waits | {
        "scene": scene,
        "people": people.values(),
        "claims": [x for x in links if x.attention.asked_of_id],
        "links": [x for x in links if not x.attention.asked_of_id],
        "picture": picture.draw(x.attention for x in links),
        "deeds": scene.deeds.all()[:4],
    }
    if fight := board.fight(member, scene, here):
        able = fight.acting_counts({pk for pk, person in people.items() if person.down})
        context["fight"], context["ended"] = fight, board.ended_on_this_count(fight, able)
        context["fighters"] = [(n, people[x.pk]) for n, x in fight.order]
        context["acted"] = fight.acted
    watches = [x.pk for x in chain([scene], here, effects, *waits.values())]
    return PanelData(context, board.next_change([*effects, *attention]), watches)


@page(Role.STORYTELLER)
def scene(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    return live_page(request, member, "board", _board(member, visible_scene(member, id)))


@page(Role.STORYTELLER)
def person(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """One character of a scene, with everything that they might do next one tap away."""
    scene = visible_scene(member, id)
    character = get_object_or_404(Character.objects.open_to(member), pk=character_id)
    concerned = Effect.objects.in_force().filter(Q(user=character) | Q(target=character))
    effects = list(concerned.select_related("user", "target"))
    theirs = board.people(member, [character], effects)[character_id]
    in_scene = Attention.objects.visible_to(member).filter(scene=scene)
    held = board.named(in_scene.filter(Q(character=character) | Q(on=character)))
    ways = {(way, x.kind) for x in held for way in x.directions}
    kinds = [(kind, str(name)) for kind, name in KIND_NAMES.items()]
    here = sight.present_in(member, scene).active()
    others = here.exclude(pk=character_id).values_list("id", "name")
    offered = dict.fromkeys((*member.rules.ruleset.conditions, *ENDS_A_FORM))
    context = {
        "scene": scene,
        "person": theirs,
        "effects": effects,
        "others": [
            (str(pk), name, [(*kind, ((character_id, pk), kind[0]) in ways) for kind in kinds])
            for pk, name in others
        ],
        "links": board.links(x for x in held if not x.asked_of_id),
        "offered": [(x, x in {had.slug for had in theirs.conditions}) for x in offered],
    }
    return live_page(request, member, "person", PanelData(context, board.next_change(effects)))


def _addable(request: HttpRequest, member: Member, scene: Scene | None) -> dict[str, Any]:
    """Who might be added: those checked in tonight, and those whom a search finds."""
    today, words = timezone.localdate(), request.GET.get("q", "")
    came = Attendance.objects.filter(game__date__range=(today - timedelta(1), today))
    free = in_play(member).search(words)
    free = free.exclude(presences__scene=scene) if scene else free
    checked_in = first_page(free.filter(pk__in=came.values("character")), scenes.MAX_PRESENT)
    others = first_page(free.exclude(pk__in=came.values("character")), sight.MAX_OFFERED)
    return {"checked_in": checked_in, "others": others}


def _ticked(request: HttpRequest) -> list[Character]:
    return [Character(pk=pk) for pk in ids(request.POST.getlist("character"))]


@page(Role.STORYTELLER)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = SceneForm(posted(request))
    if form.is_valid():
        with form.catching():
            made = scenes.start_scene(member, form.cleaned_data["name"], _ticked(request))
            return done(request, "", to(member, "scene", made.pk))
    context = _addable(request, member, None) | {"ticked": _ticked(request)}
    return show(request, "night/new_scene.html", None, form=form, **context)


@page(Role.STORYTELLER)
def people(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    scene = visible_scene(member, id)
    link = public_url(request, f"{to(member, 'join-scene')}?code={scene.code}")
    context = _addable(request, member, scene)
    return show(request, "night/people.html", None, scene=scene, link=link, **context)


@tap(Role.STORYTELLER)
def add(request: HttpRequest, member: Member, id: UUID) -> None:
    scenes.add_to_scene(member, Scene(pk=id), _ticked(request))


@tap()
def leave(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> str:
    scenes.leave_scene(member, Scene(pk=id), Character(pk=character_id))
    return to(member, "scene", id) if member.is_storyteller else to(member, "tonight")


@tap(Role.STORYTELLER)
def end(request: HttpRequest, member: Member, id: UUID) -> str:
    scenes.end_scene(member, Scene(pk=id))
    return to(member, "tonight")


@page()
def join(request: HttpRequest, member: Member) -> HttpResponse:
    own = list(member.characters.filter(pk__in=in_play(member)))
    form = JoinForm(posted(request), own, request.GET)
    if form.is_valid():
        with form.catching():
            character = Character(pk=form.cleaned_data["character"])
            scenes.join_scene(member, form.cleaned_data["code"], character)
            return done(request, "", to(member, "tonight"))
    return show(request, "night/join.html", form=form, own=own)


mortal = tap_on(Scene, scenes.add_mortal, Role.STORYTELLER)

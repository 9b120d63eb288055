from datetime import timedelta
from itertools import chain
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from characters.models import Attendance, Character
from chronicles.core.links import to
from chronicles.models import Member, Permission
from chronicles.models.watched import public_key
from chronicles.queries.paging import first_page
from conflicts.models import Scene
from conflicts.queries import board, perception, sight, waiting
from conflicts.queries.calls import with_calls
from conflicts.queries.loading import snapshot_of
from conflicts.queries.narrating import may_bring_in, narrator_may_kill
from conflicts.queries.options import conditions_on_offer, options_of
from conflicts.queries.panels import PanelData
from conflicts.queries.recent import recent_acts
from conflicts.queries.sight import in_play
from conflicts.queries.wording import KIND_NAMES
from conflicts.services import scenes
from rulebook.play.bodies import DEAD
from web.common.pages import done, page, posted, public_url, show
from web.night.forms.clash import ids
from web.night.forms.scenes import JoinForm, SceneForm
from web.night.pages import narrators, picture
from web.night.pages.base import live_page, tap, tap_on


def visible_scene(member: Member, id: UUID) -> Scene:
    return get_object_or_404(Scene.objects.visible_to(member), pk=id)


def _board(member: Member, scene: Scene) -> PanelData:
    """The scene as it stands, with what waits for a ruling and what has just happened."""
    snapshot = snapshot_of(member, scene)
    waits = waiting.for_a_storyteller(member, scene=scene)
    context = board.board(snapshot, member, scene.pk) | waits
    context["scene"] = scene
    context["picture"] = picture.draw(x.attention for x in context["links"])
    deeds = scene.deeds.narrated(member.narration) if member.narration else scene.deeds.all()
    context["deeds"] = deeds[:2]
    context |= narrators.of_scene(member, scene)
    named = list(waiting.named_in(waits))
    if fight := context["fight"]:
        down = {x.character.pk for x in context["people"] if x.down}
        context["ended"] = board.ended_on_this_count(member, fight, fight.acting_counts(down))
        recent = recent_acts(fight.fighters)
        context["acted"] = board.acted(fight, recent)
        context["actors"] = [
            (x, options_of(snapshot, member, x, recent)) for x in fight.acting if x.pk not in down
        ]
        named += [effect.target_id for effect in context["ended"]]
    watches = [*snapshot.keys, *(x.pk for x in chain(*waits.values())), *map(public_key, named)]
    return with_calls(member, PanelData(context, snapshot.until, watches))


@page(Permission.RUN_SCENES, narrated=True)
def scene(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Scene.objects.visible_to(member).with_narrated(), pk=id)
    return live_page(request, member, "board", _board(member, found))


@page(Permission.RUN_SCENES, narrated=True)
def person(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """One character of a scene, with everything that they might do next one tap away."""
    scene = visible_scene(member, id)
    character = get_object_or_404(Character.objects.open_to(member), pk=character_id)
    snapshot = snapshot_of(member, scene, character)
    in_force = perception.effects(snapshot, member)
    effects = [x for x in in_force if character in (x.user, x.target)]
    theirs = board.people_in(snapshot, member, [character])[character_id]
    held = [
        x
        for x in perception.attention(snapshot, member)
        if x.scene_id and character in (x.character, x.on)
    ]
    ways = {(way, x.kind) for x in held for way in x.directions}
    kinds = [(kind, str(name)) for kind, name in KIND_NAMES.items()]
    others = [x for x in snapshot.present_in(scene.pk) if x.is_active and x != character]
    offered = dict.fromkeys(conditions_on_offer(member.rules))
    may_kill = member.is_storyteller or narrator_may_kill(character)
    if not may_kill:
        del offered[DEAD]
    context = {
        "scene": scene,
        "person": theirs,
        "options": options_of(snapshot, member, character, recent_acts([character])),
        "effects": effects,
        "may_kill": may_kill,
        "is_lent": character.is_storytellers,
        "others": [
            (
                str(x.pk),
                x.name,
                [(*kind, ((character_id, x.pk), kind[0]) in ways) for kind in kinds],
            )
            for x in others
        ],
        "links": board.links(x for x in held if not x.asked_of_id),
        "offered": [(x, x in {had.slug for had in theirs.conditions}) for x in offered],
    }
    return live_page(request, member, "person", PanelData(context, snapshot.until))


def _addable(request: HttpRequest, member: Member, scene: Scene | None) -> dict[str, Any]:
    """Who might be added: those checked in tonight, and those whom a search finds."""
    today = timezone.localdate()
    words = request.GET.get("q", "")
    games = member.chronicle.games.filter(date__range=(today - timedelta(1), today))
    came = Attendance.objects.filter(game__in=games)
    free = may_bring_in(member).active().search(words)
    free = free.exclude(presences__scene=scene) if scene else free
    checked_in = first_page(free.filter(pk__in=came.values("character")), scenes.MAX_PRESENT)
    others = first_page(free.exclude(pk__in=came.values("character")), sight.MAX_OFFERED)
    return {"checked_in": checked_in, "others": others}


def _ticked(request: HttpRequest) -> list[Character]:
    return [Character(pk=pk) for pk in ids(request.POST.getlist("character"))]


@page(Permission.OPEN_SCENES, narrated=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = SceneForm(posted(request))
    if form.is_valid():
        with form.catching():
            made = scenes.start_scene(member, form.cleaned_data["name"], _ticked(request))
            return done(request, "", to(member, "scene", made.pk))
    context = _addable(request, member, None) | {"ticked": _ticked(request)}
    return show(request, "night/new_scene.html", None, form=form, **context)


@page(Permission.RUN_SCENES, narrated=True)
def people(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    scene = visible_scene(member, id)
    link = public_url(request, f"{to(member, 'join-scene')}?code={scene.code}")
    context = _addable(request, member, scene)
    return show(request, "night/people.html", None, scene=scene, link=link, **context)


@tap(Permission.RUN_SCENES)
def add(request: HttpRequest, member: Member, id: UUID) -> None:
    scenes.add_to_scene(member, Scene(pk=id), _ticked(request))


@tap()
def leave(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> str:
    scenes.leave_scene(member, Scene(pk=id), Character(pk=character_id))
    return to(member, "scene", id) if member.runs_scenes else to(member, "tonight")


@tap(Permission.RUN_SCENES)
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


mortal = tap_on(Scene, scenes.add_mortal, Permission.RUN_SCENES)

"""The one way to act: who, what, on whom, result. Each step adds its answer to the address."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from characters.models import Character
from characters.models.character import CharacterQuerySet
from chronicles.core.links import to
from chronicles.models import Member
from conflicts.models import Scene
from conflicts.queries import board, parties, perception, sight
from conflicts.queries.aiming import Aiming
from conflicts.queries.loading import snapshot_of
from conflicts.queries.options import options_of
from conflicts.queries.recent import recent_acts
from conflicts.queries.situation import current_scene
from conflicts.queries.states import sees_as_a_player, state_in
from rulebook.play.using import Choices
from web.common.pages import done, page, show
from web.night.forms.challenges import TESTS
from web.night.forms.clash import ids
from web.night.pages.base import gone, params
from web.night.pages.results import Act, challenge_result, power_result
from web.night.pages.waited import came_too_late


def _asked(request: HttpRequest, name: str, allowed: QuerySet[Any]) -> Any:
    """The record that the address names, if it names one."""
    if not (id := request.GET.get(name)):
        return None
    return get_object_or_404(allowed, pk__in=ids([id]))


def _who(request: HttpRequest, member: Member, scene: Scene | None) -> HttpResponse:
    found: Iterable[Character] = sight.in_play(member)
    if scene:
        found = sight.in_play(member).filter(presences__scene=scene)
    elif member.runs_scenes:
        found = sight.candidates(member, request.GET.get("q", ""))
    return show(request, "night/act/who.html", characters=found, scene=scene)


def _what(request: HttpRequest, member: Member, act: Act) -> HttpResponse:
    character = act.character
    snapshot = snapshot_of(member, act.scene, character)
    offered = options_of(snapshot, member, character, recent_acts([character]))
    context = {"character": character, "scene": act.scene, "options": offered}
    return show(request, "night/act/what.html", None, **context)


def _whom(request: HttpRequest, member: Member, act: Act, lost: bool) -> HttpResponse:
    """With `lost`, a target has gone. The words are the same for one who hid and one who left."""
    others = act.others
    snapshot = snapshot_of(member, act.scene, act.character, *others)
    why_not = {}
    if act.power:
        aiming = Aiming(snapshot, member, act.character, act.power, Choices())
        why_not = {x.character: x.why_not for x in aiming.options(act.scene, others)}
        others = sorted(others, key=lambda x: bool(why_not[x]))
    people = {}
    if member.runs_scenes:
        effects = perception.effects(snapshot, member) if act.scene else []
        people = board.people_from(snapshot, member, others, effects)
    rows = [(x, people.get(x.pk), why_not.get(x)) for x in others]
    return show(
        request, "night/act/whom.html", 404 if lost else None, act=act, rows=rows, lost=lost
    )


def _choose_what(request: HttpRequest, member: Member, act: Act) -> None:
    rules = member.rules
    asked = request.GET
    if "power" in asked:
        act.power = rules.powers.get(asked["power"])
    elif "attack" in asked:
        snapshot = snapshot_of(member, act.scene, act.character)
        state = state_in(snapshot, rules, act.character, sees_as_a_player(member))
        own = parties.party(act.character, state)
        attacks = parties.attack_options(rules, own, snapshot.items_of(act.character))
        act.attack = next((x for x in attacks if x.key == asked["attack"]), None)
    elif asked.get("test") in TESTS:
        act.test = asked["test"]


def _offer_others(request: HttpRequest, member: Member, act: Act, here: CharacterQuerySet) -> None:
    """Those in her scene. Outside one, whoever a search finds, if they could be aimed at."""
    found: Iterable[Character] = []
    if act.scene:
        found = here.active()
    elif member.runs_scenes or act.power:
        found = sight.candidates(member, request.GET.get("q", ""))
        act.is_searched = True
        act.has_more = found.has_next
    act.others = [x for x in found if x != act.character and x not in act.targets]


def _step(request: HttpRequest, member: Member) -> HttpResponse:
    scene = _asked(request, "scene", Scene.objects.visible_to(member))
    if not (character := _asked(request, "character", sight.in_play(member))):
        return _who(request, member, scene)
    act = Act(request.path, character, scene if member.runs_scenes else current_scene(character))
    _choose_what(request, member, act)
    if not (act.power or act.attack or act.test):
        return _what(request, member, act)

    data = params(request)
    named = ids([*data.getlist("target"), *data.getlist("also")]) if act.takes_targets else []
    here = sight.present_in(member, act.scene)
    allowed = sight.present_in(member, None) if member.runs_scenes else here
    found = allowed.in_bulk(named)
    lost = len(found) < len(named)
    if not lost:
        act.targets = [found[pk] for pk in named if str(pk) in data.getlist("target")]
    _offer_others(request, member, act, here)
    is_answered = act.targets or ("nobody" in data and not act.attack)
    if lost or "choose" in data or (act.asks_whom and not is_answered):
        return _whom(request, member, act, lost)
    if act.power:
        return power_result(request, member, act, act.power, [found[pk] for pk in named])
    return challenge_result(request, member, act)


@page(narrated=True)
def act(request: HttpRequest, member: Member) -> HttpResponse:
    named = ids([*request.GET.getlist("character"), *request.GET.getlist("target")])
    if came_too_late(request, member, named):
        return done(request, "", to(member, "tonight"))
    try:
        return _step(request, member)
    except Http404:
        return gone(request, to(member, "tonight"))

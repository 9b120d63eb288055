"""A challenge is who, what and on whom, and then one screen with the pools."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import urlencode

from characters.models import Character
from chronicles.core.links import to
from chronicles.core.services import parse
from chronicles.models import Member
from conflicts.models import Challenge, Scene
from conflicts.queries import board, parties, perception, phone, sight
from conflicts.queries.loading import snapshot_of
from conflicts.queries.reports import ChallengeReport
from conflicts.queries.situation import current_scene
from conflicts.services import challenges
from rulebook.play.challenges import Attempt
from web.common.pages import done, page, posted, show
from web.common.paging import paged
from web.night.forms.challenges import KINDS, DiceForm, TermsForm
from web.night.forms.clash import ids
from web.night.pages.base import (
    back_to_play,
    gone,
    outcome,
    override,
    params,
    questions,
    shown,
    tap,
    tap_on,
)
from web.night.pages.powers import who_might


def _asked(request: HttpRequest, name: str, allowed: Any) -> Any:
    """The record that the address or the form names, if it names one."""
    if not (id := params(request).get(name)):
        return None
    return get_object_or_404(allowed, pk__in=ids([id]))


def _about(request: HttpRequest) -> str:
    """The page's address, without the terms that its form carries."""
    names = ["character", "what", "scene"]
    if request.GET.get("what") == "attack":
        names.append("target")
    return f"{request.path}?{urlencode({x: request.GET[x] for x in names if x in request.GET})}"


def _report(request: HttpRequest, member: Member, challenge: Challenge) -> str:
    """Dice, and a target who has gone down, get a page. Anything else is a message."""
    report = ChallengeReport(member, challenge)
    target = challenge.target
    down = challenge.damage and target and not target.wounds(member.rules).left
    if report.rolls or (down and member.is_storyteller):
        return to(member, "challenge", challenge.pk)
    if challenge.deed:
        messages.success(request, f"{challenge.tried.name}: {report.verdict}.")
    return back_to_play(member, challenge.scene_id)


def _record(
    request: HttpRequest,
    member: Member,
    form: TermsForm,
    dice: DiceForm,
    scene: Scene | None,
    **terms: Any,
) -> Challenge:
    terms |= outcome(request)
    if not member.is_storyteller:
        return challenges.propose_challenge(member, **terms)
    if member.rules.ruleset.rolls_dice:
        terms |= dice.cleaned_data
    # After a tap that outran the redraw, the pools on the page were for other terms.
    if request.POST.get("drawn") in (None, form.as_query()):
        terms["shown"] = shown(request)
    return challenges.settle_challenge(member, scene=scene, override=override(request), **terms)


def _screen(
    request: HttpRequest, member: Member, character: Character, scene: Scene | None
) -> HttpResponse:
    rules = member.rules
    what = request.GET.get("what")
    staff = member.is_storyteller
    target = None
    if what in ("attack", "traits"):
        target = _asked(request, "target", sight.present_in(member, None if staff else scene))
    snapshot = snapshot_of(member, scene, character, target)
    state = parties.state_in(snapshot, rules, character)
    context: dict[str, Any] = {"character": character, "scene": scene, "what": what}
    attacks = parties.attack_options(
        rules, parties.party(character, state), snapshot.items_of(character)
    )
    if what not in KINDS:
        context |= {"attacks": attacks, "powers": phone.powers(rules, character, state)}
        return show(request, "night/what.html", None, **context)

    found: Iterable[Character] = []
    if scene:
        found = [x for x in perception.present(snapshot, member, scene.pk) if x.is_active]
    elif staff:
        found = sight.candidates(member, request.GET.get("q", ""))
    others = [x for x in dict.fromkeys([*found, target]) if x and x != character]
    if what == "attack" and not target:
        people = board.people(member, others, ()).values() if staff else None
        context |= {"others": others, "people": people, "more": getattr(found, "has_next", False)}
        return show(request, "night/whom.html", None, **context)

    form = TermsForm(params(request), member, character, attacks, others)
    dice = DiceForm(posted(request))
    context["about"] = _about(request)
    if "work-out" in request.POST:
        return redirect(f"{context['about']}&{form.as_query()}")
    if form.is_valid():
        terms = form.attempt()
        item = terms.pop("item", None)
        if dice.is_valid():
            with dice.catching():
                sides = {"character": character, "target": target, "item": item}
                made = _record(request, member, form, dice, scene, **sides, **terms)
                return done(request, "", _report(request, member, made))
        try:
            tried = parse(Attempt, terms)
            matchup = parties.match(snapshot, member, character, target, tried, item, scene)
            context["matchup" if staff else "own"] = matchup if staff else matchup.pools.own
            context |= {"tried": matchup.tried, "warnings": matchup.refusals}
        except ValidationError as error:
            form.add_error(None, error.messages)
    context |= {"form": form, "dice": dice, "target": target, **questions(dice.refusals)}
    return show(request, "night/new_challenge.html", None, **context)


@page()
def new(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        scene = _asked(request, "scene", Scene.objects.visible_to(member))
        if not (character := _asked(request, "character", sight.in_play(member))):
            found = who_might(request, member, scene)
            return show(request, "night/challenger.html", characters=found, scene=scene)
        scene = (member.is_storyteller and scene) or current_scene(character)
        return _screen(request, member, character, scene)
    except Http404:
        return gone(request, to(member, "tonight"))


@page()
def past(request: HttpRequest, member: Member) -> HttpResponse:
    found = paged(request, Challenge.objects.visible_to(member).with_names())
    reports = [ChallengeReport(member, x) for x in found]
    return show(request, "night/challenges.html", page=found, challenges=reports)


@page()
def challenge(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Challenge.objects.visible_to(member).with_names(), pk=id)
    context: dict[str, Any] = {
        "report": ChallengeReport(member, found),
        "back": back_to_play(member, found.scene_id),
    }
    if found.is_pending:
        context["proposals"] = [found]
    if found.is_pending and member.is_storyteller:
        snapshot = snapshot_of(member, found.scene, found.character, found.target)
        context["matchup"] = parties.match_proposed(snapshot, member, found)
    if member.is_storyteller and found.target and found.damage_kind:
        context["person"] = board.people(member, [found.target], ())[found.target.pk]
    return show(request, "night/challenge.html", None, **context)


@tap()
def agree(request: HttpRequest, member: Member, id: UUID) -> str:
    return _report(request, member, challenges.agree(member, Challenge(pk=id), override(request)))


drop = tap_on(Challenge, challenges.drop_challenge)

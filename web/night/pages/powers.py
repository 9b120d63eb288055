"""Using a power is three steps: who, which, and on whom."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.links import to
from chronicles.models import Member, Role
from conflicts.models import Activation, Clash, Scene
from conflicts.queries import phone, sight, situation
from conflicts.queries.aiming import Aiming
from conflicts.queries.parties import state_of
from conflicts.queries.reports import ActivationReport
from conflicts.queries.sight import in_play
from conflicts.queries.situation import current_scene
from conflicts.queries.waiting import with_aims, with_sides
from conflicts.services import activations
from rulebook.play import bodies, durations, focus, using
from rulebook.rulesets.catalogue import Power
from web.common.pages import cleaned, done, page, posted, show
from web.night.forms.clash import ids
from web.night.forms.powers import RulingForm, UseForm
from web.night.pages.base import (
    back_to_play,
    gone,
    outcome,
    override,
    questions,
    shown,
    tap,
    tap_on,
)


def _report(request: HttpRequest, member: Member, use: Activation) -> str | None:
    """The address of the result's page if there are dice or a sign. Otherwise it adds a message."""
    if use.throws or use.sign:
        return to(member, "activation", use.pk)
    if use.deed:  # a request has a card of its own, which keeps up with the ruling
        messages.success(request, ActivationReport(member, use).summary)
    return None


def _choices(request: HttpRequest, form: UseForm, targets: list[Character]) -> dict[str, Any]:
    params = {name: x for name, x in form.cleaned_data.items() if x not in (None, "")}
    for name, field in (("relenting", "relent"), ("resisting", "resist")):
        params[name] = targets if params.pop(field, False) else []
    return params | _ruling(request)


def _ruling(request: HttpRequest) -> dict[str, Any]:
    ruling: dict[str, Any] = {"override": override(request)}
    if request.POST.get("had_attention"):
        ruling["had_attention"] = True
    return ruling | outcome(request)


def _modifiers(request: HttpRequest, member: Member) -> dict[str, Any]:
    """As they stand in the form, which asks for the pools again whenever one is changed."""
    form = RulingForm(request.POST or request.GET)
    given = form.cleaned_data if member.is_storyteller and form.is_valid() else {}
    return {name: x for name, x in given.items() if x is not None}


def _aim(
    request: HttpRequest, member: Member, user: Character, power: Power, scene: Scene | None
) -> HttpResponse:
    rules = member.rules
    form = UseForm(posted(request), member, power)
    chosen = ids((request.POST or request.GET).getlist("target"))
    targets = [Character(pk=pk) for pk in chosen]
    needs_target = focus.needs_focus(power) or bool(power.opposition)
    if form.is_valid():
        if needs_target and not (targets or "nobody" in request.POST):
            form.add_error(None, _("Choose whom it is used on."))
        else:
            with form.catching():
                params = _choices(request, form, targets)
                try:
                    use = activations.use_power(
                        member, user, power.slug, targets, scene=scene, **params
                    )
                except Http404:  # the same words for one who hid and one who left
                    raise Conflict(
                        _("Somebody whom you chose is no longer there. Choose again.")
                    ) from None
                return done(
                    request, "", _report(request, member, use) or back_to_play(member, use.scene_id)
                )

    here = scene or (None if member.is_storyteller else current_scene(user))
    words = request.GET.get("q", "")
    found = None if here else sight.candidates(member, words)
    offered = list(sight.present_in(member, here) if found is None else found)
    if not here:  # those who were ticked stay, whatever the search finds
        offered += sight.present_in(member, None).filter(pk__in={*chosen} - {x.pk for x in offered})
    state = situation.user_of(member, user, situation.timing(member, user, here, timezone.now()))
    aiming = Aiming(member, user, power, using.Choices(**_modifiers(request, member)))
    marks = aiming.options(here, offered)
    context = questions(form.refusals) | aiming.figures()
    context |= {
        "marks": sorted(marks, key=lambda x: (x.character.pk not in chosen, bool(x.why_not))),
        "chosen": chosen,
        "more": found and found.has_next,
        "needs_target": needs_target,
        "searchable": not (here or form.refusals),
        "lasts": durations.of(rules, power),
        "cannot_pay": [
            *bodies.check_able(state.name, state.conditions),
            *using.cost_refusals(rules, state, power, using.Choices()),
        ],
    }
    return show(
        request, "night/aim.html", None, form=form, user_character=user, power=power, **context
    )


def who_might(request: HttpRequest, member: Member, scene: Scene | None) -> Iterable[Character]:
    if scene:
        return in_play(member).filter(presences__scene=scene)
    if member.is_storyteller:
        return sight.candidates(member, request.GET.get("q", ""))
    return in_play(member)


@page()
def use(request: HttpRequest, member: Member) -> HttpResponse:
    scene = None
    for pk in ids(request.GET.getlist("scene"))[:1]:
        if not (scene := Scene.objects.visible_to(member).filter(pk=pk).first()):
            return gone(request, to(member, "tonight"))
    if not (who := ids(request.GET.getlist("character"))):
        return show(
            request, "night/who.html", characters=who_might(request, member, scene), scene=scene
        )
    if not (user := in_play(member).filter(pk=who[0]).first()):
        return gone(request, to(member, "tonight"))
    if "power" not in request.GET:
        powers = phone.powers(member.rules, user, state_of(member.rules, user))
        return show(request, "night/which.html", None, character=user, powers=powers, scene=scene)
    if not (power := member.rules.powers.get(request.GET["power"])):
        raise Http404
    return _aim(request, member, user, power, scene)


@page()
def activation(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    use = get_object_or_404(with_aims(Activation.objects.visible_to(member)), pk=id)
    context: dict[str, Any] = {"report": ActivationReport(member, use)}
    if member.is_storyteller and use.deed:
        noticed = Clash.objects.waiting().filter(began_by=use.deed)
        context |= {"clashes": with_sides(member, noticed), "deed": use.deed}
        context |= {"effects": use.effects.select_related("target"), "scene": use.scene}
    power = member.rules.powers.get(use.power)
    if member.is_storyteller and power and use.status == Activation.Status.PENDING:
        context["form"] = RulingForm(None).for_power(member, power)
        choices = using.Choices(**use.choices | _modifiers(request, member))
        aiming = Aiming(member, use.character, power, choices)
        context["marks"] = aiming.options(use.scene, [aim.target for aim in use.aims.all()])
        context |= aiming.figures()
    return show(request, "night/activation.html", None, **context)


@tap(Role.STORYTELLER)
def allow(request: HttpRequest, member: Member, id: UUID) -> str | None:
    dice = {k: v for k, v in cleaned(RulingForm(request.POST)).items() if v is not None}
    use = activations.allow(
        member, Activation(pk=id), shown=shown(request), **dice, **_ruling(request)
    )
    return _report(request, member, use)


@tap()
def drop(request: HttpRequest, member: Member, id: UUID) -> None:
    activations.drop_request(member, Activation(pk=id), shown(request))


relent = tap_on(Activation, activations.relent)

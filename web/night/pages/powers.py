"""A power that has been used or asked for: its page, and the answers to a request."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member, Permission
from conflicts.models import Activation, Clash
from conflicts.queries import previews, ticks
from conflicts.queries.reports import ActivationReport
from conflicts.queries.states import state_of
from conflicts.queries.waiting import with_aims, with_sides
from conflicts.services import activations
from rulebook.play import using
from rulebook.rulesets.catalogue import Power
from web.common.pages import cleaned, page, show
from web.night.forms.acting import TicksForm
from web.night.forms.powers import RulingForm
from web.night.forms.ticks import ticked_in
from web.night.pages.base import back_to_play, outcome, override, shown, tap, tap_on


def report_power(request: HttpRequest, member: Member, use: Activation) -> str | None:
    """The address of the result's page, if it has dice, a sign, or a belief to write."""
    report = ActivationReport(member, use)
    has_belief = member.runs_scenes and any(x.alters_memory for x in use.effects.all())
    if report.roll or (use.sign and report.is_users) or has_belief:
        return to(member, "activation", use.pk)
    if use.deed and member.runs_scenes:  # a phone has a card for it
        messages.success(request, report.summary)
    return None


def answers(request: HttpRequest) -> dict[str, Any]:
    """The result that was tapped, and what was answered to a question about it."""
    given: dict[str, Any] = {"override": override(request)}
    if request.POST.get("had_attention"):
        given["had_attention"] = True
    return given | outcome(request)


def _ruling_page(
    request: HttpRequest, member: Member, use: Activation, power: Power, **context: Any
) -> HttpResponse:
    form = RulingForm(request.GET, member, power, using.Choices(**use.choices))
    choices = using.Choices(**use.choices | form.ruling())
    aims = list(use.aims.all())
    preview = previews.of_power(member, use.character, power, aims, use.scene, choices)
    form.offer(preview.ticks)
    context |= {"form": form, "preview": preview, "power": power}
    return show(request, "night/ruling.html", None, **context)


def _agreeing_page(
    request: HttpRequest, member: Member, use: Activation, target: Character, **context: Any
) -> HttpResponse:
    known = state_of(member.rules, target, known=True)
    form = TicksForm(request.GET)
    form.offer(ticks.against_a_power(member.rules, use, target, known))
    context |= {
        "form": form,
        "name": use.name,
        "who": context["report"].user,
        "whom": target,
        "throw": use.choices.get("throw"),
        "action": to(member, "agree-power", use.pk),
        "refusal": to(member, "dispute-power", use.pk),
    }
    return show(request, "night/agreeing.html", None, **context)


@page(narrated=True)
def activation(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    use = get_object_or_404(with_aims(Activation.objects.visible_to(member)), pk=id)
    report = ActivationReport(member, use)
    context: dict[str, Any] = {"report": report, "back": back_to_play(member, use.scene_id)}
    power = member.rules.powers.get(use.power)
    if power and use.status == Activation.Status.PENDING:
        if member.runs_scenes:
            return _ruling_page(request, member, use, power, **context)
        target = ticks.sole_target(member, use.aims.all())
        if target and report.awaits_targets and not report.is_users:
            return _agreeing_page(request, member, use, target, **context)
    if member.runs_scenes and use.deed:
        noticed = Clash.objects.waiting().filter(began_by=use.deed)
        context |= {"clashes": with_sides(member, noticed), "deed": use.deed}
        context["effects"] = use.effects.select_related("target")
    return show(request, "night/activation.html", None, **context)


@tap(Permission.RUN_SCENES)
def allow(request: HttpRequest, member: Member, id: UUID) -> str | None:
    use = get_object_or_404(Activation.objects.visible_to(member), pk=id)
    ruling = answers(request)
    if power := member.rules.powers.get(use.power):
        form = RulingForm(request.POST, member, power, using.Choices(**use.choices))
        cleaned(form)
        ruling |= form.ruling()
        ruling["figures"] = request.POST.get("figures") if form.was_drawn() else None
    use = activations.allow(member, use, shown=shown(request), **ruling)
    way_on = report_power(request, member, use)
    if "figures" in request.POST:  # its own page has nothing more to say
        return way_on or back_to_play(member, use.scene_id)
    return way_on


@tap()
def drop(request: HttpRequest, member: Member, id: UUID) -> None:
    activations.drop_request(member, Activation(pk=id), shown(request))


@tap()
def agree(request: HttpRequest, member: Member, id: UUID) -> None:
    resists = "resist" in request.POST
    activations.agree(member, Activation(pk=id), resists, ticked_in(request.POST))


relent = tap_on(Activation, activations.relent)
dispute = tap_on(Activation, activations.dispute)

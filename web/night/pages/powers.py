"""A power that has been used or asked for: its page, and the answers to a request."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from chronicles.core.links import to
from chronicles.models import Member, Permission
from conflicts.models import Activation, Clash
from conflicts.queries import previews
from conflicts.queries.reports import ActivationReport
from conflicts.queries.waiting import with_aims, with_sides
from conflicts.services import activations
from rulebook.play import using
from web.common.pages import cleaned, page, show
from web.night.forms.powers import RulingForm
from web.night.pages.base import outcome, override, shown, tap, tap_on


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


def _modifiers(request: HttpRequest) -> dict[str, Any]:
    """As they stand in the form, which asks for the pools again whenever one is changed."""
    form = RulingForm(request.GET)
    given = form.cleaned_data if form.is_valid() else {}
    return {name: x for name, x in given.items() if x is not None}


@page()
def activation(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    use = get_object_or_404(with_aims(Activation.objects.visible_to(member)), pk=id)
    context: dict[str, Any] = {"report": ActivationReport(member, use)}
    if member.runs_scenes and use.deed:
        noticed = Clash.objects.waiting().filter(began_by=use.deed)
        context |= {"clashes": with_sides(member, noticed), "deed": use.deed}
        context |= {"effects": use.effects.select_related("target"), "scene": use.scene}
    power = member.rules.powers.get(use.power)
    if member.runs_scenes and power and use.status == Activation.Status.PENDING:
        context["form"] = RulingForm(None).for_power(member, power)
        choices = using.Choices(**use.choices | _modifiers(request))
        aims = list(use.aims.all())
        context["preview"] = previews.of_power(
            member, use.character, power, aims, use.scene, choices
        )
    return show(request, "night/activation.html", None, **context)


@tap(Permission.RUN_SCENES)
def allow(request: HttpRequest, member: Member, id: UUID) -> str | None:
    dice = {k: v for k, v in cleaned(RulingForm(request.POST)).items() if v is not None}
    use = activations.allow(
        member, Activation(pk=id), shown=shown(request), **dice, **answers(request)
    )
    return report_power(request, member, use)


@tap()
def drop(request: HttpRequest, member: Member, id: UUID) -> None:
    activations.drop_request(member, Activation(pk=id), shown(request))


@tap()
def agree(request: HttpRequest, member: Member, id: UUID) -> None:
    activations.agree(member, Activation(pk=id), resists="resist" in request.POST)


relent = tap_on(Activation, activations.relent)
dispute = tap_on(Activation, activations.dispute)

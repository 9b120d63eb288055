"""A challenge that has been made or proposed: its page, and the answers to a proposal."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from chronicles.core.links import to
from chronicles.models import Member
from conflicts.models import Challenge
from conflicts.queries import board, previews
from conflicts.queries.reports import ChallengeReport
from conflicts.services import challenges
from web.common.pages import page, show
from web.common.paging import paged
from web.night.forms.acting import TicksForm
from web.night.pages.base import back_to_play, override, shown, tap, tap_on


def report_challenge(request: HttpRequest, member: Member, challenge: Challenge) -> str:
    """Dice, and a target who has gone down, get a page. Anything else is a message."""
    report = ChallengeReport(member, challenge)
    target = challenge.target
    hurt = [target] if challenge.damage and target and member.runs_scenes else []
    if report.rolls or any(not x.wounds.left for x in board.people(member, hurt).values()):
        return to(member, "challenge", challenge.pk)
    if challenge.deed and member.runs_scenes:  # a phone has a card for it
        changes = "".join(f" {who}: {', '.join(lines)}." for who, lines in report.changes)
        messages.success(request, f"{challenge.tried.name}: {report.verdict}.{changes}")
    return back_to_play(member, challenge.scene_id)


@page(narrated=True)
def past(request: HttpRequest, member: Member) -> HttpResponse:
    found = paged(request, Challenge.objects.visible_to(member).with_names())
    reports = [ChallengeReport(member, x) for x in found]
    return show(request, "night/challenges.html", page=found, challenges=reports)


def _agreeing_page(request: HttpRequest, member: Member, report: ChallengeReport) -> HttpResponse:
    proposal = report.challenge
    form = TicksForm(request.GET)
    preview = previews.of_proposal(member, proposal, form.ticked)
    form.offer(preview.ticks)
    context: dict[str, Any] = {
        "report": report,
        "form": form,
        "preview": preview,
        "name": preview.name,
        "who": report.character,
        "whom": report.target,
        "throw": proposal.tried.throw,
        "meaning": preview.throws.get(proposal.tried.throw or ""),
        "action": to(member, "agree-challenge", proposal.pk),
        "refusal": to(member, "drop-challenge", proposal.pk),
        "back": back_to_play(member, proposal.scene_id),
    }
    return show(request, "night/agreeing.html", None, **context)


@page(narrated=True)
def challenge(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Challenge.objects.visible_to(member).with_names(), pk=id)
    report = ChallengeReport(member, found)
    if found.is_pending and report.is_targets:
        return _agreeing_page(request, member, report)
    context: dict[str, Any] = {"report": report, "back": back_to_play(member, found.scene_id)}
    if found.is_pending:
        context["proposals"] = [found]
    if member.runs_scenes and found.target and found.damage_kind:
        context["person"] = board.people(member, [found.target], ())[found.target.pk]
    return show(request, "night/challenge.html", None, **context)


@tap()
def agree(request: HttpRequest, member: Member, id: UUID) -> str:
    form = TicksForm(request.POST)
    seen = shown(request) if form.was_drawn() else None
    agreed = challenges.agree(member, Challenge(pk=id), override(request), form.ticked, seen)
    return report_challenge(request, member, agreed)


drop = tap_on(Challenge, challenges.drop_challenge)

"""A challenge that has been made or proposed: its page, and the answers to a proposal."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from chronicles.core.links import to
from chronicles.models import Member
from conflicts.models import Challenge
from conflicts.queries import board, parties, previews
from conflicts.queries.loading import snapshot_of
from conflicts.queries.reports import ChallengeReport
from conflicts.services import challenges
from web.common.pages import page, show
from web.common.paging import paged
from web.night.pages.base import back_to_play, override, tap, tap_on


def report_challenge(request: HttpRequest, member: Member, challenge: Challenge) -> str:
    """Dice, and a target who has gone down, get a page. Anything else is a message."""
    report = ChallengeReport(member, challenge)
    target = challenge.target
    hurt = [target] if challenge.damage and target and member.runs_scenes else []
    if report.rolls or any(not x.wounds.left for x in board.people(member, hurt).values()):
        return to(member, "challenge", challenge.pk)
    if challenge.deed and member.runs_scenes:  # a phone has a card for it
        messages.success(request, f"{challenge.tried.name}: {report.verdict}.")
    return back_to_play(member, challenge.scene_id)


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
    if found.is_pending and member.runs_scenes:
        snapshot = snapshot_of(member, found.scene, found.character, found.target)
        matchup = parties.match_proposed(snapshot, member, found)
        context["preview"] = previews.of_challenge(member, matchup)
    if member.runs_scenes and found.target and found.damage_kind:
        context["person"] = board.people(member, [found.target], ())[found.target.pk]
    return show(request, "night/challenge.html", None, **context)


@tap()
def agree(request: HttpRequest, member: Member, id: UUID) -> str:
    agreed = challenges.agree(member, Challenge(pk=id), override(request))
    return report_challenge(request, member, agreed)


drop = tap_on(Challenge, challenges.drop_challenge)

"""Requests and clashes, with the targets and sides that a page shows of them."""

from typing import Any

from django.db.models import Case, F, Prefetch, Q, QuerySet, When

from chronicles.core.web.paging import first_page
from chronicles.models import Member
from conflicts.models import Activation, Aim, Challenge, Clash, Contestant

MAX_SHOWN = 30
AIMS = Prefetch("aims", Aim.objects.select_related("target"))


def with_sides(member: Member, clashes: QuerySet[Clash]) -> QuerySet[Clash]:
    """Each clash gets `sides`: the contestants whom the member may see."""
    seen = Contestant.objects.visible_to(member).select_related("character")
    if member.is_storyteller:
        on_others = ~Q(effect__target=F("character"))
        seen = seen.annotate(victim=Case(When(on_others, then="effect__target__name")))
    return clashes.prefetch_related(Prefetch("contestants", seen, "sides"))


def with_aims(uses: QuerySet[Activation]) -> QuerySet[Activation]:
    return uses.select_related("character").prefetch_related(AIMS)


def for_a_storyteller(member: Member, **where: Any) -> dict[str, Any]:
    """The oldest that wait."""
    found = {
        "requests": with_aims(Activation.objects.visible_to(member).pending()),
        "proposals": Challenge.objects.visible_to(member).pending().with_names(),
        "clashes": with_sides(member, Clash.objects.visible_to(member).waiting()),
    }
    return {
        name: first_page(rows.filter(**where).order_by("created_at", "id"), MAX_SHOWN)
        for name, rows in found.items()
    }

"""Requests and clashes, with the targets and sides that a page shows of them."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import Case, F, Prefetch, Q, QuerySet, When

from chronicles.models import Member
from chronicles.queries.paging import first_page
from conflicts.models import Activation, Aim, Attention, Challenge, Clash, Contestant, Scene

MAX_SHOWN = 30
PENDING = Activation.Status.PENDING
AIMS = Prefetch("aims", Aim.objects.select_related("target"))


def with_sides(member: Member, clashes: QuerySet[Clash]) -> QuerySet[Clash]:
    """Each clash gets `sides`: the contestants whom the member may see."""
    seen = Contestant.objects.visible_to(member).select_related("character")
    if member.runs_scenes:
        on_others = ~Q(effect__target=F("character"))
        seen = seen.annotate(victim=Case(When(on_others, then="effect__target__name")))
        seen = seen.annotate(victim_id=F("effect__target"))
    return clashes.prefetch_related(Prefetch("contestants", seen, "sides"))


def with_aims(uses: QuerySet[Activation]) -> QuerySet[Activation]:
    return uses.select_related("character").prefetch_related(AIMS)


def _for_staff(member: Member) -> dict[str, QuerySet[Any]]:
    return {
        "requests": Activation.objects.visible_to(member).pending(),
        "proposals": Challenge.objects.visible_to(member).pending(),
        "clashes": Clash.objects.visible_to(member).waiting(),
    }


def for_a_storyteller(member: Member, **where: Scene) -> dict[str, Any]:
    """The oldest that wait."""
    found = _for_staff(member)
    found["requests"] = with_aims(found["requests"])
    # Mostly there is none, and then a prefetch costs nothing, where a wide join must be built.
    found["proposals"] = found["proposals"].prefetch_related("character", "target", "scene")
    found["clashes"] = with_sides(member, found["clashes"])
    return {
        kind: first_page(rows.filter(**where).order_by("created_at", "id"), MAX_SHOWN)
        for kind, rows in found.items()
    }


def named_in(waits: dict[str, Any]) -> Iterator[UUID]:
    """The characters whose names the answer of `for_a_storyteller` shows."""
    for use in waits["requests"]:
        yield use.character_id
        yield from (aim.target_id for aim in use.aims.all())
    for proposal in waits["proposals"]:
        yield from (proposal.character_id, proposal.target_id)
    for clash in waits["clashes"]:
        for side in clash.sides:
            yield from (side.character_id, side.victim_id)


def for_an_answer(member: Member) -> Iterator[QuerySet[Any]]:
    if member.runs_scenes:
        yield Attention.objects.known_to(member).filter(asked_of__isnull=False)
        yield from _for_staff(member).values()
        return
    own = list(member.character_ids)
    sides = Contestant.objects.visible_to(member).filter(clash__status=Clash.Status.WAITING)
    yield sides.filter(present=True, willpower=None, throws=[], bouts=[])
    aims = Aim.objects.filter(target__in=own, relents=False, agrees=None, activation__openly=True)
    yield aims.filter(activation__status=PENDING, activation__scene__ended_at=None)
    if Attention.objects.filter(asked_of__in=own, ended_at=None).exists():  # the next is slow
        yield Attention.objects.visible_to(member).filter(asked_of__in=own)
    yield Challenge.objects.visible_to(member).pending().filter(target__in=own)

"""Requests and clashes, with the targets and sides that a page shows of them."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import Case, F, Prefetch, Q, QuerySet, When

from chronicles.core.web.paging import first_page
from chronicles.models import Member
from chronicles.queries.prepared import prepared_answers
from conflicts.models import Activation, Aim, Attention, Challenge, Clash, Combat, Contestant, Scene
from conflicts.models.deeds import own_ids

MAX_SHOWN, PENDING = 30, Activation.Status.PENDING
KINDS = ("requests", "proposals", "clashes")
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


@prepared_answers
def undecided(member: Member, scene: UUID | None) -> dict[str, QuerySet[Any]]:
    """What may wait for a storyteller, in one scene or anywhere."""
    where = {"chronicle": member.chronicle_id} | ({"scene": scene} if scene else {})
    return {
        "requests": Activation.objects.filter(status=PENDING, **where),
        "proposals": Challenge.objects.filter(status=PENDING, **where),
        "clashes": Clash.objects.waiting().filter(**where),
        "combats": Combat.objects.filter(scene=scene, ended_at=None),
    }


@prepared_answers
def _is_asked(own: list[UUID]) -> dict[str, QuerySet[Any]]:
    return {
        "clashes": Contestant.objects.filter(character__in=own, clash__status=Clash.Status.WAITING),
        "requests": Aim.objects.filter(target__in=own, activation__status=PENDING),
        "claims": Attention.objects.filter(asked_of__in=own, ended_at=None),
        "proposals": Challenge.objects.filter(target__in=own, status=PENDING),
    }


def _for_staff(member: Member, kind: str) -> QuerySet[Any]:
    if kind == "requests":
        return with_aims(Activation.objects.visible_to(member).pending())
    if kind == "proposals":
        return Challenge.objects.visible_to(member).pending().with_names()
    return with_sides(member, Clash.objects.visible_to(member).waiting())


def for_a_storyteller(member: Member, some: dict[str, int], **where: Scene) -> dict[str, Any]:
    """The oldest that wait. `some` is the answer of `undecided`."""
    found: dict[str, Any] = {}
    for kind in KINDS:
        rows = _for_staff(member, kind).filter(**where) if some[kind] else None
        found[kind] = first_page(
            [] if rows is None else rows.order_by("created_at", "id"), MAX_SHOWN
        )
    return found


def for_an_answer(member: Member) -> Iterator[QuerySet[Any]]:
    if member.is_storyteller:
        yield Attention.objects.known_to(member).filter(asked_of__isnull=False)
        some = undecided(member, None)
        yield from (_for_staff(member, kind) for kind in KINDS if some[kind])
        return
    own = list(own_ids(member))
    some = _is_asked(own)
    if some["clashes"]:
        sides = Contestant.objects.visible_to(member).filter(clash__status=Clash.Status.WAITING)
        yield sides.filter(present=True, willpower=None, throws=[])
    if some["requests"]:
        aims = Aim.objects.filter(target__in=own, relents=False, activation__openly=True)
        yield aims.filter(activation__status=PENDING, activation__scene__ended_at=None)
    if some["claims"]:
        yield Attention.objects.visible_to(member).filter(asked_of__in=own)
    if some["proposals"]:
        yield Challenge.objects.visible_to(member).pending().filter(target__in=own)

"""Requests and clashes, with the targets and sides that a page shows of them."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Case, F, Prefetch, Q, QuerySet, When

from chronicles.core.counting import Rows, count
from chronicles.core.web.paging import first_page
from chronicles.models import Member
from conflicts.models import Activation, Aim, Attention, Challenge, Clash, Contestant, Scene
from conflicts.models.deeds import own_ids

MAX_SHOWN, PENDING = 30, Activation.Status.PENDING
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


def undecided(**where: object) -> dict[str, Rows]:
    return {
        "requests": Rows(Activation, status=PENDING, **where),
        "proposals": Rows(Challenge, status=PENDING, **where),
        "clashes": Rows(Clash, status=Clash.Status.WAITING, **where),
    }


def _for_staff(member: Member, kind: str) -> QuerySet[Any]:
    if kind == "requests":
        return with_aims(Activation.objects.visible_to(member).pending())
    if kind == "proposals":
        return Challenge.objects.visible_to(member).pending().with_names()
    return with_sides(member, Clash.objects.visible_to(member).waiting())


def for_a_storyteller(member: Member, some: dict[str, int], **where: Scene) -> dict[str, Any]:
    """The oldest that wait. `some` is a count of the `undecided`."""
    found: dict[str, Any] = {}
    for kind in ("requests", "proposals", "clashes"):
        rows = _for_staff(member, kind).filter(**where) if some[kind] else None
        found[kind] = first_page(
            [] if rows is None else rows.order_by("created_at", "id"), MAX_SHOWN
        )
    return found


def for_an_answer(member: Member) -> Iterator[QuerySet[Any]]:
    if member.is_storyteller:
        yield Attention.objects.known_to(member).filter(asked_of__isnull=False)
        some = count(**undecided(chronicle=member.chronicle_id))
        yield from (_for_staff(member, kind) for kind in some if some[kind])
        return
    own = list(own_ids(member))
    some = count(
        clashes=Rows(Contestant, character=own, clash=Rows(Clash, status=Clash.Status.WAITING)),
        requests=Rows(Aim, target=own, activation=Rows(Activation, status=PENDING)),
        claims=Rows(Attention, asked_of=own, ended_at=None),
        proposals=Rows(Challenge, target=own, status=PENDING),
    )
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

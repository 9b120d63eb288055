"""Requests and clashes, with the targets and sides that a page shows of them."""

from typing import Any
from uuid import UUID

from django.db.models import Case, F, Prefetch, Q, QuerySet, When, prefetch_related_objects

from chronicles.models import Member
from chronicles.prepared import Prepared
from chronicles.web.paging import first_page
from conflicts.models import Activation, Aim, Clash, Contestant

MOST_SHOWN = 30


def _sides(member: Member) -> Any:
    seen = Contestant.objects.visible_to(member).select_related("character")
    if member.is_storyteller:
        on_others = ~Q(effect__target=F("character"))
        seen = seen.annotate(victim=Case(When(on_others, then="effect__target__name")))
    return Prefetch("contestants", seen, "sides")


def _aims() -> Any:
    return Prefetch("aims", Aim.objects.select_related("target"))


def with_sides(member: Member, clashes: QuerySet[Clash]) -> QuerySet[Clash]:
    """Each clash gets `sides`: the contestants whom the member may see."""
    return clashes.prefetch_related(_sides(member))


def with_aims(uses: QuerySet[Activation]) -> QuerySet[Activation]:
    return uses.select_related("character").prefetch_related(_aims())


def fill_in(member: Member, uses: list[Activation], clashes: list[Clash]) -> None:
    """`with_aims` and `with_sides`, for the rows of prepared queries."""
    if uses:
        prefetch_related_objects(uses, _aims())
    if clashes:
        prefetch_related_objects(clashes, _sides(member))


def _oldest(found: QuerySet[Any], scenes: tuple[UUID, ...]) -> QuerySet[Any]:
    found = found.filter(scene__in=scenes) if scenes else found
    return found.order_by("created_at", "id")[: MOST_SHOWN + 1]


@Prepared
def _requests(member: Member, *scenes: UUID) -> QuerySet[Activation]:
    pending = Activation.objects.visible_to(member).pending()
    return _oldest(pending.select_related("character"), scenes)


@Prepared
def _clashes(member: Member, *scenes: UUID) -> QuerySet[Clash]:
    return _oldest(Clash.objects.visible_to(member).waiting(), scenes)


def for_a_storyteller(member: Member, *scenes: UUID) -> dict[str, Any]:
    """What waits in these scenes, or with none named, anywhere."""
    requests, clashes = _requests(member, *scenes), _clashes(member, *scenes)
    fill_in(member, requests, clashes)
    return {
        "requests": first_page(requests, MOST_SHOWN),
        "clashes": first_page(clashes, MOST_SHOWN),
    }

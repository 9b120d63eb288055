"""What game night's services share: the log, costs, and telling the screens."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import CharacterQuerySet
from characters.services.trackers import move_trackers
from chronicles import live
from chronicles.errors import Conflict
from chronicles.models import Chronicle, Member
from chronicles.writing import Overruling, fresh
from conflicts.models import Deed, Payment, Presence, Scene
from rulebook.dawn import Sky


def in_play(member: Member) -> CharacterQuerySet:
    """Those whom the member may act for."""
    return Character.objects.open_to(member).active()


def open_scene(member: Member, scene: Scene) -> Scene:
    scene = fresh(Scene.objects.visible_to(member), scene)
    if scene.ended_at:
        raise Conflict(_("That scene has ended."))
    return scene


def sky(chronicle: Chronicle) -> Sky:
    hour = chronicle.rules.house.dawn_hour
    return Sky(chronicle.zone, hour, chronicle.latitude, chronicle.longitude)


def is_tonight(member: Member, at: datetime) -> bool:
    return sky(member.chronicle).dawn_after(at) > timezone.now()


def names(things: Iterable[object]) -> str:
    return ", ".join(map(str, things))


def record(
    member: Member,
    text: str,
    scene: Scene | None = None,
    kind: str = Deed.Kind.ACT,
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
    local: bool = False,
) -> Deed:
    """A `local` deed changes no other scene's board. Those that show it watch the log."""
    last = Deed.objects.filter(chronicle_id=member.chronicle_id).aggregate(n=Max("number"))["n"]
    if not local:
        live.stir(member.chronicle_id, [])
    return Deed.objects.create(
        chronicle_id=member.chronicle_id,
        number=(last or 0) + 1,
        kind=kind,
        scene=scene,
        by=member,
        text=text,
        overruled=list(overruling.codes),
        override=overruling.reason,
    )


def note(member: Member, text: str, scene: Scene | None = None) -> Deed:
    return record(member, text, scene, Deed.Kind.NOTE)


def close(deed: Deed, spans: QuerySet[Any], at: datetime | None = None, **fields: Any) -> None:
    spans.filter(ended_at=None).update(ended_by=deed, ended_at=at or timezone.now(), **fields)


def stir(member: Member, characters: Iterable[UUID], around: bool = False) -> None:
    """Their players' screens look again; with `around`, so do those of all who are near them."""
    concerned = Q(pk__in=(characters := list(characters)))
    if around:
        scenes = Presence.objects.current().filter(character__in=characters).values("scene")
        concerned |= Q(pk__in=Presence.objects.filter(scene__in=scenes).values("character"))
    players = Character.objects.filter(concerned).order_by().values_list("player", flat=True)
    live.stir(member.chronicle_id, players)


def stir_scene(scene: Scene) -> None:
    live.stir(scene.chronicle_id, scene.presences.values_list("character__player", flat=True))


def pay(deed: Deed, character: Character, by: Mapping[str, int]) -> dict[str, int]:
    moved = move_trackers(deed.by, character, by) if any(by.values()) else {}
    Payment.objects.bulk_create(
        Payment(chronicle_id=deed.chronicle_id, deed=deed, character=character, tracker=x, change=n)
        for x, n in moved.items()
    )
    return moved

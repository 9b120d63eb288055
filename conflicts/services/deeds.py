"""What game night's services share: the log, and what its deeds begin and end."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, reload_visible
from chronicles.models import Member
from conflicts.models import Condition, Deed, Scene
from conflicts.services import ending
from rulebook.play.bodies import DEAD
from rulebook.play.durations import Events


def open_scene(member: Member, scene: Scene) -> Scene:
    scene = reload_visible(Scene.objects.visible_to(member), scene)
    if scene.ended_at:
        raise Conflict(_("That scene has ended."))
    return scene


def names(things: Iterable[object]) -> str:
    return ", ".join(map(str, things))


def record(
    member: Member,
    text: str,
    scene: Scene | None = None,
    kind: str = Deed.Kind.ACT,
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
) -> Deed:
    if member.narration and not (scene and scene.pk in member.narration.scenes):
        raise PermissionDenied(_("That is outside your scenes. Ask a storyteller."))
    numbers = Deed.objects.filter(chronicle=member.chronicle_id).values_list("number", flat=True)
    return Deed.objects.create(
        chronicle_id=member.chronicle_id,
        number=(numbers.first() or 0) + 1,
        kind=kind,
        scene=scene,
        by=member,
        text=text,
        what=text,
        overruled=list(overruling.codes),
        override=overruling.reason,
    )


def note(member: Member, text: str, scene: Scene | None = None) -> Deed:
    return record(member, text, scene, Deed.Kind.NOTE)


def close(deed: Deed, spans: QuerySet[Any], at: datetime | None = None, **fields: Any) -> None:
    spans.filter(ended_at=None).update(ended_by=deed, ended_at=at or timezone.now(), **fields)


def begin_condition(
    deed: Deed,
    character: Character,
    slug: str,
    imposed: bool = False,
    effect_id: UUID | None = None,
) -> Condition:
    """It ends a form as it comes, even if she has it already. Each effect gives its own."""
    ending.end_due(deed, character.effects.running(), Events(conditions=[slug]))
    held = character.conditions.filter(ended_at=None, slug=slug, effect=effect_id).first()
    return held or Condition.objects.create(
        chronicle_id=deed.chronicle_id,
        began_by=deed,
        character=character,
        slug=slug,
        effect_id=effect_id,
        imposed=imposed or deed.by.runs_scenes or slug == DEAD,  # dead, by an import
    )

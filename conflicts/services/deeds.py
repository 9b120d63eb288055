"""What game night's services share: the log, and what its deeds begin and end."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, reload_visible
from chronicles.models import Member
from conflicts.models import Condition, Deed, Scene
from conflicts.models.deeds import SERIAL
from conflicts.services import ending
from rulebook.play import nights_end
from rulebook.play.bodies import DEAD, ENDS_A_FORM
from rulebook.play.durations import Events


def open_scene(member: Member, scene: Scene) -> Scene:
    scene = reload_visible(Scene.objects.visible_to(member), scene)
    if scene.ended_at:
        raise Conflict(_("That scene has ended."))
    return scene


def names(things: Iterable[object]) -> str:
    return ", ".join(map(str, things))


def _make_room(deed: Deed, at: datetime) -> None:
    """Gives a late deed its place, and moves the later ones on by one."""
    end = deed.number
    deed.first_number = end
    deed.number = Deed.objects.place_for(deed.chronicle_id, at)
    deed.recorded_at = deed.created_at
    deed.created_at = at
    if deed.number == end:
        return
    # In two steps, since a database checks that numbers are unique row by row. No panel shows one.
    later = Deed._base_manager.filter(chronicle=deed.chronicle_id, number__gte=deed.number)
    later.update(first_number=SERIAL, number=F("number") + end)
    later.update(number=F("number") - end + 1)


def record(
    member: Member,
    text: str,
    scene: Scene | None = None,
    kind: str = Deed.Kind.ACT,
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
    at: datetime | None = None,
) -> Deed:
    """`at` is for one that is told late. All that it does then goes by its `as_of`."""
    if member.narration and not (scene and scene.pk in member.narration.scenes):
        raise PermissionDenied(_("That is outside your scenes. Ask a storyteller."))
    if member.narration and scene and at and at < member.narration.began[scene.pk]:
        raise PermissionDenied(_("That was before this scene was yours. Ask a storyteller."))
    numbers = Deed.objects.filter(chronicle=member.chronicle_id).values_list("number", flat=True)
    deed = Deed(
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
    if at:
        _make_room(deed, at)
    deed.save()
    return deed


def note(member: Member, text: str, scene: Scene | None = None, at: datetime | None = None) -> Deed:
    return record(member, text, scene, Deed.Kind.NOTE, at=at)


def close(deed: Deed, spans: QuerySet[Any], at: datetime | None = None, **fields: Any) -> None:
    at = at or deed.as_of or timezone.now()
    spans.filter(ended_at=None).update(ended_by=deed, ended_at=at, **fields)


def _end_if_overtaken(deed: Deed, condition: Condition) -> None:
    """One that is told late gives way to the same one given since, or goes with its night."""
    later = Deed.objects.after(deed)
    again = condition.character.conditions.filter(slug=condition.slug, effect=condition.effect_id)
    ends = later.filter(pk__in=again.values("began_by"))
    if nights_end.condition_ends(condition.slug, kept=False, dropped=False):
        ends |= later.nights_ends()
    if end := ends.last():
        close(end, Condition.objects.filter(pk=condition.pk), end.created_at)


def begin_condition(
    deed: Deed,
    character: Character,
    slug: str,
    imposed: bool = False,
    effect_id: UUID | None = None,
) -> Condition:
    """It ends a form as it comes, even if she has it already. Each effect gives its own."""
    if slug in ENDS_A_FORM:
        ending.end_due(deed, character.effects.running(deed.as_of), Events(conditions=[slug]))
    if held := character.conditions.unended(deed.as_of).filter(slug=slug, effect=effect_id).first():
        return held
    condition = Condition.objects.create(
        chronicle_id=deed.chronicle_id,
        created_at=deed.created_at,
        began_by=deed,
        character=character,
        slug=slug,
        effect_id=effect_id,
        imposed=imposed or deed.by.runs_scenes or slug == DEAD,  # dead, by an import
    )
    if deed.as_of:
        _end_if_overtaken(deed, condition)
    return condition

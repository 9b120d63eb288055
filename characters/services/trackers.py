"""Hunger, Willpower and the like, which change too often to be in the journal."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Role
from rulebook.character.trackers import Tracker


def _tracker(member: Member, character: Character, slug: str) -> Tracker:
    for tracker in character.levels(member.rules):
        if tracker.slug == slug:
            return tracker
    raise ValidationError({slug: _("This character has no such tracker.")})


def _store(member: Member, character: Character, levels: Mapping[str, int]) -> None:
    character.trackers |= levels
    character.save(update_fields=["trackers"])


@service(Role.PLAYER)
def set_trackers(member: Member, character: Character, levels: Mapping[str, int]) -> Character:
    character = reload_visible(Character.objects.open_to(member), character)
    for slug, level in levels.items():
        tracker = _tracker(member, character, slug)
        if not 0 <= level <= tracker.maximum:
            facts = {"name": tracker.name, "most": tracker.maximum}
            raise ValidationError({slug: _("%(name)s runs from 0 to %(most)d here.") % facts})
    _store(member, character, levels)
    return character


@service(Role.PLAYER)
def step_tracker(member: Member, character: Character, tracker: str, step: int) -> None:
    """One step from the stored level, since the page may have missed a wound or a cost."""
    character = reload_visible(Character.objects.open_to(member), character)
    found = _tracker(member, character, tracker)
    if step and not move_trackers(member, character, {found.slug: step}):
        facts = {"name": found.name, "level": found.maximum if step > 0 else 0}
        raise Conflict(_("%(name)s is at %(level)d already, and can go no further.") % facts)


def move_trackers(member: Member, character: Character, by: Mapping[str, int]) -> dict[str, int]:
    """For services: moves each as far as it will go, and says how far that was."""
    character.refresh_from_db(fields=["trackers"])
    levels, moved = {}, {}
    for tracker, level in character.levels(member.rules).items():
        new = min(max(level + by.get(tracker.slug, 0), 0), tracker.maximum)
        if new != level:
            levels[tracker.slug], moved[tracker.slug] = new, new - level
    if moved:
        _store(member, character, levels)
    return moved

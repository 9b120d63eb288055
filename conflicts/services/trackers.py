"""Every change to a tracker is a line in the night's log, and so can be undone."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.services import journal
from characters.services.trackers import check_kind, level_of, steps_to
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, enforce, reload_visible, service
from chronicles.models import Member, Role
from conflicts.models import Deed
from conflicts.queries.situation import scene_for
from conflicts.queries.states import health_boxes, state_of
from conflicts.services.backdating import backdated
from conflicts.services.deeds import record
from conflicts.services.moves import move_trackers
from rulebook.character import figures
from rulebook.core.refusals import Refusal
from rulebook.learning.checks import check_active
from rulebook.play import humanity
from rulebook.play.moves import Move, moves_wounds
from rulebook.rulesets import describe


def reloaded(member: Member, character: Character) -> Character:
    return reload_visible(Character.objects.open_to(member), character)


def allowed(member: Member, who: Character, broken: Iterable[Refusal], override: str) -> Overruling:
    return enforce(member, [*check_active(who.name, who.is_active), *broken], override)


def check_in_play(member: Member, character: Character) -> None:
    """Once she has died or retired, only a storyteller corrects how she stands."""
    if not (member.is_storyteller or character.is_unapproved):
        allowed(member, character, (), "")


def log_move(
    member: Member,
    character: Character,
    move: Move,
    what: str = "",
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
    at: datetime | None = None,
) -> Deed:
    """A deed that is about her trackers alone."""
    scene = scene_for(member, character, at=at)
    deed = record(member, what or character.name, scene, overruling=overruling, at=at)
    move_trackers(deed, {character: move}, named=False)
    return deed


def change_humanity(
    deed: Deed, character: Character, by: int, reason: str, overruling: Overruling
) -> None:
    if changes := humanity.change(character.sheet, by):
        facts = {"deed": deed.serial}
        entry = journal.NewEntry(
            deed.by, character, Kind.PLAY, reason, overruling, changes=changes, facts=facts
        )
        journal.write(deed.by.rules, entry)


def _check_may_move(member: Member, character: Character, steps: Mapping[str, int]) -> None:
    check_in_play(member, character)
    if steps.get("stains", 0) < 0 and not member.is_storyteller:
        raise PermissionDenied(_("Only a storyteller takes a Stain away."))


@service(Role.PLAYER)
def set_trackers(member: Member, character: Character, levels: Mapping[str, Any]) -> Character:
    """A level given as it stands sets nothing, since a program may send all that it read."""
    rules = member.rules
    character = reloaded(member, character)
    boxes = health_boxes(member, [character])[character.pk]
    if steps := steps_to(rules, character, levels, boxes):
        _check_may_move(member, character, steps)
        now = character.counters(rules)
        wanted = {slug: now[slug] + step for slug, step in steps.items()}
        marked = any(now[kind] != boxes for kind, boxes in levels.get("damage", {}).items())
        if moves_wounds(rules, steps) and not marked:  # she gave the boxes left, and no kinds
            wanted = {x: n for x, n in wanted.items() if x not in rules.ruleset.damage_kinds}
            # She may not know of every box, so it is the number of wounds that she means.
            true = figures.health_boxes(rules, character.sheet, state_of(rules, character))
            wanted["health"] = max(levels["health"] + true - boxes, 0)
        log_move(member, character, Move(levels=wanted))
    return character


@service(Role.PLAYER)
def step_tracker(member: Member, character: Character, tracker: str, step: int) -> None:
    """One step from the stored level, since the page may have missed a wound or a cost."""
    character = reloaded(member, character)
    boxes = health_boxes(member, [character])[character.pk] if tracker == "health" else 0
    found, level = level_of(member.rules, character, tracker, boxes)
    _check_may_move(member, character, {tracker: step})
    if not 0 <= level + step <= found.maximum:
        message = _("%(name)s is at %(level)d already, and can go no further.")
        raise Conflict(message % {"name": found.name, "level": level})
    if step:
        log_move(member, character, Move(steps={tracker: step}))


@service(Role.PLAYER)
def move_tracker(
    member: Member, character: Character, tracker: str, step: int, at: datetime | None = None
) -> None:
    """As far as the tracker goes: whoever asks may not have seen how it stood."""
    with backdated(member, at, [character]) as at:
        character = reloaded(member, character)
        level_of(member.rules, character, tracker)
        _check_may_move(member, character, {tracker: step})
        log_move(member, character, Move(steps={tracker: step}), at=at)


@service(Role.PLAYER)
def wound(
    member: Member,
    character: Character,
    amount: int,
    kind: str,
    override: str = "",
    at: datetime | None = None,
) -> Character:
    with backdated(member, at, [character]) as at:
        character = reloaded(member, character)
        check_kind(member.rules, kind, "kind")
        overruling = allowed(member, character, (), override)
        facts = {"name": character, "n": amount, "kind": describe.damage_kind(kind)}
        what = _("%(name)s took %(n)d %(kind)s") % facts
        log_move(member, character, Move(damage=amount, damage_kind=kind), what, overruling, at)
    return reloaded(member, character) if at else character

"""What a power does each turn. It falls on its bearer's own count, which gives nobody away."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.models import Member
from conflicts.models import Combat, Deed
from conflicts.queries.board import Fight
from conflicts.queries.states import states_of
from conflicts.services.consequences import befall
from conflicts.services.deeds import names, record
from conflicts.services.obstacles import obstacle
from conflicts.services.undo import revert
from rulebook.character.in_force import InForce, in_force
from rulebook.play.combat import HIGHEST, Count
from rulebook.play.consequences import Due


def _fallen(combat: Combat) -> QuerySet[Deed]:
    since = Deed.objects.after(combat.began_by)
    return since.filter(scene=combat.scene_id, kind=Deed.Kind.COUNT)


def _reached(
    fight: Fight, now: Count, character: Character, waiting: Collection[UUID]
) -> Iterator[Count]:
    """Her counts on the way from where the fight stood. A bystander's is the turn's first."""
    counts = {x: count for count, x in fight.this_turn}
    count = Count(fight.now.turn, counts.get(character, HIGHEST))
    if now.has_reached(count) and (character.pk in waiting or not fight.now.has_reached(count)):
        yield count
    initiatives = {x: initiative for initiative, x in fight.order}
    count = Count(now.turn, initiatives.get(character, HIGHEST))
    if now.turn > fight.now.turn and now.has_reached(count):
        yield count


def let_fall(member: Member, combat: Combat, fight: Fight, waiting: Collection[UUID]) -> None:
    """On those whose count has just been reached.

    `fight` is as it stood before the step. Those `waiting` had not been reached in its turn, though
    they may have risen past the count since.
    """
    rules = member.rules
    here = list(Character.objects.active().filter(presences__scene=combat.scene_id))
    states = states_of(rules, here)
    for character in here:
        force = in_force(rules, character.sheet, states[character.pk])
        if outcomes := force.outcomes("turn"):
            for at in _reached(fight, combat.now, character, waiting):
                _fall(member, combat, at, character, force, outcomes)


def _fall(
    member: Member,
    combat: Combat,
    at: Count,
    character: Character,
    force: InForce,
    outcomes: Sequence[Due],
) -> None:
    # She may have been given a lower count since it last came round.
    if _fallen(combat).filter(turn=at.turn, moves__character=character).exists():
        return
    powers = names(dict.fromkeys(source.name for source, _outcome in outcomes))
    text = _("Turn %(turn)d of %(powers)s") % {"turn": at.turn, "powers": powers}
    deed = record(member, text, combat.scene, Deed.Kind.COUNT)
    deed.turn = at.turn
    deed.count = at.count
    deed.save(update_fields=["turn", "count"])
    befall(deed, character, force, outcomes)


def take_back(member: Member, combat: Combat, to: Count) -> None:
    """What fell after the count to which the combat goes back."""
    for deed in _fallen(combat).filter(turn__gte=to.turn):
        if not to.has_reached(Count(deed.turn or 0, deed.count or 0)):
            if reason := obstacle(member.rules, deed):
                raise Conflict(reason)
            revert(member, deed)

"""What a power does each turn. It falls on its bearer's own count, which gives nobody away."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.models import Member
from conflicts.models import Combat, Deed
from conflicts.queries.states import initiatives, states_of
from conflicts.services.consequences import befall
from conflicts.services.deeds import names, record
from conflicts.services.obstacles import obstacle
from conflicts.services.undo import revert
from rulebook.character.in_force import in_force
from rulebook.play import combat as rule
from rulebook.play.combat import HIGHEST, Count


def _fallen(combat: Combat) -> QuerySet[Deed]:
    since = Deed.objects.after(combat.began_by)
    return since.filter(scene=combat.scene_id, kind=Deed.Kind.COUNT)


def let_fall(member: Member, combat: Combat, before: Count) -> None:
    """On those whose count the combat has just reached. A bystander's is the turn's first."""
    rules = member.rules
    here = list(Character.objects.active().filter(presences__scene=combat.scene_id))
    states = states_of(rules, here)
    forces = {x: in_force(rules, x.sheet, states[x.pk]) for x in here}
    due = {x: found for x, force in forces.items() if (found := force.outcomes("turn"))}
    counts = initiatives(rules, combat.pk) if due else {}
    for character, outcomes in due.items():
        if not (at := rule.passed(before, combat.now, counts.get(character, HIGHEST))):
            continue
        # Her count may have dropped since it last came round.
        if _fallen(combat).filter(turn=at.turn, moves__character=character).exists():
            continue
        powers = names(dict.fromkeys(source.name for source, _outcome in outcomes))
        text = _("Turn %(turn)d of %(powers)s") % {"turn": at.turn, "powers": powers}
        deed = record(member, text, combat.scene, Deed.Kind.COUNT)
        deed.turn = at.turn
        deed.count = at.count
        deed.save(update_fields=["turn", "count"])
        befall(deed, character, forces[character], outcomes)


def take_back(member: Member, combat: Combat, to: Count) -> None:
    """What fell after the count to which the combat goes back."""
    for deed in _fallen(combat).filter(turn__gte=to.turn):
        if not to.has_reached(Count(deed.turn or 0, deed.count or 0)):
            if reason := obstacle(member.rules, deed):
                raise Conflict(reason)
            revert(member, deed)

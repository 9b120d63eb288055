from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from characters.models import Character, Status
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, service
from chronicles.models import Member, Role
from conflicts.models import Condition
from conflicts.queries.situation import scene_for
from conflicts.queries.states import force_on, sees_as_a_player
from conflicts.services import undo
from conflicts.services.backdating import time_of
from conflicts.services.deeds import begin_condition, close, record
from conflicts.services.obstacles import obstacle
from conflicts.services.status import check_narrator_may, record_status
from conflicts.services.trackers import check_in_play
from rulebook.core.names import name_of
from rulebook.play import harm
from rulebook.play.bodies import DEAD
from rulebook.play.defending import DODGING
from rulebook.play.durations import Events
from rulebook.play.pools import SURGE

MAX_CONDITIONS = 30


@service(Role.PLAYER)
def add_condition(
    member: Member,
    character: Character,
    condition: str,
    override: str = "",
    at: datetime | None = None,
) -> Condition:
    at = time_of(member, at)
    character = reload_visible(Character.objects.open_to(member), character)
    if not (slug := slugify(condition, allow_unicode=True)[:80]):
        raise ValidationError({"condition": _("Name the Condition.")})
    if slug == SURGE and not member.runs_scenes:
        raise ValidationError(
            {"condition": _("A Blood Surge costs a Rouse check. Use its button.")}
        )
    if slug == DODGING and member.rules.ruleset.rolls_dice and not member.runs_scenes:
        raise ValidationError({"condition": _("A Dodge lasts one turn. Use its button.")})
    if slug == DEAD:
        if character.status == Status.RETIRED:
            member.require(Role.STORYTELLER)
        record_status(member, character, Status.DEAD, at=at)
        at = None  # she may have died since, and then has the Condition already
    else:
        check_in_play(member, character)
    current = {x.slug: x for x in character.conditions.current(at).filter(effect=None)}
    ends_a_form = any(
        x.ended_by_events(Events(conditions=[slug])) for x in character.effects.running(at)
    )
    if slug in current and member.runs_scenes:  # so that the player can no longer lift it
        current[slug].imposed = True
        current[slug].save(update_fields=["imposed"])
    if slug in current and not ends_a_form:
        return current[slug]
    if slug not in current and len(current) >= MAX_CONDITIONS:
        raise ValidationError({"condition": _("That is too many Conditions. Lift one first.")})

    text = _("%(name)s: %(condition)s") % {"name": character, "condition": name_of(slug)}
    force = force_on(member.rules, character, sees_as_a_player(member), at)
    overruling = enforce(member, harm.check_immunity(character.name, force, slug), override)
    deed = record(member, text, scene_for(member, character, at=at), overruling=overruling, at=at)
    return begin_condition(deed, character, slug)


@service(Role.PLAYER)
def lift_condition(member: Member, condition: Condition, at: datetime | None = None) -> None:
    condition = reload_visible(Condition.objects.visible_to(member), condition)
    if (at := time_of(member, at)) and at < condition.created_at:
        raise ValidationError({"at": _("That is before the Condition began.")})
    may_lift = member.is_storyteller if condition.slug == DEAD else member.runs_scenes
    if condition.imposed and not may_lift:
        raise PermissionDenied(_("A storyteller gave that Condition, so ask one to lift it."))
    if not Condition.objects.current(at).filter(pk=condition.pk, ended_at=None).exists():
        raise Conflict(_("That Condition has been lifted already."))
    if condition.slug == DEAD and condition.character.status == Status.DEAD:
        _lift_death(member, condition, at)
        return
    facts = {"name": condition.character, "condition": condition}
    text = _("%(name)s: no longer %(condition)s") % facts
    deed = record(member, text, scene_for(member, condition.character, at=at), at=at)
    alike = condition.character.conditions.current(at).filter(slug=condition.slug)
    close(deed, alike if member.runs_scenes else alike.filter(pk=condition.pk))


def _lift_death(member: Member, death: Condition, at: datetime | None) -> None:
    """For a player it is an undo, so that the attention and clashes that it ended return."""
    check_narrator_may(member, death.character)
    if member.is_storyteller:
        record_status(member, death.character, Status.ACTIVE, at=at)
    elif obstacle(member.rules, death.began_by):
        raise Conflict(_("Too much has happened since. Ask a storyteller to bring them back."))
    else:
        undo.revert(member, death.began_by)

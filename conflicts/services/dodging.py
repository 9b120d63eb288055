from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import service
from chronicles.models import Member, Role
from conflicts.models import Combat, Deed, Scene
from conflicts.queries.states import force_on, sees_as_a_player
from conflicts.services.consequences import give
from conflicts.services.deeds import record
from conflicts.services.trackers import allowed, reloaded
from rulebook.character.state import Source
from rulebook.play import defending
from rulebook.play.consequences import Given
from rulebook.play.defending import DODGING


@service(Role.PLAYER)
def dodge(member: Member, character: Character, override: str = "") -> Deed:
    """For the rest of the turn."""
    ruleset = member.rules.ruleset
    character = reloaded(member, character)
    if not ruleset.rolls_dice:
        raise ValidationError(_("%s has no Dodge.") % ruleset.name)
    scenes = Scene.objects.visible_to(member).filter(presences__character=character)
    running = Combat.objects.filter(scene__in=scenes, ended_at=None, fighters__character=character)
    if not (combat := running.select_related("scene").first()):
        raise Conflict(_("%(name)s is in no combat.") % {"name": character})
    force = force_on(member.rules, character, sees_as_a_player(member))
    if DODGING in force.state.conditions:
        raise Conflict(_("%(name)s is dodging already.") % {"name": character})
    overruling = allowed(member, character, defending.check_dodge(character.name, force), override)
    text = _("%s dodges") % character
    deed = record(member, text, combat.scene, overruling=overruling)
    give(deed, character, Given(DODGING, "turn", Source(DODGING, _("Dodge"))))
    return deed

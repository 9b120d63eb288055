"""Somebody who perceives two places follows a second scene, for as long as the power lasts."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Role
from conflicts.models import Effect
from conflicts.queries.following import is_at_work
from conflicts.services.deeds import note
from conflicts.services.scenes import scene_by_code


@service(Role.PLAYER)
def follow_scene(member: Member, effect: Effect, code: str) -> Effect:
    """It takes the scene's code, as joining it does. With no code she stops following."""
    effect = reload_visible(Effect.objects.visible_to(member), effect)
    if not effect.lets_follow(member):
        raise PermissionDenied(_("Only the user of a power that reaches a second place can."))
    if not is_at_work(member, effect):
        raise Conflict(_("That effect has ended already."))
    scene = scene_by_code(member, code) if code.strip() else None
    if scene == effect.followed_scene:
        return effect
    facts = {"name": effect.user, "power": effect}
    if effect.followed_scene and not effect.followed_scene.ended_at:
        note(member, _("%(name)s stopped following this scene") % facts, effect.followed_scene)
    if scene:
        note(member, _("%(name)s follows this scene by %(power)s") % facts, scene)
    effect.followed_scene = scene
    effect.save(update_fields=["followed_scene"])
    return effect

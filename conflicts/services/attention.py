from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, service
from chronicles.models import Member, Role
from conflicts.models import Attention, Deed, Scene
from conflicts.queries.sight import is_transformed, present_in
from conflicts.queries.situation import conditions_of
from conflicts.queries.wording import attention_text
from conflicts.services.deeds import close, note, open_scene, record
from conflicts.services.scenes import bring_into_scene
from rulebook.play import bodies


def direct_attention(
    deed: Deed, character: Character, on: Character, kind: str, **fields: Any
) -> Attention:
    """Turns one character's attention on another. Outside a scene it lapses at dawn."""
    fields |= {"chronicle_id": deed.chronicle_id, "began_by": deed, "scene": deed.scene}
    attention = Attention(character=character, on=on, kind=kind, **fields)
    attention.created_at = deed.as_of or timezone.now()
    if attention.effect:
        attention.ends_at = attention.effect.ends_at
    if not attention.scene:
        dawn = deed.by.chronicle.dawn.dawn_after(attention.created_at)
        attention.ends_at = min(attention.ends_at or dawn, dawn)
    attention.save()
    return attention


def _asked_of(member: Member, character: Character, on: Character, kind: str) -> Character | None:
    """A player's own attention is theirs to give. Anybody else's has to be granted."""
    others = [x for x in (character, on) if not x.is_open_to(member)]
    if len(others) == 2:
        raise Http404
    return others[0] if others and (others[0] == character or kind == "conversation") else None


@service(Role.PLAYER)
def record_attention(
    member: Member,
    scene: Scene,
    character: Character,
    on: Character,
    kind: str,
    weapon: bool = False,
    override: str = "",
) -> Attention:
    scene = open_scene(member, scene)
    allowed = present_in(member, None if member.runs_scenes else scene)
    character = reload_visible(allowed, character)
    on = reload_visible(allowed, on)
    if character == on:
        raise ValidationError({"on": _("Attention goes to somebody else.")})
    asked_of = _asked_of(member, character, on, kind)
    armed = weapon and character.is_open_to(member) and is_transformed(member, character)
    broken = [bodies.weapon_refusal(character.name)] if armed else []
    if kind == "attack" and character.is_open_to(member):
        broken += bodies.check_able(character.name, conditions_of(character))
    overruling = enforce(member, broken, override)

    wanted = Attention(character=character, on=on, kind=kind).directions
    known = Attention.objects.known_to(member).filter(scene=scene, effect=None, secret_from=None)
    for old in known.filter(character__in=(character, on), on__in=(character, on)):
        same = old.directions == wanted or (asked_of and old.asked_of == asked_of)
        if same and old.kind == kind:
            return old
    if member.runs_scenes:
        bring_into_scene(
            member, scene, [character, on], "on" if character.is_active else "character"
        )
    text = attention_text(character, on, kind)
    text = _("Claimed: %(what)s") % {"what": text} if asked_of else text
    deed = record(member, text, scene, overruling=overruling)
    return direct_attention(deed, character, on, kind, asked_of=asked_of)


@service(Role.PLAYER)
def concede_attention(member: Member, attention: Attention) -> Attention:
    attention = reload_visible(Attention.objects.visible_to(member), attention)
    if not attention.asked_of:
        raise Conflict(_("That has been agreed already."))
    if not attention.asked_of.is_open_to(member):
        raise PermissionDenied(_("The other player or a storyteller has to agree to that."))
    attention.asked_of = None
    attention.save(update_fields=["asked_of"])
    text = attention_text(attention.character, attention.on, attention.kind)
    note(member, _("Agreed: %(what)s") % {"what": text}, attention.scene)
    return attention


@service(Role.PLAYER)
def end_attention(member: Member, attention: Attention) -> None:
    """Also turns a claim down."""
    attention = reload_visible(Attention.objects.visible_to(member), attention)
    if not attention.may_be_ended_by(member):
        raise PermissionDenied(_("Only a storyteller can end that."))
    text = attention_text(attention.character, attention.on, attention.kind)
    deed = record(member, _("Over: %(what)s") % {"what": text}, attention.scene)
    alike = ("scene_id", "character_id", "on_id", "kind", "asked_of_id")
    same = {x: getattr(attention, x) for x in alike}
    close(deed, Attention.objects.known_to(member).filter(**same))


@service(Role.PLAYER)
def reveal_attention(member: Member, attention: Attention) -> Attention:
    attention = reload_visible(Attention.objects.visible_to(member), attention)
    if told := attention.secret_from:
        attention.secret_from = None
        attention.save(update_fields=["secret_from"])
        text = attention_text(attention.character, attention.on, attention.kind)
        note(
            member, _("%(name)s was told: %(what)s") % {"name": told, "what": text}, attention.scene
        )
    return attention

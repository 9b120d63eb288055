from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles import live
from chronicles.errors import Conflict
from chronicles.models import Member, Role
from chronicles.prepared import Prepared
from chronicles.writing import enforce, fresh, service
from conflicts.models import Attention, Deed, Effect, Scene
from conflicts.services.deeds import close, note, open_scene, record, sky
from conflicts.services.scenes import seat
from conflicts.sight import company
from conflicts.wording import attention_text
from rulebook import bodies, focus


def _tell_players(attention: Attention) -> None:
    """The staff learn of it from its deed."""
    players = [attention.character.player_id, attention.on.player_id]
    live.stir(attention.chronicle_id, players, staff=False)


def turn(deed: Deed, character: Character, on: Character, kind: str, **fields: Any) -> Attention:
    """Turns one character's attention on another. Outside a scene it lapses at dawn."""
    attention = Attention(character=character, on=on, kind=kind, **fields)
    attention.chronicle_id, attention.began_by, attention.scene = (
        deed.chronicle_id,
        deed,
        deed.scene,
    )
    if attention.effect:
        attention.ends_at = attention.effect.ends_at
    if not attention.scene:
        dawn = sky(deed.by.chronicle).dawn_after(timezone.now())
        attention.ends_at = min(attention.ends_at or dawn, dawn)
    attention.save()
    _tell_players(attention)
    return attention


def _asked_of(member: Member, character: Character, on: Character, kind: str) -> Character | None:
    """A player's own attention is theirs to give. Anybody else's has to be granted."""
    others = [x for x in (character, on) if not x.is_open_to(member)]
    if len(others) == 2:
        raise Http404
    return others[0] if others and (others[0] == character or kind == "conversation") else None


def _is_transformed(member: Member, character: Character) -> bool:
    return Effect.objects.known_to(member).filter(target=character, transformative=True).exists()


@Prepared
def _between(member: Member, scene_id: UUID, *pair: UUID) -> QuerySet[Attention]:
    known = Attention.objects.known_to(member).filter(scene=scene_id, effect=None, secret_from=None)
    return known.filter(character__in=pair, on__in=pair)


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
    allowed = company(member, None if member.is_storyteller else scene)
    character, on = fresh(allowed, character), fresh(allowed, on)
    if character == on:
        raise ValidationError({"on": _("Attention goes to somebody else.")})
    asked_of = _asked_of(member, character, on, kind)
    armed = weapon and character.is_open_to(member) and _is_transformed(member, character)
    overruling = enforce(member, [bodies.weapon_refusal(character.name)] * armed, override)

    wanted = Attention(character=character, on=on, kind=kind).directions
    for old in _between(member, scene.pk, character.pk, on.pk):
        same = old.directions == wanted or (asked_of and old.asked_of == asked_of)
        if same and old.kind == kind:
            return old
    if member.is_storyteller:
        seat(member, scene, [character, on], "on" if character.is_active else "character")
    text = attention_text(character, on, kind)
    text = _("Claimed: %(what)s") % {"what": text} if asked_of else text
    deed = record(member, text, scene, overruling=overruling, local=True)
    return turn(deed, character, on, kind, asked_of=asked_of)


@service(Role.PLAYER)
def concede_attention(member: Member, attention: Attention) -> Attention:
    attention = fresh(Attention.objects.visible_to(member), attention)
    if not attention.asked_of:
        raise Conflict(_("That has been granted already."))
    if not attention.asked_of.is_open_to(member):
        raise PermissionDenied(_("The other player or a storyteller has to grant that."))
    attention.asked_of = None
    attention.save(update_fields=["asked_of"])
    text = attention_text(attention.character, attention.on, attention.kind)
    note(member, _("Granted: %(what)s") % {"what": text}, attention.scene)
    _tell_players(attention)
    return attention


def may_end(member: Member, attention: Attention) -> bool:
    """A player cannot shrug off an attack that they made, or a compulsion."""
    freely_given = attention.kind in focus.FREELY_GIVEN
    return member.is_storyteller or freely_given or bool(attention.asked_of_id)


@service(Role.PLAYER)
def end_attention(member: Member, attention: Attention) -> None:
    """Also turns a claim down."""
    attention = fresh(Attention.objects.visible_to(member), attention)
    if not may_end(member, attention):
        raise PermissionDenied(_("Only a storyteller can end that."))
    text = attention_text(attention.character, attention.on, attention.kind)
    deed = record(member, _("Over: %(what)s") % {"what": text}, attention.scene, local=True)
    same = {x: getattr(attention, x) for x in ("scene", "character", "on", "kind", "asked_of")}
    close(deed, Attention.objects.known_to(member).filter(**same))
    _tell_players(attention)


@service(Role.PLAYER)
def reveal_attention(member: Member, attention: Attention) -> Attention:
    attention = fresh(Attention.objects.visible_to(member), attention)
    if told := attention.secret_from:
        attention.secret_from = None
        attention.save(update_fields=["secret_from"])
        text = attention_text(attention.character, attention.on, attention.kind)
        note(
            member, _("%(name)s was told: %(what)s") % {"name": told, "what": text}, attention.scene
        )
        _tell_players(attention)
    return attention

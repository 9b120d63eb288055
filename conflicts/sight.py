"""Whom a member, or a character, can tell is there."""

from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from characters.models import Character
from characters.models.character import PLAYED, CharacterQuerySet
from chronicles.models import Member
from conflicts.models import Effect, Presence, Scene
from conflicts.models.effects import How


def hidden_from(member: Member, seers: Collection[UUID], at: datetime | None = None) -> set[UUID]:
    return Effect.objects.filter(chronicle_id=member.chronicle_id).hidden_from(seers, at)


def is_unseen(member: Member, user: Character, targets: Iterable[Character]) -> bool:
    """Whether any of them cannot perceive the user, and so must not be told whose power it is."""
    return any(user.pk in hidden_from(member, [target.pk]) for target in targets)


def company(
    member: Member, scene: Scene | None, hidden: set[UUID] | None = None
) -> CharacterQuerySet:
    """Those in the scene, as far as the member knows. With no scene, all whom they know of."""
    known = Character.objects.visible_to(member)
    if not scene:
        return known
    here = known.filter(presences__scene=scene)
    if member.is_storyteller:
        return here
    if scene.ended_at:  # or whoever hid there would show up once their power had lapsed
        return here.filter(player=member)
    return here.exclude(
        pk__in=Effect.objects.hidden_from_member(member) if hidden is None else hidden
    )


def known(member: Member, character: Character) -> Character | None:
    is_public = character.listed and character.status in PLAYED
    return character if is_public or character.is_open_to(member) else None


def known_user(member: Member, effect: Effect) -> Character | None:
    unseen = effect.anonymous and not effect.user.is_open_to(member)
    return None if unseen else known(member, effect.user)


def known_ending(member: Member, effect: Effect) -> str | None:
    """That a rival's power ended it is no player's to know."""
    by_a_rival = effect.over in (How.CLASH, How.REPLACEMENT)
    return None if by_a_rival and not member.is_storyteller else effect.over


def at_hand(member: Member, words: str = "", most: int = 40) -> list[Character]:
    """Whom to offer first: those in a scene, then anybody. A player's list has no such order."""
    found = Character.objects.visible_to(member).active().search(words)
    about = Presence.objects.current().filter(chronicle_id=member.chronicle_id).values("character")
    first = found.filter(pk__in=about)[:most] if member.is_storyteller else found.none()
    return list(dict.fromkeys([*first, *found[:most]]))[:most]

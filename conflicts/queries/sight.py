"""Which characters a member, or another character, can perceive."""

from collections.abc import Collection, Iterable
from copy import copy
from datetime import datetime
from uuid import UUID

from django.db.models import F, Q

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from chronicles.models import Member
from chronicles.queries.paging import Page, first_page
from conflicts.models import Effect, Presence, Scene, StatusChange
from conflicts.models.effects import EndReason, hidden_by

MAX_OFFERED = 40


def hidden_from(member: Member, seers: Collection[UUID], at: datetime | None = None) -> set[UUID]:
    """The characters whom none of these can perceive."""
    effects = Effect.objects.filter(chronicle_id=member.chronicle_id)
    return hidden_by(effects.fooling(seers, at), seers)


def is_unseen(member: Member, user: Character, targets: Iterable[Character]) -> bool:
    """Whether any of them cannot perceive the user, and so must not be told whose power it is."""
    return any(user.pk in hidden_from(member, [target.pk]) for target in targets)


def noticed_by(
    character: Character, cast: Iterable[Character], hidden: Collection[UUID]
) -> list[Character]:
    """Those of `cast` who are not `hidden` from her, nor unknown to her player."""
    player = character.player_id
    noticed = [x for x in cast if x.pk not in hidden and x.is_active]
    return [x for x in noticed if not player or x.is_known_to_player(player)]


def perceived_by(
    member: Member, character: Character, cast: Iterable[Character]
) -> list[Character]:
    """The same for a caller that has no snapshot."""
    return noticed_by(character, cast, hidden_from(member, [character.pk]))


def _perceived(member: Member, ended: bool) -> CharacterQuerySet:
    """Those whom the member would notice in a scene."""
    found = Character.objects.visible_to(member)
    if member.runs_scenes:
        return found
    if ended:  # or whoever hid there would show up once their power had lapsed
        return found.filter(player=member)
    return found.filter(Q(status=Status.ACTIVE) | Q(player=member)).exclude(
        pk__in=Effect.objects.hidden_from_member(member)
    )


def present_in(member: Member, scene: Scene | None) -> CharacterQuerySet:
    """Those in the scene, as far as the member knows. With no scene, all whom they know of."""
    if not scene:
        return Character.objects.visible_to(member)
    return _perceived(member, bool(scene.ended_at)).filter(presences__scene=scene)


def present_in_each(member: Member, scenes: Collection[Scene]) -> dict[UUID, list[Character]]:
    """The `present_in` of each, in a fixed number of queries."""
    found: dict[UUID, list[Character]] = {x.pk: [] for x in scenes}
    for ended in {bool(x.ended_at) for x in scenes}:
        alike = [x for x in scenes if bool(x.ended_at) == ended]
        here = _perceived(member, ended).filter(presences__scene__in=alike)
        if ended:  # a past scene is only listed, and a hundred of them hold many sheets
            here = here.only("name")
        for character in here.annotate(scene_id=F("presences__scene")):
            found[character.scene_id].append(character)  # type: ignore[attr-defined]
    return found


def _has_passed_by(character: Character) -> bool:
    """A passer-by is unlisted only to keep the lists short, so his name is no secret."""
    if character.status != Status.RETIRED:
        return False
    changes = StatusChange.objects.filter(character=character, deed__undone_at=None)
    return bool(changes.order_by("deed__number").values_list("unlisted", flat=True).last())


def known(member: Member, character: Character) -> Character | None:
    """For a record that the member is party to."""
    return character if character.is_visible_to(member) or _has_passed_by(character) else None


def known_user(member: Member, effect: Effect) -> Character | None:
    """A narrator is not told of a user who is outside her scenes."""
    unseen = (effect.anonymous or member.narration) and not effect.user.is_open_to(member)
    return None if unseen else known(member, effect.user)


def with_known_end(member: Member, effect: Effect) -> Effect:
    """To be shown, and never saved: the count of a hidden fighter would give them away."""
    if effect.count_is_secret and not effect.answers_to(member):
        effect = copy(effect)
        effect.ends_turn = effect.ends_count = None
    return effect


def known_ending(member: Member, effect: Effect) -> str | None:
    """How it ended. A player is not told that a rival's power did it."""
    by_a_rival = effect.over in (EndReason.CLASH, EndReason.REPLACEMENT)
    return None if by_a_rival and not member.runs_scenes else effect.over


def candidates(member: Member, words: str = "") -> Page[Character]:
    """Whom to offer first: those in a scene, then anybody. A player's list has no such order."""
    found = Character.objects.visible_to(member).active().search(words)
    about = Presence.objects.current().filter(chronicle_id=member.chronicle_id).values("character")
    first = found.filter(pk__in=about)[:MAX_OFFERED] if member.runs_scenes else found.none()
    return first_page(list(dict.fromkeys([*first, *found[: MAX_OFFERED + 1]])), MAX_OFFERED)


def in_play(member: Member) -> CharacterQuerySet:
    """Those whom the member may act for."""
    return Character.objects.open_to(member).active()


def is_transformed(member: Member, character: Character, at: datetime | None = None) -> bool:
    """As far as the member knows."""
    forms = Effect.objects.known_to(member, at).filter(target=character, transformative=True)
    return (forms if member.runs_scenes else forms.unaltered()).exists()

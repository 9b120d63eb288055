"""What a member, or a character, knows of a `Snapshot`. Nothing here reads the database.

Lists that reach beyond a scene go by the querysets' `visible_to`, and a test holds the two alike.
"""

from collections.abc import Collection
from copy import copy
from uuid import UUID

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Attention, Effect
from conflicts.models.effects import hidden_by
from conflicts.queries.snapshot import Snapshot
from rulebook.play.natures import meets_in_scene


def played_by(snapshot: Snapshot, member: Member) -> set[UUID]:
    return {pk for pk, x in snapshot.characters.items() if x.is_played_by(member)}


def _pierced_by(snapshot: Snapshot, seers: Collection[UUID]) -> set[UUID]:
    return {effect for effect, seer in snapshot.piercings if seer in seers}


def pierced(snapshot: Snapshot, seers: Collection[UUID]) -> list[Effect]:
    ids = _pierced_by(snapshot, seers)
    return [x for x in snapshot.effects if x.pk in ids]


def hidden_from(snapshot: Snapshot, seers: Collection[UUID]) -> set[UUID]:
    """The characters whom none of these can perceive."""
    ids = _pierced_by(snapshot, seers)
    return hidden_by((x for x in snapshot.effects if x.pk not in ids), seers)


def seen_by(snapshot: Snapshot, member: Member, character: Character) -> list[str]:
    """The names of those who have pierced all that hides her."""
    hiding = {x.pk for x in snapshot.effects if x.is_in_force and character.pk in x.hides}
    seers = {seer for effect, seer in snapshot.piercings if effect in hiding}
    found = (snapshot.characters[x] for x in seers if hiding <= _pierced_by(snapshot, [x]))
    return sorted(x.name for x in found if x.is_open_to(member))


def present(snapshot: Snapshot, member: Member, scene_id: UUID) -> list[Character]:
    """Those in a scene, as far as the member knows. For a player it must be open."""
    here = snapshot.present_in(scene_id)
    if member.runs_scenes:
        return here
    hidden = hidden_from(snapshot, played_by(snapshot, member))
    return [
        x
        for x in here
        if x.is_played_by(member)
        or (x.is_active and x.pk not in hidden and x.is_visible_to(member))
    ]


def effects(snapshot: Snapshot, member: Member) -> list[Effect]:
    """In force as far as the member knows: a player is told nothing of a rival's power."""
    if member.runs_scenes:
        return [x for x in snapshot.effects if x.is_in_force and x.target.is_open_to(member)]
    own = played_by(snapshot, member)
    known = []
    for effect in snapshot.effects:
        if not _seems_to_run(effect, own):
            continue
        # One added by hand with no user counts as its target's own, and may still be a secret.
        if effect.user_id in own and effect.user_id != effect.target_id:
            known.append(effect)
        elif effect.target_id in own and effect.revealed:
            belief = snapshot.belief_about(effect)
            if belief is None:
                known.append(effect)
            elif belief:
                known.append(_as_believed(effect, belief))
    return known


def _seems_to_run(effect: Effect, own: Collection[UUID]) -> bool:
    """An overdue effect runs on for a player whose own count has not passed it."""
    if not effect.is_overdue:
        return True
    as_user = effect.end_unseen_by_user and effect.user_id in own
    as_target = effect.end_unseen_by_target and effect.target_id in own
    return as_user or as_target


def _as_believed(effect: Effect, belief: str) -> Effect:
    believed = copy(effect)
    believed.belief = belief
    believed.user = effect.target
    return believed


def is_transformed(snapshot: Snapshot, member: Member, character: Character) -> bool:
    """As far as the member knows."""
    known = effects(snapshot, member)
    forms = [x for x in known if x.transformative and x.target_id == character.pk]
    return any(member.runs_scenes or snapshot.belief_about(x) is None for x in forms)


def attention(snapshot: Snapshot, member: Member) -> list[Attention]:
    """A player knows of what involves her characters, while she can perceive both parties."""
    if member.is_storyteller:
        return list(snapshot.attention)
    if narration := member.narration:
        return [x for x in snapshot.attention if {x.character_id, x.on_id} <= narration.cast]
    own = played_by(snapshot, member)
    hidden = hidden_from(snapshot, own)
    # Attention that came of a power which she misremembers would name its user.
    altered = {deed for character, deed in snapshot.misremembered if character in own}

    def perceives(party: Character, scene_id: UUID | None) -> bool:
        if not party.is_known_to_player(member.pk):
            return False
        return not scene_id or (party.pk in snapshot.present[scene_id] and party.pk not in hidden)

    return [
        x
        for x in snapshot.attention
        if (x.character_id in own or x.on_id in own)
        and x.secret_from_id not in own
        and x.began_by_id not in altered
        and perceives(x.character, x.scene_id)
        and perceives(x.on, x.scene_id)
    ]


def seen_through(snapshot: Snapshot, member: Member, scenes: Collection[UUID]) -> list[Effect]:
    """What a player in these scenes is told that she has pierced.

    Only for targets in view: naming the effect would reveal that its target is nearby.
    """
    own = played_by(snapshot, member)
    if scenes:
        in_view = {x.pk for scene_id in scenes for x in present(snapshot, member, scene_id)}
    else:
        in_view = snapshot.characters.keys() - hidden_from(snapshot, own)
    altered = {about for character, about in snapshot.beliefs if character in own}
    return [
        x
        for x in pierced(snapshot, own)
        if x.pk not in altered and (x.target_id in in_view or not meets_in_scene(x.natures))
    ]

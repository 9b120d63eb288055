"""What the rules need to know of a power's user and its targets, as things stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from characters.models import Character, Status
from chronicles.models import Member
from conflicts.models import (
    Activation,
    Aim,
    Attention,
    Combat,
    Deed,
    Effect,
    Fighter,
    Scene,
    StatusChange,
)
from conflicts.models.scenes import SceneQuerySet
from conflicts.queries import board
from conflicts.queries.sight import hidden_from, is_transformed, perceived_by, present_in
from conflicts.queries.states import initiatives, states_of
from rulebook.play.combat import Count
from rulebook.play.using import Target, User


@dataclass(frozen=True)
class Timing:
    """When in a combat a power is used."""

    combat_id: UUID
    now: Count


def timing(member: Member, user: Character, scene: Scene | None, at: datetime) -> Timing | None:
    """As its user knows the fight, so that a power never begins on a hidden fighter's count."""
    combat = scene.combat() if scene else None
    if not (scene and combat and combat.created_at <= at):
        return None
    fight = board.fight(member, scene, present_in(member, scene))
    if fight and (member.runs_scenes or not user.is_played_by(member)):  # who may know more
        known = perceived_by(member, user, fight.fighters)
        if any(x.is_active for x in fight.acting) and not set(fight.acting) & set(known):
            seen = replace(fight, order=[(n, x) for n, x in fight.order if x in known])
            fight = board.as_seen(seen, board.unable_to_act(known)) if known else None
    return Timing(fight.combat_id, fight.now) if fight else None


def timing_of(member: Member, use: Activation, at: datetime) -> Timing | None:
    """A request keeps the count on which it was made, for as long as that combat lasts."""
    if use.combat and not use.combat.ended_at and use.turn and use.count is not None:
        return Timing(use.combat.pk, Count(use.turn, use.count))
    return timing(member, use.character, use.scene, at)


def is_secret_from(member: Member, target: Character, when: Timing) -> bool:
    """Whether the count is that of fighters whom the target cannot see."""
    fight = board.whole_fight(member.rules, Combat.objects.get(pk=when.combat_id))
    acting = [x for count, x in fight.this_turn if count == when.now.count and x.is_active]
    return bool(acting) and not perceived_by(member, target, acting)


def conditions_of(character: Character, at: datetime | None = None) -> list[str]:
    at = at or timezone.now()
    held = character.conditions.filter(Q(ended_at=None) | Q(ended_at__gt=at), created_at__lte=at)
    running = Effect.objects.running(at).filter(pk=OuterRef("effect"))
    held = held.filter(Q(effect=None) | Exists(running))
    return list(held.values_list("slug", flat=True))


def user_of(
    member: Member, character: Character, when: Timing | None, at: datetime | None = None
) -> User:
    spent = None
    if when:
        done = Activation.objects.filter(character=character, status=Activation.Status.DONE)
        done = done.filter(combat=when.combat_id, turn=when.now.turn)
        spent = -sum(x.paid.get("vitae", 0) for x in done)
    levels = character.counters(member.rules)
    transformed = is_transformed(member, character, at)
    conditions = conditions_of(character, at)
    return User(character.name, character.sheet, levels, transformed, spent, conditions)


def targets_of(
    member: Member,
    user: Character,
    aims: Sequence[Aim],
    scene: Scene | None,
    at: datetime | None = None,
) -> list[Target]:
    """Targets as the member knows them, so that no refusal reveals a secret. Sets `attention`."""
    if not aims:
        return []
    attention = Attention.objects.known_to(member).filter(Q(on=user) | Q(character=user))
    held = list(attention.filter(Q(scene=scene) | Q(scene=None)) if scene else attention)
    missing = set()
    if member.runs_scenes:  # a player is offered only those whom they can see
        missing = hidden_from(member, [user.pk], at)
        if scene:
            here = set(scene.presences.values_list("character", flat=True))
            missing |= {aim.target_id for aim in aims} - here

    states = states_of(member.rules, [aim.target for aim in aims], at=at)
    for aim in aims:
        if not aim.attention_id:
            aim.attention = next(
                (x for x in held if (aim.target_id, user.pk) in x.directions), None
            )
    return [
        Target(
            aim.target.name,
            aim.target.sheet,
            there=aim.target_id not in missing,
            attending=bool(aim.attention_id) or aim.relents,
            relents=aim.relents,
            resists=aim.resists,
            willpower=aim.target.counters(member.rules)["willpower"],
            state=states[aim.target_id],
        )
        for aim in aims
    ]


def _shared(scenes: SceneQuerySet, characters: Sequence[Character]) -> Scene | None:
    for character in characters:
        scenes = scenes.filter(presences__character=character)
    return scenes.first()


def current_scene(*characters: Character) -> Scene | None:
    """The open scene that they share, or the latest of several."""
    return _shared(Scene.objects.open(), characters)


def _scene_then(characters: Sequence[Character], at: datetime) -> Scene | None:
    scenes = Scene.objects.filter(Q(ended_at=None) | Q(ended_at__gt=at))
    for character in characters:
        scenes = scenes.filter(presences__character=character, presences__created_at__lte=at)
    return scenes.first()


def scene_for(member: Member, *characters: Character, at: datetime | None = None) -> Scene | None:
    """Where a deed about them belongs. A narrator's is always in a scene of hers."""
    if not member.narration:
        return _scene_then(characters, at) if at else current_scene(*characters)
    hers = Scene.objects.visible_to(member)
    return _shared(hers, characters) or _shared(hers, characters[:1])


def is_tonight(member: Member, at: datetime) -> bool:
    return member.chronicle.dawn.dawn_after(at) > timezone.now()


def moves_trackers(member: Member, use: Activation, at: datetime) -> bool:
    """Trackers have been reset since an earlier night."""
    return use.paid_then or is_tonight(member, at)


def has_left_play_since(character: Character, at: datetime | None) -> bool:
    if not at or character.is_active:
        return False
    since = Deed.objects.since(character.chronicle_id, at)
    changes = StatusChange.objects.filter(character=character, deed__in=since)
    first = changes.order_by("deed__number").first()
    return bool(first and first.before == Status.ACTIVE)


def is_fighting(character: Character) -> bool:
    return Fighter.objects.filter(character=character, combat__ended_at=None).exists()


def count_of(member: Member, character: Character, when: Timing) -> int | None:
    return initiatives(member.rules, when.combat_id).get(character)

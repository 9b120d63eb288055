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
from conflicts.queries import board, perception
from conflicts.queries.loading import snapshot_of
from conflicts.queries.sight import noticed_by, perceived_by
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.states import fighters_in, initiatives, state_in, states_of
from rulebook.play.combat import Count
from rulebook.play.using import Target, User


@dataclass(frozen=True)
class Timing:
    """When in a combat a power is used."""

    combat_id: UUID
    now: Count
    is_past: bool = False  # the count has moved on since it was asked for


def timing_in(
    snapshot: Snapshot, member: Member, user: Character, scene: Scene | None
) -> Timing | None:
    """As its user knows the fight, so that a power never begins on a hidden fighter's count."""
    fight = board.fight_in(snapshot, member, scene.pk) if scene else None
    if fight and (member.runs_scenes or not user.is_played_by(member)):  # who may know more
        known = noticed_by(user, fight.fighters, perception.hidden_from(snapshot, [user.pk]))
        if any(x.is_active for x in fight.acting) and not set(fight.acting) & set(known):
            seen = replace(fight, order=[(n, x) for n, x in fight.order if x in known])
            unable = board.unable_among(known, snapshot.conditions)
            fight = board.as_seen(seen, unable) if known else None
    return Timing(fight.combat_id, fight.now) if fight else None


def timing(member: Member, user: Character, scene: Scene | None, at: datetime) -> Timing | None:
    """The same for a caller that has no snapshot. It is None if the combat began after `at`."""
    combat = scene.combat() if scene else None
    if not (combat and combat.created_at <= at):
        return None
    return timing_in(snapshot_of(member, scene, user), member, user, scene)


def timing_of(snapshot: Snapshot, member: Member, use: Activation) -> Timing | None:
    """A request keeps the count on which it was made, for as long as that combat lasts."""
    order = snapshot.orders.get(use.scene_id) if use.scene_id else None
    if not order:
        return None
    if order.combat_id == use.combat_id and use.turn and use.count is not None:
        asked_on = Count(use.turn, use.count)
        return Timing(order.combat_id, asked_on, is_past=asked_on != order.now)
    if use.as_of:  # the snapshot is of that time, and the count is the present one
        return timing(member, use.character, use.scene, use.as_of)
    return timing_in(snapshot, member, use.character, use.scene)


def is_secret_from(member: Member, target: Character, when: Timing) -> bool:
    """Whether the count is that of fighters whom the target cannot see."""
    fighters = fighters_in(when.combat_id)
    cast = [x.character for x in fighters]
    unseen = {x for x in cast if x.is_active} - set(perceived_by(member, target, cast))
    if not unseen:
        return False
    combat = Combat.objects.get(pk=when.combat_id)
    fight = board.true_fight(member.rules, combat, fighters, states_of(member.rules, cast))
    acting = {x for count, x in fight.this_turn if count == when.now.count and x.is_active}
    return bool(acting) and acting <= unseen


def conditions_of(character: Character, at: datetime | None = None) -> list[str]:
    at = at or timezone.now()
    held = character.conditions.filter(Q(ended_at=None) | Q(ended_at__gt=at), created_at__lte=at)
    running = Effect.objects.running(at).filter(pk=OuterRef("effect"))
    held = held.filter(Q(effect=None) | Exists(running))
    return list(held.values_list("slug", flat=True))


def user_of(
    snapshot: Snapshot,
    member: Member,
    character: Character,
    when: Timing | None,
    at: datetime | None = None,
) -> User:
    spent = None
    if when:
        done = Activation.objects.filter(character=character, status=Activation.Status.DONE)
        done = done.filter(combat=when.combat_id, turn=when.now.turn)
        spent = -sum(paid.get("vitae", 0) for paid in done.values_list("paid", flat=True))
    levels = character.counters(member.rules)
    transformed = perception.is_transformed(snapshot, member, character)
    conditions = conditions_of(character, at)
    return User(character.name, character.sheet, levels, transformed, spent, conditions)


def targets_of(
    snapshot: Snapshot, member: Member, user: Character, aims: Sequence[Aim], scene: Scene | None
) -> list[Target]:
    """Targets as the member knows them, so that no refusal reveals a secret. Sets `attention`."""
    if not aims:
        return []
    attention = Attention.objects.known_to(member).filter(Q(on=user) | Q(character=user))
    held = list(attention.filter(Q(scene=scene) | Q(scene=None)) if scene else attention)
    missing = set()
    if member.runs_scenes:  # a player is offered only those whom they can see
        missing = perception.hidden_from(snapshot, [user.pk])
        if scene:
            missing |= {aim.target_id for aim in aims} - snapshot.present[scene.pk]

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
            state=state_in(snapshot, member.rules, aim.target),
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

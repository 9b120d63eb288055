"""Reading a `Snapshot` from the database, and keeping it until its scene changes."""

from collections.abc import Collection
from datetime import datetime
from hashlib import blake2s
from typing import NamedTuple
from uuid import UUID

from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from characters.models import Character, Memory
from chronicles.models import Change, Member
from chronicles.models.watched import keys_changed_since
from conflicts.models import (
    Aim,
    Attention,
    Challenge,
    Combat,
    Condition,
    Effect,
    Item,
    Piercing,
    Presence,
    Scene,
)
from conflicts.models.deeds import PROMPTLY
from conflicts.models.effects import not_ended
from conflicts.queries.snapshot import Attack, Order, Snapshot
from rulebook.play.combat import Count
from rulebook.rulesets import rules

# Seconds. It bounds how many changes a check reads, and must stay below `watched.KEPT`.
CACHE_TIMEOUT = 60


class Cached(NamedTuple):
    snapshot: Snapshot
    keys: set[str]
    version: int  # the chronicle's last `Change` before it was loaded


def snapshot_of(
    member: Member, scene: Scene | None, *characters: Character | None, at: datetime | None = None
) -> Snapshot:
    """A scene, if there is one, with these characters whether or not they are in it.

    With `at`, it has the effects and Conditions of that time.
    """
    scenes = [scene.pk] if scene else []
    named = [x.pk for x in characters if x]
    if at:
        return load(member.chronicle_id, scenes, named, at)
    return snapshot_of_scenes(member.chronicle_id, scenes, named)


def snapshot_of_scenes(
    chronicle_id: UUID, scenes: Collection[UUID], characters: Collection[UUID]
) -> Snapshot:
    if scenes:
        shared = _cached(chronicle_id, scenes)
        if shared.cast >= set(characters):
            return shared
    return load(chronicle_id, scenes, characters)


def _cached(chronicle_id: UUID, scenes: Collection[UUID]) -> Snapshot:
    """Each server has its own cache, so every read asks the database what has changed since."""
    name = "snapshot:" + _digest(scenes)
    cached: Cached | None = cache.get(name)
    if cached and _is_current(chronicle_id, cached):
        return cached.snapshot
    if not _is_committed():
        return load(chronicle_id, scenes)

    # Read first, so that a write during the load counts as a change since.
    last = Change.objects.filter(chronicle=chronicle_id).only("created_at").last()
    # By the clock of a server that is behind the writer's, its new effects have yet to begin.
    is_behind = bool(last and last.created_at > timezone.now())
    snapshot = load(chronicle_id, scenes)
    if not is_behind:
        keys = snapshot.keys | {str(chronicle_id)}
        cache.set(name, Cached(snapshot, keys, last.pk if last else 0), CACHE_TIMEOUT)
    return snapshot


def _digest(scenes: Collection[UUID]) -> str:
    """Django warns of a long key, and a player may be in any number of scenes."""
    return blake2s(b"".join(pk.bytes for pk in sorted(scenes))).hexdigest()


def _is_current(chronicle_id: UUID, cached: Cached) -> bool:
    until = cached.snapshot.until
    if until and until <= timezone.now():
        return False
    return cached.keys.isdisjoint(keys_changed_since(chronicle_id, cached.version))


def _is_committed() -> bool:
    """What is read inside a transaction may yet be rolled back."""
    return transaction.get_autocommit()


def load(
    chronicle_id: UUID,
    scenes: Collection[UUID],
    characters: Collection[UUID] = (),
    at: datetime | None = None,
) -> Snapshot:
    present: dict[UUID, set[UUID]] = {pk: set() for pk in scenes}
    cast = set(characters)
    presences = Presence.objects.filter(scene__in=scenes)
    for scene, character, of_same_player in presences.values_list(
        "scene", "character", "character__player__characters"
    ):
        present[scene].add(character)
        cast.update([character, of_same_player or character])

    piercings = _piercings(chronicle_id, cast, at)
    # Whoever sees through a veil is not told so while its target is hidden from her.
    concerned = cast | {target for _effect, _seer, target in piercings}
    effects = _effects(concerned, at)
    attention = _attention(chronicle_id, scenes, cast)

    named = concerned | {seer for _effect, seer, _target in piercings}
    named.update(pk for x in effects for pk in (x.user_id, x.target_id))
    named.update(pk for x in attention for pk in (x.character_id, x.on_id))
    found = Character.objects.filter(pk__in=named).prefetch_related("domitor")
    by_id = {x.pk: x for x in found.defer("public_notes", "notes", "storyteller_notes")}
    for effect in effects:
        effect.user = by_id[effect.user_id]
        effect.target = by_id[effect.target_id]
    for link in attention:
        link.character = by_id[link.character_id]
        link.on = by_id[link.on_id]

    memories = Memory.objects.filter(character__in=cast).values_list(
        "character", "about", "believes"
    )
    beliefs = {(character, about): believes for character, about, believes in memories if about}
    fights = orders(Q(scene__in=scenes) | Q(fighters__character__in=cast))
    is_of_another_turn = at and timezone.now() - at > PROMPTLY
    return Snapshot(
        cast=cast,
        characters=by_id,
        present=present,
        conditions=_conditions(cast, at),
        items=list(Item.objects.filter(holder__in=cast)),
        effects=effects,
        piercings={(effect, seer) for effect, seer, _target in piercings},
        attention=attention,
        orders=fights,
        attacks=[] if is_of_another_turn else _attacks(fights.values(), cast),
        beliefs=beliefs,
        misremembered=_misremembered(beliefs),
    )


def _effects(cast: Collection[UUID], at: datetime | None) -> list[Effect]:
    return list(Effect.objects.running(at).filter(Q(user__in=cast) | Q(target__in=cast)))


def _conditions(cast: Collection[UUID], at: datetime | None) -> list[Condition]:
    found = Condition.objects.current(at).filter(character__in=cast)
    return list(found.annotate(ends_at=F("effect__ends_at")))


def load_states(cast: Collection[UUID], at: datetime | None = None) -> Snapshot:
    """Only what `states` reads: the part of a snapshot that makes these characters' figures."""
    if not cast:
        return Snapshot()
    effects = _effects(cast, at)
    beliefs = {}
    if told := [x.pk for x in effects if x.revealed]:
        memories = Memory.objects.filter(character__in=cast, about__in=told)
        beliefs = {(x.character_id, x.about): x.believes for x in memories if x.about}
    return Snapshot(
        conditions=_conditions(cast, at),
        items=list(Item.objects.filter(holder__in=cast, worn=True)),
        effects=effects,
        beliefs=beliefs,
    )


def orders(wanted: Q) -> dict[UUID, Order]:
    """Running combats, by scene."""
    running = Combat.objects.filter(wanted, ended_at=None)
    rows = running.order_by("fighters__place").values(
        "id",
        "turn",
        "count",
        "scene",
        "scene__name",
        "scene__code",
        "chronicle__ruleset",
        "fighters__character",
        "fighters__initiative",
        "fighters__modifiers",
        "fighters__acts_on",
    )
    found: dict[UUID, Order] = {}
    for row in rows:
        now = Count(row["turn"], row["count"])
        rolled = rules.load(row["chronicle__ruleset"]).ruleset.rolls_dice
        order = Order(row["id"], now, row["scene__name"], row["scene__code"], {}, rolled)
        order = found.setdefault(row["scene"], order)
        if row["fighters__character"]:  # a combat runs on after its last fighter has left
            base = row["fighters__initiative"] - row["fighters__modifiers"]
            order.counts[row["fighters__character"]] = base
            order.acts_on[row["fighters__character"]] = row["fighters__acts_on"]
    return found


def _attacks(fights: Collection[Order], cast: Collection[UUID]) -> list[Attack]:
    """With the last turn's, since a player may still be shown that turn."""
    lately = Q(pk__in=[])
    for order in (x for x in fights if x.counts_attacks):
        lately |= Q(combat=order.combat_id, turn__gte=order.now.turn - 1)
    found = Challenge.objects.filter(lately, target__in=cast, status=Challenge.Status.DONE)
    blows = found.exclude(damage_kind="").order_by()
    return [Attack(*row) for row in blows.values_list("target", "combat", "turn", "anonymous")]


def _piercings(
    chronicle_id: UUID, cast: Collection[UUID], at: datetime | None
) -> list[tuple[UUID, UUID, UUID]]:
    """Each effect, its seer and its target. Few run at a time, so the chronicle's are all read."""
    runs = not_ended("effect__ended_at", at) & not_ended("effect__ends_at", at or timezone.now())
    found = Piercing.objects.filter(runs, chronicle=chronicle_id)
    rows = found.values_list("effect", "seer", "effect__target", "effect__user")
    return [
        (effect, seer, target)
        for effect, seer, target, user in rows
        if seer in cast or target in cast or user in cast
    ]


def _attention(
    chronicle_id: UUID, scenes: Collection[UUID], cast: Collection[UUID]
) -> list[Attention]:
    """All in these scenes, and whatever the cast give or get outside any."""
    current = Attention.objects.current().filter(chronicle=chronicle_id)
    return [
        x
        for x in current.filter(Q(scene__in=scenes) | Q(scene=None))
        if x.scene_id or x.character_id in cast or x.on_id in cast
    ]


def _misremembered(beliefs: Collection[tuple[UUID, UUID]]) -> set[tuple[UUID, UUID]]:
    """A memory of a power is about the effect that it left, or else about being aimed at."""
    if not beliefs:
        return set()
    altered = [about for _character, about in beliefs]
    deeds = dict(Effect.objects.filter(pk__in=altered).values_list("pk", "began_by"))
    deeds.update(Aim.objects.filter(pk__in=altered).values_list("pk", "activation__deed"))
    return {(character, deeds[about]) for character, about in beliefs if deeds.get(about)}

"""Holding a cached snapshot against a fresh one, and `perception` against the querysets."""

from django.db.models import Model

from conflicts.models import Attention, Effect, Scene
from conflicts.queries import board, loading, perception, sight


def _values(thing):
    """Two records are equal if their ids are, so this spells out their fields."""
    if isinstance(thing, Model):
        loaded = [x.attname for x in thing._meta.concrete_fields if x.attname in vars(thing)]
        return {name: getattr(thing, name) for name in loaded}
    if isinstance(thing, dict):
        return {key: _values(x) for key, x in thing.items()}
    return [_values(x) for x in thing] if isinstance(thing, list) else thing


def check_cache(member):
    """It also leaves every scene in the cache, for the next change to outdate."""
    for scene in Scene.objects.filter(chronicle=member.chronicle_id):
        cached = loading.snapshot_of(member, scene)
        fresh = loading.load(member.chronicle_id, [scene.pk])
        assert _values(vars(cached)) == _values(vars(fresh))
        assert _values(list(cached.characters.values())) == _values(list(fresh.characters.values()))


def check_perception(player):
    own = list(player.characters.values_list("pk", flat=True))
    scenes = list(Scene.objects.open().filter(presences__character__in=own).distinct())
    snapshot = loading.snapshot_of_scenes(player.chronicle_id, [x.pk for x in scenes], own)
    effects = list(Effect.objects.known_to(player))
    assert _values(perception.effects(snapshot, player)) == _values(effects)
    assert perception.attention(snapshot, player) == list(Attention.objects.visible_to(player))
    for scene in scenes:
        here = list(sight.present_in(player, scene))
        assert perception.present(snapshot, player, scene.pk) == here
        assert board.fight_in(snapshot, player, scene.pk) == board.fight(player, scene, here)

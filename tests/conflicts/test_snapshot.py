"""A scene is loaded once for each change, and the cache never gives what is no longer so."""

import pickle
from contextlib import suppress
from unittest import mock

import pytest
from django.core.cache.backends.locmem import LocMemCache
from django.db import transaction
from django.utils.translation import override

from characters.models import Status
from characters.services.sheets import edit_character
from chronicles.core.services import locked
from conflicts.queries import loading
from conflicts.queries.lineup import Side
from conflicts.services import clashes, combat, conditions, effects, items, scenes
from conflicts.services.challenges import settle_challenge
from conflicts.services.status import set_status
from conflicts.services.trackers import wound
from story.services.memories import alter_memory, restore_memory
from tests.cast import signed_in
from tests.conflicts.figures import joins
from tests.conflicts.night import Night
from tests.conflicts.snapshots import check_cache, check_perception
from tests.pseudo import CODE, is_pseudo
from web.night.tags import until


def names(night):
    snapshot = loading.snapshot_of(night.storyteller, night.scene)
    return {x.name for x in snapshot.present_in(night.scene.pk)}


def a_long_evening(night, clock):
    """Stops after each change. The stranger and Pia's other character are never in the scene."""
    staff = night.storyteller
    stranger = night.vampire("Stranger", "malkavian", obfuscate=["unseen-passage"])
    yield
    spare = night.vampire("Spare", "brujah", night.player)
    yield conditions.add_condition(staff, spare, "prone")
    curse = effects.add_effect(staff, spare, user=stranger, name="Curse", revealed=True)
    yield
    yield edit_character(staff, stranger, {"name": "Nemo"})
    yield alter_memory(staff, spare, curse.pk, believes="A chill")
    yield alter_memory(staff, spare, curse.pk)
    yield restore_memory(staff, spare, curse.pk)
    command = night.dominate(night.mateo, night.isolde, openly=True)
    yield
    yield alter_memory(staff, night.isolde, command.pk, believes="A whim")
    yield night.attend(night.isolde, night.wren, "attack")
    yield night.use(night.wren, "unseen-passage")
    yield combat.set_order(staff, night.scene, {night.wren: 9, night.isolde: 5, night.mateo: 3})
    yield combat.advance(staff, night.scene)
    veil = night.use(stranger, "unseen-passage", scene=None).effects.get()
    sides = [Side(stranger, effect=veil), Side(night.isolde, "scry-the-soul")]
    yield clashes.call_clash(staff, sides, winner=night.isolde, override="She may")
    yield effects.end_effect(staff, veil)
    yield night.undo()
    knife = items.create_item(staff, night.isolde, name="Knife")
    yield
    yield items.hand_over(staff, knife, stranger)
    yield settle_challenge(staff, night.mateo, night.isolde, attack="brawl", throw="win")
    yield night.use(night.isolde, "entrancement", night.jenny)
    yield clock.shift(59)
    yield effects.add_effect(staff, night.isolde, name="Dazed", duration="minutes:5")
    yield clock.shift(299)
    yield clock.shift(1)
    yield set_status(staff, night.mateo, Status.DEAD)
    yield night.undo()
    yield scenes.leave_scene(night.player, night.scene, night.isolde)
    yield scenes.start_scene(staff, "The cellar", [night.isolde, night.wren])
    yield scenes.end_scene(staff, night.scene)
    yield night.undo()


def test_after_any_change_the_cache_and_the_querysets_agree_with_a_fresh_snapshot(night, clock):
    for _change in a_long_evening(night, clock):
        check_cache(night.storyteller)
        for player in (night.player, night.watcher):
            check_perception(player)


def test_a_scene_is_loaded_once_for_each_change_and_not_for_each_phone(night):
    set_status(night.storyteller, night.vampire("Late", "brujah", night.player), Status.DEAD)
    phones = [signed_in(x) for x in (night.player, night.other, night.watcher)]
    board = signed_in(night.storyteller)
    elsewhere = night.vampire("Stranger", "brujah")
    with mock.patch.object(loading, "load", wraps=loading.load) as load:
        for victim, loads in ((night.jenny, 1), (elsewhere, 1), (night.isolde, 2)):
            wound(night.storyteller, victim, 1, "normal")
            assert board.get(night.url("scene", night.scene.pk)).status_code == 200
            assert all("Elysium" in x.get(night.url("tonight")).text for x in phones)
            assert load.call_count == loads


def test_a_server_hears_of_a_change_that_another_made(night):
    assert "Jenny" in names(night)
    with mock.patch.object(loading, "cache", LocMemCache("another server", {})):
        edit_character(night.storyteller, night.jenny, {"name": "Jennifer"})
        assert "Jennifer" in names(night)
    assert "Jennifer" in names(night)


def test_a_server_whose_clock_is_behind_does_not_keep_a_scene_without_its_new_effect(night, clock):
    night.use(night.wren, "unseen-passage")
    clock.shift(-1)
    loading.snapshot_of(night.storyteller, night.scene)
    clock.shift(1)
    assert len(loading.snapshot_of(night.storyteller, night.scene).effects) == 1


def test_a_service_reads_its_own_writes(night):
    assert "Jenny" in names(night)
    with locked(night.storyteller):
        edit_character(night.storyteller, night.jenny, {"name": "Jennifer"})
        assert "Jennifer" in names(night)


def test_a_write_during_a_load_outdates_it(night):
    load = loading.load

    def overtaken(*args):
        snapshot = load(*args)
        edit_character(night.storyteller, night.jenny, {"name": "Jennifer"})
        return snapshot

    with mock.patch.object(loading, "load", overtaken):
        assert "Jenny" in names(night)
    assert "Jennifer" in names(night)


@pytest.mark.django_db(transaction=True)
def test_what_was_rolled_back_is_never_served(monkeypatch):
    monkeypatch.undo()  # the real test of whether a transaction is open
    night = Night()
    assert "Jenny" in names(night)
    with suppress(RuntimeError), transaction.atomic():
        edit_character(night.storyteller, night.jenny, {"name": "Jennifer"})
        assert "Jennifer" in names(night)
        raise RuntimeError
    with mock.patch.object(loading, "load", wraps=loading.load) as load:
        assert "Jenny" in names(night)
        assert not load.called
    wound(night.storyteller, night.isolde, 1, "normal")  # SQLite gives its change the same id
    check_cache(night.storyteller)


@pytest.mark.usefixtures("pseudo_language")
def test_readers_of_two_languages_can_share_a_snapshot(night):
    ogre = joins(night, "Ogre", presence=["dread-gaze"])
    night.use(ogre, "dread-gaze", night.isolde, throw="win", openly=True)
    with override(CODE):
        snapshot = loading.snapshot_of(night.storyteller, night.scene)
        assert is_pseudo(until(snapshot.effects[0]))
    assert not is_pseudo(until(snapshot.effects[0]))
    assert not is_pseudo(pickle.dumps(snapshot).decode(errors="ignore"))

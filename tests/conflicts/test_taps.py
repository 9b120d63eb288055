"""A tap reads each thing once."""

from unittest import mock

from django.db import connection
from django.test.utils import CaptureQueriesContext

from conflicts.queries import loading
from conflicts.services import combat, scenes
from conflicts.services.night import end_night


def queries_of(change, *args, **options):
    with CaptureQueriesContext(connection) as asked:
        change(*args, **options)
    return len(asked)


def test_a_power_in_a_fight_loads_its_scene_once(night):
    combat.set_order(night.storyteller, night.scene, {night.selene: 8, night.jenny: 3})
    with mock.patch.object(loading, "load", wraps=loading.load) as load:
        asked = queries_of(night.use, night.selene, "blood-rash", night.jenny, succeeded=True)
    assert load.call_count == 1
    assert asked <= 38


def test_ending_the_night_takes_no_more_queries_for_more_scenes(night):
    def with_scenes(number):
        for _scene in range(number):
            scenes.start_scene(night.storyteller, "A room")
        return queries_of(end_night, night.storyteller)

    end_night(night.storyteller)
    assert with_scenes(1) == with_scenes(4)


def test_several_extras_arrive_together(night):
    made = combat.add_stock(night.storyteller, night.scene, "thug", 3)
    assert night.last_deed().text == "Arrived: Thug 1, Thug 2, Thug 3"
    assert {x.character for x in night.scene.presences.filter(throwaway=True)} == set(made)

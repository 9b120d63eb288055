from datetime import datetime, timedelta

import pytest

from characters.models import Status
from chronicles.services.catalogue import correct_listing
from conflicts.models import Condition, Scene
from conflicts.services import conditions, effects, scenes
from conflicts.services.night import call_dawn, end_night
from conflicts.services.trackers import set_trackers
from tests.cast import Api, refused
from tests.conflicts.night import EVENING, how_it_ended
from tests.disciplines.downtime import amend

MINUTE = timedelta(minutes=1)


def test_an_effect_ends_by_the_clock_with_nothing_running(night, clock):
    amend(night, "powers", "monologue", duration=None)  # so it lasts an hour
    effect = night.use(night.isolde, "monologue", night.jenny).effects.get()
    clock.shift(59 * MINUTE)
    assert how_it_ended(effect) is None
    clock.shift(MINUTE)
    assert (how_it_ended(effect), night.effects()) == ("clock", [])
    asked = Api(night.storyteller).get("effects/?at=2026-01-15T22:30:00%2B01:00")
    assert [x["id"] for x in asked.json()["results"]] == [str(effect.pk)]


@pytest.mark.parametrize("second", ["isolde", "mateo"])
def test_the_same_power_starts_over_and_does_not_stack(night, clock, second):
    first = night.use(night.isolde, "entrancement", night.jenny).effects.get()
    clock.shift(20 * MINUTE)
    again = night.use(getattr(night, second), "entrancement", night.jenny).effects.get()
    assert (how_it_ended(first), again.ends_at) == ("replacement", EVENING + 80 * MINUTE)
    assert night.effects() == [("entrancement", second.title(), "Jenny")]


def test_one_recorded_late_takes_its_place_in_time(night):
    night.use(night.isolde, "entrancement", night.jenny, at=EVENING - 50 * MINUTE)
    night.use(night.isolde, "entrancement", night.jenny)
    night.use(night.mateo, "entrancement", night.jenny, at=EVENING - 30 * MINUTE)
    users = [[x[1] for x in night.effects(EVENING - ago * MINUTE)] for ago in (55, 40, 20, 0)]
    assert users == [[], ["Isolde"], ["Mateo"], ["Isolde"]]


def test_instant_and_always_on_powers_leave_no_effect(night):
    night.use(night.selene, "scry-the-soul", night.jenny)
    night.use(night.mateo, "resiliency")
    assert night.effects() == []


def test_a_scenes_end_ends_only_what_lasts_for_the_scene(night):
    awe = night.use(night.isolde, "awe").effects.get()
    night.dominate(night.isolde, night.jenny, "forgetful-mind")
    api = Api(night.storyteller)
    assert api.post(f"scenes/{night.scene.pk}/end/").status_code == 200
    assert (how_it_ended(awe), night.effects()) == (
        "scene",
        [("forgetful-mind", "Isolde", "Jenny")],
    )
    assert api.post(f"scenes/{night.scene.pk}/end/").status_code == 409


def test_a_correction_to_the_catalogue_leaves_running_effects_alone(night):
    effect = night.use(night.isolde, "entrancement", night.jenny).effects.get()
    correct_listing(night.storyteller, "powers", "entrancement", {"duration": "week"})
    later = night.use(night.isolde, "entrancement", night.mateo).effects.get()
    effect.refresh_from_db()
    assert (effect.ends_at, later.ends_at) == (EVENING + 60 * MINUTE, EVENING + timedelta(7))


@pytest.mark.parametrize("power", ["shapechange", "tenebrous-avatar"])
def test_a_form_ends_at_sunrise(night, clock, power):
    form = night.use(night.mateo, power).effects.get()
    clock.move_to(datetime.fromisoformat("2026-01-16 07:35+01:00"))
    assert how_it_ended(form) is None
    clock.shift(10 * MINUTE)
    assert how_it_ended(form) == "dawn"


def test_with_no_coordinates_dawn_is_the_houses_hour(night):
    chronicle = night.chronicle
    chronicle.latitude = chronicle.longitude = None
    chronicle.house_rules = {"dawn_hour": 5}
    chronicle.save()
    assert night.use(night.mateo, "shapechange").effects.get().ends_at == EVENING + 7 * 60 * MINUTE


def test_a_storyteller_can_call_dawn(night):
    form = night.use(night.mateo, "tenebrous-avatar").effects.get()
    effects.add_effect(night.storyteller, night.jenny, name="Summoned", duration="night")
    effects.add_effect(night.storyteller, night.jenny, name="Haunted", duration="nights:3")
    call_dawn(night.storyteller)
    assert (how_it_ended(form), night.effects()) == ("dawn", [("haunted", "Jenny", "Jenny")])


@pytest.mark.parametrize("condition", ["asleep", "helpless", "unconscious", "torpor", "dead"])
def test_a_condition_ends_a_form_and_nothing_else(night, condition):
    form = night.use(night.mateo, "shapechange").effects.get()
    night.use(night.mateo, "coagulate")
    api = Api(night.storyteller)
    path = f"characters/{night.mateo.pk}/conditions/"
    api.post(path, condition="prone")
    assert how_it_ended(form) is None
    assert api.post(path, condition=condition).status_code == 201
    assert (how_it_ended(form), len(night.effects())) == ("condition", 1)


def test_a_form_recorded_late_was_ended_by_the_sleep_that_followed(night):
    conditions.add_condition(night.storyteller, night.mateo, "Asleep")
    form = night.use(night.mateo, "shapechange", at=EVENING - 30 * MINUTE).effects.get()
    assert (how_it_ended(form), form.ended_at) == ("condition", EVENING)


def test_a_second_form_ends_the_first_and_wounds_and_conditions_stay(night):
    set_trackers(night.other, night.mateo, {"health": 2})
    conditions.add_condition(night.other, night.mateo, "prone")
    wolf = night.use(night.mateo, "shapechange").effects.get()
    night.use(night.mateo, "form-of-mist")
    assert (how_it_ended(wolf), night.effects()) == (
        "replacement",
        [("form-of-mist", "Mateo", "Mateo")],
    )
    assert (night.level(night.mateo, "health"), Condition.objects.current().count()) == (2, 1)


def test_the_transformed_attack_with_no_weapon(night):
    form = night.use(night.mateo, "shapechange").effects.get()
    with refused("transformed"):
        night.attend(night.mateo, night.jenny, "attack", weapon=True)
    effects.end_effect(night.other, form)
    assert night.attend(night.mateo, night.jenny, "attack", weapon=True).kind == "attack"


def test_the_board_knows_who_is_out_of_body_and_where_it_lies(night):
    with refused("body-location-needed", "out-of-range"):
        night.use(night.selene, "subsume-the-spirit", miles=76)
    night.use(night.selene, "subsume-the-spirit", miles=75, body_location="The crypt")
    people = Api(night.storyteller).get(f"scenes/{night.scene.pk}/people/").json()["results"]
    assert {x["name"]: x["journey"]["body_location"] for x in people if x["journey"]} == {
        "Selene": "The crypt"
    }
    assert [x["name"] for x in people if x["mortal"]] == ["Jenny"]


def test_an_effect_added_by_hand_behaves_like_any_other(night):
    api = Api(night.storyteller)
    facts = {"target": night.mateo, "name": "Curse of the Toad"}
    wolf = night.use(night.mateo, "shapechange").effects.get()
    toad = api.post("effects/", duration="week", marks=["transformative"], **facts).json()
    assert (how_it_ended(wolf), toad["ends_on"]) == ("replacement", "dawn")
    assert api.post("effects/", duration="instant", **facts).status_code == 400
    assert api.post("effects/", target=night.mateo, power="flight").status_code == 400
    assert [api.post(f"effects/{toad['id']}/end/").status_code for _ in range(2)] == [200, 409]


def test_ending_the_night_keeps_what_is_chosen_and_resets_the_trackers(night):
    staff = night.storyteller
    night.use(night.wren, "unseen-passage", rouse_failures=1)
    senses = night.use(night.selene, "heightened-senses").effects.get()
    night.use(night.mateo, "shapechange")
    night.use(night.isolde, "awe")
    night.dominate(night.isolde, night.jenny, "forgetful-mind")
    prone = conditions.add_condition(staff, night.jenny, "prone")
    conditions.add_condition(staff, night.selene, "torpor")
    passer_by, witness = (scenes.add_mortal(staff, night.scene) for _twice in range(2))
    night.dominate(night.isolde, witness, "forgetful-mind")

    end_night(staff, drop=[senses.pk, prone.pk])
    assert [x[0] for x in night.effects()] == ["forgetful-mind", "forgetful-mind", "unseen-passage"]
    assert [x.slug for x in Condition.objects.current()] == ["torpor"]
    assert (night.level(night.wren, "hunger"), list(Scene.objects.open()), night.offers()) == (
        1,
        [],
        [],
    )
    for mortal, status in ((passer_by, Status.RETIRED), (witness, Status.ACTIVE)):
        mortal.refresh_from_db()
        assert mortal.status == status


def test_a_revealed_effect_stays_in_sight_when_it_is_renewed_in_secret(night):
    night.use(night.mateo, "entrancement", night.isolde, openly=True)
    again = night.use(night.mateo, "entrancement", night.isolde).effects.get()
    assert [x["id"] for x in Api(night.player).get("effects/").json()["results"]] == [str(again.pk)]


def test_a_power_of_an_earlier_night_leaves_the_trackers_alone(night):
    before = night.level(night.mateo, "hunger")
    night.use(night.mateo, "shapechange", rouse_failures=1, at=EVENING - timedelta(days=2))
    assert night.level(night.mateo, "hunger") == before
    for _each in range(5 - before):
        night.use(night.mateo, "shapechange", rouse_failures=1)
    assert night.use(night.mateo, "shapechange", at=EVENING - timedelta(days=1)).succeeded

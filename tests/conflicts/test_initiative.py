"""What powers do to the order of a combat, and as its count passes."""

import pytest

from characters.models import Character
from chronicles.core.errors import Conflict
from conflicts.models import Effect
from conflicts.services import combat, effects
from tests.cast import Api
from tests.conflicts.figures import hex_on, joins


def test_fleetness_changes_the_order_while_it_lasts(night):
    hare = joins(night, "Hare", composure=2, celerity=["cats-grace", "fleetness", "blink"])
    staff = Api(night.storyteller)

    def order():
        found = staff.get(f"scenes/{night.scene.pk}/combat/").json()["order"]
        return [(x["character"] == str(hare.pk), x["initiative"]) for x in found]

    combat.set_order(night.storyteller, night.scene, {night.isolde: 4, hare: None})
    night.use(hare, "fleetness")
    assert order() == [(True, 5), (False, 4)]
    combat.set_order(night.storyteller, night.scene, {night.isolde: None, hare: None})
    assert order() == [(True, 5), (False, 4)]
    effects.end_effect(night.storyteller, Effect.objects.get())
    assert order() == [(False, 4), (True, 2)]


def who_acts(night, steps, member=None):
    """The turn and the names, now and after each step."""
    api = Api(night.storyteller)
    path = f"scenes/{night.scene.pk}/combat/"
    names = {str(x.pk): x.name for x in Character.objects.all()}
    found = []
    for step in ["", *steps]:
        if step:
            assert api.post(f"{path}{step}/").status_code == 200
        now = Api(member or night.storyteller).get(path).json()
        found.append((now["turn"], *sorted(names[pk] for pk in now["acting"])))
    return found


def test_she_who_rises_past_the_count_acts_at_once_and_takes_that_turns_damage(night):
    hare = joins(night, "Hare", celerity=["cats-grace", "fleetness", "blink"])
    combat.set_order(night.storyteller, night.scene, {night.isolde: 8, hare: 6, night.jenny: 2})
    night.use(hare, "fleetness")
    hex_on(night, night.jenny, {"changes": "initiative", "by": 9})
    night.use(joins(night, "Rot", oblivion=["aura-of-decay"]), "aura-of-decay", night.jenny)
    whole = night.level(night.jenny, "health")
    assert who_acts(night, [], night.player) == [(1, "Hare", "Isolde", "Jenny")]
    assert who_acts(night, ["advance"] * 3) == [
        (1, "Hare", "Isolde", "Jenny"),
        (2, "Jenny"),
        (2, "Hare"),
        (2, "Isolde"),
    ]
    assert night.level(night.jenny, "health") == whole - 2


def test_she_who_is_slowed_after_her_count_does_not_act_again(night):
    order = {night.isolde: 8, night.selene: 6, night.jenny: 4}
    combat.set_order(night.storyteller, night.scene, order)
    hex_on(night, night.isolde, {"changes": "initiative", "by": -3})
    combat.set_order(night.storyteller, night.scene, dict.fromkeys(order))
    assert who_acts(night, ["advance", "back", *["advance"] * 4]) == [
        (1, "Isolde"),
        (1, "Selene"),
        (1, "Isolde"),
        (1, "Selene"),
        (1, "Jenny"),
        (2, "Selene"),
        (2, "Isolde"),
    ]


def test_her_phone_does_not_show_that_she_was_secretly_hastened(night):
    combat.set_order(night.storyteller, night.scene, {night.selene: 8, night.isolde: 6})
    hex_on(night, night.isolde, {"changes": "initiative", "by": 3})
    assert who_acts(night, []) == [(1, "Isolde", "Selene")]
    assert who_acts(night, [], night.player) == [(1, "Selene")]


def test_damage_for_each_turn_falls_as_her_count_passes_and_back_takes_it_away(night):
    rot = joins(night, "Rot", oblivion=["aura-of-decay"])
    combat.set_order(night.storyteller, night.scene, {rot: 8, night.jenny: 5, night.isolde: 3})
    night.use(rot, "aura-of-decay", night.jenny, night.isolde)
    began = night.last_deed()
    left = []
    for step in (*[combat.advance] * 4, combat.go_back, combat.advance):
        step(night.storyteller, night.scene)
        left.append(night.level(night.jenny, "health"))
    assert (left, night.level(night.isolde, "health")) == ([3, 3, 3, 2, 3, 2], 4)
    assert night.last_deed().text == "Turn 2 of Aura of Decay · Jenny: Normal damage +1"
    with pytest.raises(Conflict, match=r"Turn \d of Aura of Decay"):
        night.undo(began)


def test_secret_initiative_is_not_in_her_own_count(night):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 4})
    hex_on(night, night.isolde, {"changes": "initiative", "by": 3})
    path = f"scenes/{night.scene.pk}/combat/"
    counts = [
        Api(x).get(path).json()["order"][0]["initiative"] for x in (night.storyteller, night.player)
    ]
    assert counts == [7, 4]

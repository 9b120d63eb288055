"""A drink at a game costs its donor a Rouse check."""

from datetime import timedelta

import pytest

from chronicles.core.errors import Conflict
from conflicts.services import scenes
from conflicts.services.trackers import set_trackers
from disciplines.models import Drink
from disciplines.services.learning import log_learning
from rulebook.learning.prices import Purchase
from tests.cast import Api, refusal_codes, signed_in
from tests.disciplines.downtime import open_period


def drink(night, member, donor, **more):
    return Api(member).post("drinks/", drinker=night.isolde, donor=donor, **more).json()


def hunger(night, character):
    return night.level(character, "hunger")


def test_the_donor_pays_on_confirming_and_an_undo_asks_again(night):
    before = hunger(night, night.mateo)
    asked = drink(night, night.player, night.mateo)
    assert asked["at_game"]
    assert hunger(night, night.mateo) == before
    answer = {"do": "confirm", "failed": "true"}
    for _twice in range(2):
        signed_in(night.other).post(night.url("decide-drink", asked["id"]), answer)
    assert hunger(night, night.mateo) == before + 1
    assert night.last_deed().text.endswith("and failed the Rouse check: Hunger +1")
    night.undo()
    assert (hunger(night, night.mateo), Drink.objects.get().status) == (before, "pending")


def test_undoing_a_storytellers_own_entry_withdraws_the_drink(night):
    drink(night, night.storyteller, night.mateo, failed=False)
    night.undo()
    assert Drink.objects.get().status == "withdrawn"


def test_a_drink_in_downtime_or_on_an_earlier_night_costs_nothing(night, clock):
    before = hunger(night, night.mateo)
    drink(night, night.storyteller, night.mateo, failed=True, at_game=False)
    late = drink(night, night.player, night.mateo)
    scenes.leave_scene(night.storyteller, night.scene, night.mateo)
    assert not drink(night, night.storyteller, night.mateo, failed=True)["at_game"]
    clock.shift(timedelta(days=1))
    assert Api(night.other).post(f"drinks/{late['id']}/confirm/", failed=True).status_code == 200
    assert hunger(night, night.mateo) == before


def test_logging_one_does_not_find_a_hidden_donor(night):
    night.use(night.wren, "unseen-passage")
    assert not drink(night, night.player, night.wren)["at_game"]


def test_a_starving_donor_cannot_give_one_but_can_be_robbed(night):
    set_trackers(night.storyteller, night.mateo, {"hunger": 5})
    asked = drink(night, night.player, night.mateo)
    assert refusal_codes(Api(night.other).post(f"drinks/{asked['id']}/confirm/")) == {"cannot-pay"}
    assert Drink.objects.get().status == "pending"
    assert drink(night, night.storyteller, night.mateo, secret=True)["status"] == "confirmed"


def test_a_dot_that_uses_the_drink_bars_the_undo(night):
    open_period(night)
    night.award(night.isolde, 20)
    drink(night, night.storyteller, night.mateo, discipline="protean", failed=True)
    dot = Purchase("discipline:protean", "eyes-of-the-beast")
    log_learning(night.player, night.isolde, dot, resonance="animal")
    with pytest.raises(Conflict, match="A dot uses"):
        night.undo()

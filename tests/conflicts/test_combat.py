import pytest

from conflicts.services import conditions
from tests.cast import Api
from tests.conflicts.night import how_it_ended


class Fight:
    def __init__(self, night, **order):
        self.night = night
        self.api = Api(night.storyteller)
        self.path = f"scenes/{night.scene.pk}/combat/"
        self.first = self.order(**order)

    def order(self, route="", **order):
        fighters = [
            {"character": getattr(self.night, x), "initiative": n} for x, n in order.items()
        ]
        return self.api.post(self.path + route, order=fighters).json()

    def step(self, times=1, way="advance"):
        for _step in range(times):
            now = self.api.post(f"{self.path}{way}/").json()
        return now["turn"], now["count"]


@pytest.fixture
def rash(night):
    """Selene has used Blood Rash on Jenny on count 8 of turn 2."""
    fight = Fight(night, isolde=11, selene=8, jenny=5)
    assert fight.step(4) == (2, 8)
    return fight, night.use(night.selene, "blood-rash", night.jenny).effects.get()


def test_blood_rash_ends_on_count_8_of_turn_4(rash, clock):
    fight, effect = rash
    clock.shift(600)
    assert (fight.step(5), how_it_ended(effect), effect.ends_at) == ((4, 11), None, None)
    assert (fight.step(), how_it_ended(effect)) == ((4, 8), "count")


def test_it_ends_there_although_its_user_has_died(night, rash):
    fight, effect = rash
    conditions.add_condition(night.storyteller, night.selene, "dead")
    assert (fight.step(4), how_it_ended(effect)) == ((4, 11), None)
    assert (fight.step(), how_it_ended(effect)) == ((4, 5), "count")


def test_it_ends_there_although_nobody_stands_at_8_or_below(rash):
    fight, effect = rash
    assert fight.order(selene=14, isolde=11)["count"] == 8
    assert (fight.step(4), how_it_ended(effect)) == ((4, 11), None)
    assert (fight.step(), how_it_ended(effect)) == ((5, 14), "count")


def test_going_back_brings_it_back(rash):
    fight, effect = rash
    fight.step(7)
    assert (fight.step(way="back"), how_it_ended(effect)) == ((4, 8), "count")
    assert (fight.step(way="back"), how_it_ended(effect)) == ((4, 11), None)


def test_it_ends_with_the_combat(rash):
    fight, effect = rash
    assert fight.api.post(fight.path + "end/").status_code == 204
    assert how_it_ended(effect) == "combat"
    assert fight.api.post(fight.path + "advance/").status_code == 409


def test_those_who_tie_keep_their_order_and_a_latecomer_follows_them(night):
    fight = Fight(night, wren=7, isolde=7, jenny=2)
    joined = fight.order("join/", mateo=7)
    assert joined["acting"] == [str(x.pk) for x in (night.wren, night.isolde, night.mateo)]
    assert [fight.step(), fight.step()] == [(1, 2), (2, 7)]


def test_initiative_comes_from_the_sheet_unless_it_is_typed(requiem, dice):
    dice(6)
    path = f"scenes/{requiem.scene.pk}/combat/"
    order = [{"character": requiem.wren}]
    assert Api(requiem.storyteller).post(path, order=order).json()["count"] == 6 + 1 + 1


def test_two_storytellers_do_not_both_move_the_same_count_on(night):
    fight = Fight(night, isolde=11, selene=8)
    shown = fight.first["shown"]
    replies = [fight.api.post(fight.path + "advance/", shown=shown) for _both in range(2)]
    assert [reply.status_code for reply in replies] == [200, 409]


def test_an_order_names_somebody_and_nobody_twice(night):
    api = Api(night.storyteller)
    path = f"scenes/{night.scene.pk}/combat/"
    for order in (
        [],
        [{"character": night.wren}] * 2,
        [{"character": night.wren, "initiative": 10**12}],
    ):
        assert api.post(path, order=order).status_code == 400

"""`at` on the ordinary routes: a thing that is told late counts from when it happened."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from characters.models import Entry
from characters.services.games import schedule_game
from conflicts.models import Condition, Deed
from conflicts.services import beast, conditions, scenes, trackers
from conflicts.services.night import end_night
from tests.cast import Api, refusal_codes, xp_of
from tests.conflicts.night import EVENING


@pytest.fixture
def staff(night, clock):
    clock.shift(timedelta(hours=3))
    return Api(night.storyteller)


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def log(night):
    return [x.text for x in Deed.objects.visible_to(night.storyteller).reverse()]


def held(character):
    return [x.slug for x in character.conditions.current()]


def test_every_route_dates_what_it_makes(night, staff):
    game = schedule_game(night.storyteller, "Elysium", EVENING.date(), xp=300)
    isolde = night.isolde
    blow = {"character": isolde, "target": night.mateo, "attack": "brawl", "throw": "win"}
    boon = {"creditor": isolde, "debtor": night.mateo, "level": "minor"}
    answers = {
        10: staff.post(f"characters/{isolde.pk}/conditions/", condition="prone", at=ago(10)),
        20: staff.post("challenges/", **blow, at=ago(20)),
        30: staff.post("activations/", character=isolde, power="awe", at=ago(30)),
        40: staff.post("boons/", **boon, at=ago(40)),
        90: staff.post(f"games/{game.pk}/check-in/", character=isolde, at=ago(90)),
    }
    for minutes, answer in answers.items():
        made = answer.json()
        assert datetime.fromisoformat(made.get("at") or made["created_at"]) == ago(minutes)
    staff.post(f"characters/{isolde.pk}/damage/", amount=1, kind="normal", at=ago(25))
    lines = staff.get("deeds/").json()["results"][:4]
    assert [datetime.fromisoformat(x["created_at"]) for x in lines] == [*map(ago, (10, 20, 25, 30))]
    assert Entry.objects.get(facts__game=str(game.pk)).effective_at == ago(90)
    assert xp_of(isolde)[0] == 3


def test_a_late_wound_comes_before_the_healing_that_met_its_limit(night, staff):
    full = night.level(night.isolde, "health")
    trackers.move_tracker(night.storyteller, night.isolde, "health", 3)
    staff.post(f"characters/{night.isolde.pk}/damage/", amount=2, kind="normal", at=ago(5))
    assert night.level(night.isolde, "health") == full
    assert "took 2" in log(night)[-2]


def test_a_late_wound_lets_a_later_one_fell_her_and_its_undo_wakes_her(night, staff):
    full = night.level(night.isolde, "health")
    trackers.wound(night.storyteller, night.isolde, 1, "aggravated")
    staff.post(f"characters/{night.isolde.pk}/damage/", amount=full, kind="aggravated", at=ago(5))
    assert held(night.isolde) == ["torpor"]
    night.undo(Deed.objects.get(recorded_at__isnull=False))
    assert held(night.isolde) == []
    assert night.level(night.isolde, "health") == full - 1


def test_a_late_challenge_goes_by_the_conditions_of_its_time(night, staff, clock):
    blow = {"character": night.isolde, "target": night.mateo, "attack": "brawl", "throw": "loss"}
    plain = staff.post("challenges/", **blow).json()["pool"]
    clock.shift(timedelta(minutes=10))
    impaired = conditions.add_condition(night.storyteller, night.isolde, "impaired")
    clock.shift(timedelta(minutes=10))
    conditions.lift_condition(night.storyteller, impaired)
    assert staff.post("challenges/", **blow, at=ago(5)).json()["pool"] < plain
    assert staff.post("challenges/", **blow, at=ago(15)).json()["pool"] == plain


def test_a_late_condition_does_not_outlast_the_lifting_of_the_same_one(night, staff, clock):
    prone = conditions.add_condition(night.storyteller, night.isolde, "prone")
    conditions.lift_condition(night.storyteller, prone)
    staff.post(f"characters/{night.isolde.pk}/conditions/", condition="prone", at=ago(5))
    assert held(night.isolde) == []


def test_a_condition_is_lifted_at_a_time_after_it_began(night, staff):
    path = f"characters/{night.isolde.pk}/conditions/"
    made = staff.post(path, condition="prone", at=ago(30)).json()
    one = f"{path}{made['id']}/?at="
    assert staff.send("DELETE", f"{one}{ago(40):%FT%TZ}").status_code == 400
    assert staff.send("DELETE", f"{one}{ago(20):%FT%TZ}").status_code == 204
    assert Condition.objects.get().ended_at == ago(20)


def test_a_late_power_ends_with_the_scene_that_it_was_used_in(night, staff):
    scenes.end_scene(night.storyteller, night.scene)
    awe = {"character": night.isolde, "power": "awe", "at": ago(5)}
    assert staff.post("activations/", **awe).json()["scene"] == str(night.scene.pk)
    assert night.effects() == []
    assert night.effects(ago(1)) == [("awe", "Isolde", "Isolde")]


def test_an_ended_night_heals_a_late_wound_unless_her_wounds_were_kept(night, staff):
    full = {x: night.level(x, "health") for x in (night.isolde, night.mateo)}
    trackers.wound(night.storyteller, night.mateo, 1, "normal")
    end_night(night.storyteller, keep_wounds=[night.mateo.pk])
    for who in full:
        staff.post(f"characters/{who.pk}/damage/", amount=2, kind="normal", at=ago(5))
    staff.post(f"characters/{night.isolde.pk}/conditions/", condition="prone", at=ago(5))
    assert night.level(night.isolde, "health") == full[night.isolde]
    assert night.level(night.mateo, "health") == full[night.mateo] - 3
    assert held(night.isolde) == []

    night.undo(Deed.objects.nights_ends().get())
    assert night.level(night.isolde, "health") == full[night.isolde] - 2
    assert held(night.isolde) == ["prone"]


def test_a_beat_is_still_undone_after_a_late_deed_has_moved_its_line(requiem, clock):
    clock.shift(timedelta(hours=1))
    beat = beast.award_beat(requiem.storyteller, requiem.isolde)
    late = trackers.wound(requiem.storyteller, requiem.isolde, 1, "lethal", at=ago(5))
    assert late.trackers["lethal"] == 1
    requiem.undo(Deed.objects.get(recorded_at__isnull=False))
    assert xp_of(requiem.isolde)[0] == 0.2
    requiem.undo(beat)
    assert xp_of(requiem.isolde)[0] == 0


def test_nothing_is_dated_in_the_future_and_a_player_goes_back_only_so_far(night, staff):
    wound = {"amount": 1, "kind": "normal"}
    path = f"characters/{night.isolde.pk}/damage/"
    player = Api(night.player)
    assert staff.post(path, **wound, at=ago(-60)).status_code == 400
    assert player.post(path, **wound, at=ago(8 * 24 * 60)).status_code == 403
    assert player.post(path, **wound, at=ago(5)).status_code == 200
    end_night(night.storyteller)
    assert refusal_codes(player.post(path, **wound, at=ago(5))) == {"night-ended"}


def test_an_early_date_takes_no_check_in_out_of_the_month_of_its_game(night, staff):
    game = schedule_game(night.storyteller, "Elysium", EVENING.date(), xp=300)
    staff.post(f"games/{game.pk}/check-in/", character=night.isolde, at=ago(30 * 24 * 60))
    award = Entry.objects.get(facts__game=str(game.pk))
    assert award.effective_at.astimezone(EVENING.tzinfo).date() == EVENING.date()

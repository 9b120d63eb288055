from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from rulebook.character.state import AT_REST
from rulebook.play import combat, durations
from rulebook.play.combat import Count
from rulebook.play.dawn import DawnTimes
from rulebook.play.durations import Events, Lifetime
from rulebook.rulesets.rules import RULESETS, load
from tests.rulebook.dice import Loaded
from tests.rulebook.sheets import LOTN, REQUIEM, vampire

VIENNA = DawnTimes(ZoneInfo("Europe/Vienna"), 6, 48.21, 16.37)
TROMSO = DawnTimes(ZoneInfo("Europe/Oslo"), 6, 69.65, 18.96)
NOWHERE = DawnTimes(VIENNA.zone, 6)


def at(text, dawn_times=VIENNA):
    return datetime.fromisoformat(text).replace(tzinfo=dawn_times.zone)


def near(moment, text):
    return abs(moment - datetime.fromisoformat(text)) < timedelta(minutes=3)


def test_dawn_is_the_next_sunrise():
    assert near(VIENNA.dawn_after(at("2026-01-15 22:00")), "2026-01-16 07:39+01:00")
    assert near(VIENNA.dawn_after(at("2026-01-16 02:00")), "2026-01-16 07:39+01:00")


def test_dawn_on_the_nights_that_the_clocks_change():
    assert near(VIENNA.dawn_after(at("2026-03-28 22:00")), "2026-03-29 06:39+02:00")
    assert near(VIENNA.dawn_after(at("2026-10-24 22:00")), "2026-10-25 06:29+01:00")
    assert NOWHERE.dawn_after(at("2026-03-28 22:00")) == datetime(2026, 3, 29, 4, tzinfo=UTC)
    assert NOWHERE.dawn_after(at("2026-10-24 22:00")) == datetime(2026, 10, 25, 5, tzinfo=UTC)


@pytest.mark.parametrize("month", ["12", "06"])
def test_where_the_sun_does_not_rise_dawn_is_the_set_hour(month):
    assert TROMSO.dawn_after(at(f"2026-{month}-20 22:00", TROMSO)) == at(f"2026-{month}-21 06:00")


@pytest.mark.parametrize(
    "dawn_times", [TROMSO, DawnTimes(ZoneInfo("Pacific/Kiritimati"), 6, 1.9, -157.4)]
)
def test_there_is_a_dawn_every_day_of_the_year(dawn_times):
    evenings = [at("2026-01-01 22:00", dawn_times) + timedelta(days) for days in range(365)]
    assert all(timedelta() < dawn_times.dawn_after(x) - x < timedelta(hours=27) for x in evenings)


def test_an_hour_is_sixty_minutes_when_the_clocks_go_back():
    end = durations.ending("hours:1", at("2026-10-25 02:30"), VIENNA)
    assert (end.on, end.at) == ("clock", datetime(2026, 10, 25, 1, 30, tzinfo=UTC))


def test_several_nights_end_at_the_last_dawn():
    end = durations.ending("nights:3", at("2026-01-15 22:00"), NOWHERE)
    assert (end.on, end.at) == ("dawn", at("2026-01-18 06:00"))


def test_in_lotn_an_action_with_no_stated_duration_lasts_an_hour():
    assert (
        durations.of(LOTN, LOTN.powers["quell-the-beast"].model_copy(update={"duration": None}))
        == "hours:1"
    )
    acted = REQUIEM.powers["mesmerize"].model_copy(update={"action": "standard"})
    assert durations.of(REQUIEM, acted) == "until-ended"


def test_a_form_with_no_stated_duration_lasts_until_dawn():
    assert durations.of(LOTN, LOTN.powers["shapechange"]) == "night"


def test_a_duration_that_depends_on_play_is_worked_out_where_it_can_be():
    elder = vampire("ventrue", REQUIEM, potency=4)
    assert durations.settle("weeks:bp", elder) == "weeks:4"
    assert durations.settle("nights:successes", elder, 3) == "nights:3"
    assert [durations.settle("nights:1-2", elder, n) for n in (4, 5)] == ["nights:1", "nights:2"]
    assert durations.settle("nights:successes", elder) == "until-ended"
    assert durations.settle("nights:bp*animal-stamina", elder, 3) == "until-ended"


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_power_of_the_catalogue_has_an_ending(ruleset):
    rules = load(ruleset)
    for power in rules.powers.values():
        duration = durations.settle(durations.of(rules, power), vampire("ventrue", rules), 2)
        assert durations.ending(duration, at("2026-01-15 22:00"), VIENNA).on in durations.ENDINGS


def test_blood_rash_on_count_8_of_turn_2_ends_on_count_8_of_turn_4():
    end = durations.ending("turns:2", at("2026-01-15 22:00"), VIENNA, Count(2, 8)).count
    assert end == Count(4, 8)
    assert not any(now.has_reached(end) for now in (Count(3, 1), Count(4, 9)))
    assert all(now.has_reached(end) for now in (Count(4, 8), Count(4, 5), Count(5, 12)))


def test_outside_combat_a_turn_is_three_seconds():
    assert durations.ending("turns:2", at("2026-01-15 22:00"), VIENNA).at == at(
        "2026-01-15 22:00:06"
    )


def test_counts_run_from_high_to_low_and_back():
    counts = [5, 8, 8, 11]
    steps = [Count(1, 11), Count(1, 8), Count(1, 5), Count(2, 11)]
    assert combat.first(counts) == steps[0]
    assert [combat.after(now, counts, counts) for now in steps[:-1]] == steps[1:]
    assert [combat.before(now, counts) for now in steps] == [None, *steps[:-1]]


def test_initiative_comes_from_the_sheet():
    assert (
        combat.initiative(LOTN, vampire("brujah", composure=3, awareness=2), AT_REST, Loaded(7))
        == 5
    )
    quick = vampire("daeva", REQUIEM, dexterity=3, composure=2)
    assert combat.initiative(REQUIEM, quick, AT_REST, Loaded(7)) == 12


@pytest.mark.parametrize(
    "dawn_times",
    [
        DawnTimes(ZoneInfo("Asia/Kolkata"), 12, 28.61, 77.21),
        DawnTimes(ZoneInfo("Europe/Helsinki"), 12, 65.01, 25.47),
        DawnTimes(ZoneInfo("Asia/Dhaka"), 12, 23.81, 90.41),
    ],
)
def test_sunrise_has_no_gap_where_it_crosses_midnight_in_greenwich(dawn_times):
    dawns = [
        dawn_times.dawn_on(datetime(2026, 1, 1, tzinfo=UTC).date() + timedelta(x))
        for x in range(730)
    ]
    for one, following in pairwise(dawns):
        assert abs(following - one - timedelta(1)) < timedelta(minutes=10)


@pytest.mark.parametrize(
    ("effect", "events", "how"),
    [
        (Lifetime("nights:1", "dawn"), Events(dawn_called=True), "dawn"),
        (Lifetime("nights:2", "dawn"), Events(dawn_called=True), None),
        (Lifetime("week", "dawn", transformative=True), Events(dawn_called=True), "dawn"),
        (Lifetime("scene", "scene", in_scene=False), Events(dawn_called=True), "dawn"),
        (Lifetime("scene", "scene"), Events(dawn_called=True), None),
        (Lifetime("scene", "scene"), Events(scene_ended=True), "scene"),
        (
            Lifetime("night", "dawn", transformative=True),
            Events(conditions=["torpor"]),
            "condition",
        ),
        (Lifetime("night", "dawn"), Events(conditions=["torpor"]), None),
        (Lifetime("turns:1", "count", last_count=Count(2, 8)), Events(count=Count(2, 9)), None),
        (Lifetime("turns:1", "count", last_count=Count(2, 8)), Events(count=Count(2, 7)), "count"),
        (Lifetime("turns:1", "count", last_count=Count(2, 8)), Events(combat_ended=True), "combat"),
    ],
)
def test_what_ends_an_effect_before_its_time(effect, events, how):
    assert durations.end_reason(effect, events) == how

import re

import pytest
from playwright.sync_api import expect

from conflicts.services import conditions
from conflicts.services.trackers import set_trackers
from tests.conflicts.night import Night

expect.set_options(timeout=15_000)


@pytest.fixture
def night(live_server):
    return Night()


@pytest.fixture
def sheet(night, browse):
    page = browse(night.player, phone=True)
    page.goto(night.url("sheet", night.isolde.pk))
    return page


@pytest.fixture
def tonight(night, browse):
    page = browse(night.player, phone=True)
    page.goto(night.url("tonight"))
    return page


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name).click()


def shows(page, **levels):
    for tracker, level in levels.items():
        expect(page.locator(f"[data-tracker={tracker}]")).to_have_text(str(level))


def test_a_tap_on_an_old_sheet_keeps_what_happened_meanwhile(night, sheet):
    set_trackers(night.storyteller, night.isolde, {"hunger": 4, "willpower": 1})
    tap(sheet, "Hunger −1", "Willpower +1")
    shows(sheet, hunger=3, willpower=2)


def test_taps_that_waited_for_signal_all_count_from_the_true_level(night, tonight):
    tonight.context.set_offline(True)
    set_trackers(night.storyteller, night.isolde, {"hunger": 3})
    tap(tonight, "Hunger +1", "Hunger −1", "Hunger +1", "Hunger +1")
    tonight.context.set_offline(False)
    shows(tonight, hunger=5)


def test_taps_on_a_sheet_that_outrun_their_answers_all_count(night, sheet):
    held = []
    sheet.route("**/tracker/?*", lambda route: held.append(route), times=1)
    tap(sheet, "Hunger +1", "Willpower −1", "Hunger +1", "Hunger −1", "Hunger +1", "Hunger +1")
    held[0].continue_()
    shows(sheet, hunger=4, willpower=3)
    assert night.level(night.isolde, "hunger") == 4


def test_a_tap_on_a_sheet_whose_answer_is_lost_counts_once(sheet):
    def lose_the_answer(route):
        route.fetch(max_redirects=0)
        route.abort()

    sheet.route("**/tracker/?*", lose_the_answer, times=1)
    for level in (2, 3):
        tap(sheet, "Hunger +1")
        shows(sheet, hunger=level)


def test_a_sheet_follows_the_night_by_itself(night, sheet):
    night.use(night.isolde, "awe", rouse_failures=1)
    conditions.add_condition(night.storyteller, night.isolde, "prone")
    shows(sheet, hunger=2)
    expect(sheet.locator("#live")).to_contain_text(re.compile("Awe.*Prone", re.DOTALL))


def test_a_refused_tap_says_why(sheet, tonight):
    for page in (sheet, tonight):
        page.get_by_role("button", name="Health +1").click(force=True)
        expect(page.locator("#toast")).to_contain_text("Health is at 4 already")


def test_the_keyboard_keeps_its_place_at_a_trackers_end(night, sheet, tonight):
    for page in (tonight, sheet):
        set_trackers(night.storyteller, night.isolde, {"hunger": 1})
        less = page.get_by_role("button", name="Hunger −1")
        less.press("Enter")
        shows(page, hunger=0)
        expect(less).to_be_focused()


def test_a_wound_is_one_tap_and_so_is_mending_it(night, tonight):
    tap(tonight, "Aggravated", "Normal")
    expect(tonight.get_by_role("img", name="1 normal, 1 aggravated")).to_be_visible()
    expect(tonight.get_by_text("Injured")).to_be_visible()
    tap(tonight, "Mend")
    shows(tonight, health=3)
    expect(tonight.locator("#toast")).to_contain_text("Isolde mended")

"""On game night's pages nothing moves under a finger."""

import pytest
from playwright.sync_api import expect

from conflicts.models import Condition
from conflicts.services import combat
from tests.browser.test_game_night import opened, shows, tap
from tests.conflicts.night import Night


@pytest.fixture
def night(live_server):
    return Night()


def board(night, browse):
    return opened(browse, night.storyteller, night.url("scene", night.scene.pk), phone=True)


def test_next_count_stays_where_it_is(night, browse):
    combat.set_order(night.storyteller, night.scene, {night.selene: 8, night.jenny: 2})
    night.use(night.selene, "blood-rash", night.jenny)
    sam = board(night, browse)

    def places():
        return [sam.get_by_role("button", name=x).bounding_box() for x in ("Next", "Back")]

    before = places()
    for _step in range(4):
        combat.advance(night.storyteller, night.scene)
    night.use(night.isolde, "entrancement", night.jenny, by=night.player)
    shows(sam, "ends on this count")
    shows(sam, "Asks for a ruling")
    assert places() == before


def test_a_button_that_has_just_moved_takes_no_tap_for_a_moment(night, browse):
    first, _second = (
        night.use(x, "entrancement", night.jenny, by=x.player) for x in (night.isolde, night.mateo)
    )
    sam = board(night, browse)
    spot = sam.get_by_role("button", name="Won").first.bounding_box()
    sam.evaluate(
        """({x, y}) => addEventListener("htmx:afterSwap", () => {
            window.under = document.elementFromPoint(x + 9, y + 9).tagName;
        })""",
        spot,
    )
    first.status = "withdrawn"
    first.save()
    night.attend(night.jenny, night.selene)
    sam.wait_for_function("() => window.under")
    assert sam.get_by_role("button", name="Won").bounding_box() == spot
    assert sam.evaluate("under") != "BUTTON"
    tap(sam, "Won")
    shows(sam, "Mateo used Entrancement")


def test_a_second_tap_on_a_condition_does_not_take_it_back(night, browse):
    url = night.url("scene-person", night.scene.pk, night.isolde.pk)
    sam = opened(browse, night.storyteller, url, phone=True)
    button = sam.get_by_role("button", name="Prone", exact=True)
    button.scroll_into_view_if_needed()
    place = button.bounding_box()
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")
    assert button.bounding_box() == place
    button.click()
    tap(sam, "Hunger \\+1")  # taps go out in order, so the others have been answered
    expect(sam.locator("[data-tracker=hunger]")).to_have_text("2")
    assert Condition.objects.current().count() == 1


def test_the_notice_of_a_power_does_not_stay_on_the_board(night, browse):
    aim = f"{night.url('act')}?character={night.isolde.pk}&power=awe"
    sam = browse(night.storyteller, phone=True)
    sam.clock.install()
    sam.goto(aim)
    tap(sam, "It worked")
    expect(sam.locator("#toast")).to_contain_text("Awe: It worked")
    sam.clock.run_for(7000)
    expect(sam.locator("body")).not_to_contain_text("It worked")

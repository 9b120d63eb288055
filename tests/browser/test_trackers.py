from playwright.sync_api import expect

from characters.services.trackers import set_trackers
from tests.conflicts.night import Night


def test_a_tap_on_an_old_sheet_keeps_what_happened_meanwhile(live_server, browse):
    night = Night()
    pia = browse(night.player, phone=True)
    pia.goto(night.url("sheet", night.isolde.pk))
    set_trackers(night.storyteller, night.isolde, {"hunger": 4})
    pia.get_by_role("button", name="Hunger −1").click()
    expect(pia.locator("[data-tracker=hunger]")).to_have_text("3")


def test_a_tap_that_waited_for_signal_keeps_what_happened_meanwhile(live_server, browse):
    night = Night()
    pia = browse(night.player, phone=True)
    pia.goto(night.url("tonight"))
    pia.context.set_offline(True)
    pia.get_by_role("button", name="Hunger +1").click()
    set_trackers(night.storyteller, night.isolde, {"hunger": 3})
    pia.context.set_offline(False)
    expect(pia.locator("[data-tracker=hunger]")).to_have_text("4")


def test_a_tap_on_a_sheet_whose_answer_is_lost_counts_once(live_server, browse):
    def lose_the_answer(route):
        route.fetch(max_redirects=0)
        route.abort()

    night = Night()
    pia = browse(night.player, phone=True)
    pia.goto(night.url("sheet", night.isolde.pk))
    pia.route("**/tracker/", lose_the_answer, times=1)
    more = pia.get_by_role("button", name="Hunger +1")
    more.click()
    expect(pia.locator("#trouble")).to_contain_text("Try it again")
    for level in ("2", "3"):
        more.click()
        expect(pia.locator("[data-tracker=hunger]")).to_have_text(level)

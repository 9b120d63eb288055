"""The door and a boon, on phones."""

from datetime import date, time

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from characters.services import games
from story.models import Boon
from story.services.events import note_for_door
from tests.story.conftest import Court

pytestmark = pytest.mark.slow


def tap(control):
    control.page.wait_for_selector("#last-tap", state="detached")
    control.wait_for()
    if control.evaluate("x => !!x.closest('.dock')"):  # `click` would scroll a docked one
        box = control.bounding_box()
        control.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    else:
        control.click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_phones_run_the_door(browse):
    court = Court()
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate(), 200)
    note_for_door(court.storyteller, court.isolde, "The sealed letter")
    sam = browse(court.storyteller, phone=True)
    ada = browse(court.admin, phone=True)
    for page in (sam, ada):
        page.goto(court.url("door", game.pk))

    def row(page, character):
        return page.locator(f"#door-{character.pk}")

    below = row(sam, court.jenny).bounding_box()
    tap(row(sam, court.isolde).get_by_role("button", name="Check in"))
    arrival = sam.locator("#arrival")
    expect(arrival).to_contain_text("The sealed letter")
    tap(arrival.get_by_role("button", name="3", exact=True))
    expect(arrival).to_contain_text("starts with Hunger 3")
    tap(arrival.get_by_role("button", name="Done"))
    expect(arrival.get_by_role("button", name="Undo")).to_be_visible()
    assert (row(sam, court.jenny).bounding_box(), fits(sam)) == (below, True)

    expect(row(ada, court.isolde)).to_contain_text("Here", timeout=15_000)
    tap(ada.get_by_role("link", name="A visitor"))
    ada.get_by_label("Character’s name").fill("Lord Ash")
    tap(ada.get_by_role("button", name="Check in", exact=True))
    expect(sam.locator("#count")).to_contain_text("Checked in: 2", timeout=15_000)
    court.isolde.refresh_from_db()
    assert court.isolde.counters(court.rules)["hunger"] == 3


def test_a_boon_from_recording_to_repayment(browse):
    court = Court()
    pia = browse(court.player, phone=True)
    otto = browse(court.other, phone=True)
    pia.goto(court.url("home"))
    tap(pia.get_by_role("link", name="Record a boon"))
    pia.get_by_label("Who owes it").select_option(label="Mateo")  # two taps
    tap(pia.get_by_role("button", name="Major"))
    expect(pia.get_by_text("It waits for the debtor")).to_be_visible()

    otto.goto(court.url("home"))
    expect(otto.get_by_text("Does Mateo owe Isolde a major boon?")).to_be_visible()
    tap(otto.get_by_role("button", name="Confirm"))
    expect(otto.get_by_text("Mateo owes Isolde a major boon. Confirmed.")).to_be_visible()

    pia.reload()
    tap(pia.get_by_role("button", name="Call it in"))
    expect(pia.get_by_role("button", name="Call it in")).to_be_disabled()
    otto.reload()
    expect(otto.get_by_text("Called in")).to_be_visible()
    tap(pia.get_by_role("button", name="Mark repaid"))
    expect(pia.get_by_role("listitem").last).to_contain_text("Marked repaid")
    assert (Boon.objects.get().status, fits(pia), fits(otto)) == ("repaid", True, True)


@pytest.mark.parametrize(("zone", "also"), [("Europe/Berlin", ""), ("Asia/Tokyo", "03:00")])
def test_a_time_is_given_in_the_viewers_zone_too_where_that_differs(browse, zone, also):
    court = Court()
    game = games.schedule_game(court.storyteller, "Court", date(2030, 1, 5), start_time=time(19))
    page = browse(court.player, phone=True, timezone_id=zone, locale="en-GB")
    page.goto(court.url("game", game.pk))
    yours = f" (Sun {also} your time)" if also else ""
    expect(page.locator("time")).to_have_text(f"Sat 5 Jan, 19:00 CET{yours}")

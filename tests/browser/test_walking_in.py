"""A stranger with a phone scans the code, and is checked in."""

import pytest
from playwright.sync_api import expect

from characters.services.games import schedule_game
from story.queries.events import tonight

pytestmark = pytest.mark.slow

COUNT = """
for (const kind of ["click", "change"]) {
  addEventListener(kind, ({ target }) => {
    const counts = kind === "change" || target.closest("a, button");
    if (counts) sessionStorage[kind] = +(sessionStorage[kind] ?? 0) + 1;
  }, true);
}"""


def test_a_walk_in_is_at_the_door_after_three_taps_and_three_fields(cast, browse):
    game = schedule_game(cast.admin, name="Elysium", date=tonight(cast.admin), xp=300)
    staff = browse(cast.storyteller)
    staff.goto(cast.url("door", game.pk))
    staff.get_by_role("link", name="Code for walk-ins").click()
    staff.get_by_role("button", name="Make the code").click()
    expect(staff.get_by_role("img", name="The link as a QR code")).to_be_visible()

    phone = browse(phone=True)
    phone.add_init_script(COUNT)
    phone.goto(staff.locator("#link").input_value())
    phone.get_by_label("Username").fill("wren")
    phone.get_by_label("Password").fill("a long walk in the rain")
    phone.get_by_role("button", name="Sign up and join").click()
    phone.get_by_role("link", name="Gangrel").click()
    expect(phone.get_by_role("button", name="Play this character")).to_be_in_viewport()
    phone.get_by_label("Your character’s name").fill("Wren Halloway")
    phone.get_by_role("button", name="Play this character").click()
    expect(phone.get_by_text("Give that name at the door.")).to_be_visible()
    assert phone.evaluate("[sessionStorage.click, sessionStorage.change]") == ["3", "3"]

    staff.goto(cast.url("door", game.pk))
    staff.get_by_role("button", name="Check in").click()
    expect(staff.locator("#arrival")).to_contain_text("Wren Halloway")
    assert game.attendance.get().character.name == "Wren Halloway"

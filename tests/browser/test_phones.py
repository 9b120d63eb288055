"""The door on a slow line, and pages on a small screen."""

import hashlib
from datetime import date

import pytest
from django.conf import settings
from playwright.sync_api import expect

from characters.services import games
from tests.browser.test_sending import holding, until
from tests.cast import xp_of

BROKEN_WORDS = """() => [...document.querySelectorAll("td, td *, th")].flatMap((x) => [...x.childNodes])
    .filter((node) => node.nodeType === Node.TEXT_NODE)
    .flatMap((node) => [...node.data.matchAll(/\\p{L}+/gu)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        return range.getClientRects().length > 1;
    })).map(([word]) => word)"""  # noqa: E501


@pytest.fixture
def door(cast, browse):
    cast.dove = cast.vampire("Dove", "toreador", cast.player)
    cast.rook = cast.vampire("Rook", "nosferatu", cast.other)
    game = games.schedule_game(cast.storyteller, "Elysium", date(2030, 1, 1), 300)
    page = browse(cast.storyteller, phone=True)
    page.goto(cast.url("door", game.pk))
    return page


def row(door, name):
    return door.get_by_role("listitem").filter(has_text=name)


def test_a_check_in_that_is_tapped_before_the_last_is_answered_shows_too(cast, door):
    held = holding(door, "**/check-in/**")
    for name in ("Dove", "Rook"):
        row(door, name).get_by_role("button", name="Check in").click()
    until(door, lambda: held)
    held[0].continue_()
    for name in ("Dove", "Rook"):
        expect(row(door, name)).to_contain_text("✓ Here")
    assert (xp_of(cast.dove)[0], xp_of(cast.rook)[0]) == (3, 3)


def test_a_check_in_moves_no_row_and_puts_undo_elsewhere(door):
    check_in = row(door, "Dove").get_by_role("button", name="Check in")
    tapped = check_in.bounding_box()
    below = row(door, "Rook").bounding_box()
    check_in.click()
    undo = row(door, "Dove").get_by_role("button", name="Undo").bounding_box()
    assert undo["x"] + undo["width"] <= tapped["x"]
    assert row(door, "Rook").bounding_box() == below


def test_the_navigation_covers_no_button_above_an_iphones_inset(cast, browse):
    cast.vampire("Dove", "toreador", cast.player)
    page = browse(cast.storyteller, phone=True)
    inset = {"insets": {"bottom": 34}}
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", inset)
    page.goto(cast.url("new-character"))
    assert page.locator(".nav").evaluate("(x) => getComputedStyle(x).paddingBottom") == "34px"
    button = page.locator(".dock button").last.bounding_box()
    assert button["y"] + button["height"] <= page.locator(".nav").bounding_box()["y"]


def test_no_word_breaks_in_the_staffs_table_of_characters(cast, browse):
    cast.vampire("Maximiliane Hohenstaufen", "malkavian", cast.join("bartholomew"), xp=120.25)
    cast.vampire("The Sheriff", "nosferatu")
    page = browse(cast.storyteller, phone=True)
    page.goto(cast.url("roster"))
    expect(page.get_by_role("table")).to_contain_text("Hohenstaufen")
    assert page.evaluate(BROKEN_WORDS) == []


def test_a_stylesheets_address_changes_with_its_content(cast, browse):
    page = browse(cast.player)
    page.goto(cast.url("home"))
    content = (settings.ASSETS / "static" / "seneschal.css").read_bytes()
    address = page.locator("link[href*='seneschal.css']").get_attribute("href")
    assert address.endswith(f"?v={hashlib.blake2s(content, digest_size=4).hexdigest()}")

"""A laptop at a venue: plain http, on a name that is not localhost, with no internet."""

import pytest
from playwright.sync_api import expect

from characters.services import claims
from conflicts.services import effects, scenes
from tests.browser.conftest import VENUE

pytestmark = pytest.mark.slow

PASSWORD = "a long passphrase"


def test_a_player_joins_and_plays_over_plain_http(cast, browse, live_server, settings):
    settings.ALLOWED_HOSTS = ["*"]
    site = live_server.url.replace("localhost", VENUE)
    asked = []
    hero = cast.vampire("Isolde", "ventrue", dominate=["compel"])
    scenes.start_scene(cast.storyteller, "Elysium", [hero])
    page = browse(phone=True, service_workers="allow")
    page.on("request", lambda request: asked.append(request.url))

    def enter(button):
        page.get_by_label("Username").fill("anna")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name=button).click()

    page.goto(f"{site}/join/{claims.invite(cast.storyteller, character=hero).code}/")
    assert page.evaluate("isSecureContext") is False
    enter("Sign up and join")
    page.get_by_role("button", name="Hunger +1").click()
    expect(page.locator("[data-tracker=hunger]")).to_have_text("2")

    page.get_by_role("link", name="Tonight").click()
    effects.add_effect(cast.storyteller, hero, name="Dread", duration="night", revealed=True)
    expect(page.get_by_text("Dread")).to_be_visible(timeout=15_000)
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_role("heading", name="Elysium")).to_be_hidden()

    page.get_by_role("link", name="anna").click()
    page.get_by_role("button", name="Sign out").click()
    enter("Sign in")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
    assert all(url.startswith(site) for url in asked)

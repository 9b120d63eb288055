"""Browsers treat localhost as they do HTTPS, so the service worker runs here."""

import json
from datetime import timedelta
from functools import partial
from html import unescape

import pytest
from django.utils import timezone
from playwright.sync_api import Error, expect

from chronicles.core.passwords import reset_path
from chronicles.services.members import remove_member
from conflicts.services.effects import add_effect
from tests.access.table import HIDDEN_NAME, OWNERS_ONLY, STORYTELLERS_ONLY, World

pytestmark = pytest.mark.slow

PASSWORD = "a long passphrase"
STORED = """async () => {
    const stored = {};
    for (const name of await caches.keys()) {
        const cache = await caches.open(name);
        for (const request of await cache.keys()) {
            const reply = await cache.match(request);  // unless it has just been wiped
            if (reply) stored[new URL(request.url).pathname] = await reply.text();
        }
    }
    return stored;
}"""
# Unlike `caches.open`, this cannot bring back, empty, a cache that the page has just wiped.
COPY = """async () => (await caches.match("/offline/", { ignoreVary: true }))?.text() ?? ''"""


@pytest.fixture
def browse(browse):
    return partial(browse, service_workers="allow")


@pytest.fixture
def world(transactional_db):
    world = World()
    world.player.user.set_password(PASSWORD)
    world.player.user.save()
    staff = world.storyteller
    hero = world.hero
    hidden = world.hidden
    add_effect(staff, hero, user=hidden, name="Dread", duration="hours:1", revealed=True)
    add_effect(staff, hero, user=world.rival, name=STORYTELLERS_ONLY, duration="night")
    return world


def until(page, holds, read=STORED):
    for _ in range(150):
        if holds(page.evaluate(read)):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"The browser holds {list(page.evaluate(STORED))}")


def with_a_copy(page, url):
    page.goto(url)
    page.evaluate("navigator.serviceWorker.ready")
    until(page, lambda stored: "/offline/" in stored)
    return page


def test_a_sheet_with_its_powers_and_effects_is_readable_and_shows_its_age(world, browse):
    page = with_a_copy(browse(world.player, phone=True), world.url("home"))
    page.context.set_offline(True)
    page.clock.set_fixed_time(timezone.now() + timedelta(hours=3))

    for url in (world.url("sheet", world.hero.pk), world.url("tonight"), "/"):
        page.goto(url)
        expect(page.locator(".age")).to_contain_text("This copy was saved 3 hours ago.")
    for text in ("Isolde", "Compel", "Dread · on you", "Over by now", "Strength", OWNERS_ONLY):
        expect(page.locator("main")).to_contain_text(text)
    expect(page.get_by_role("listitem").filter(has_text="Compel")).to_contain_text("Dominate 1")
    expect(page.get_by_text("Compel")).to_have_count(1)
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 13, 14)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.context.set_offline(False)
    page.get_by_role("link", name="Go back online").click()
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()


def test_the_copy_follows_a_tap(world, browse):
    page = with_a_copy(browse(world.player), world.url("sheet", world.hero.pk))
    page.get_by_role("button", name="Hunger +1").click()
    until(page, lambda stored: '"Hunger", "level": 2' in unescape(stored["/offline/"]))


def test_her_copy_has_nothing_of_anybody_elses_nor_what_staff_see(world, browse):
    notes = {"storyteller_notes": STORYTELLERS_ONLY}
    own = world.vampire("Samael", "toreador", world.storyteller, fields=notes)
    add_effect(world.admin, own, user=world.hidden, name=STORYTELLERS_ONLY, duration="night")
    for member, name in ((world.player, "Isolde"), (world.storyteller, "Samael")):
        stored = with_a_copy(browse(member), world.url("sheet", world.hero.pk)).evaluate(STORED)
        others = ("/static/", "/offline/pack/")
        assert [x for x in stored if not x.startswith(others)] == ["/offline/"]
        names = ("Isolde", "Samael", "Mateo", HIDDEN_NAME, STORYTELLERS_ONLY, "csrf")
        assert [x for x in names if x in stored["/offline/"]] == [name]


def sign_out(page, world):
    page.goto("/account/")
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in/")


def delete_account(page, world):
    page.goto("/account/delete/")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account").click()
    page.wait_for_url("**/sign-in/")


def lose_the_session(page, world):
    page.context.clear_cookies()
    page.reload()


@pytest.mark.parametrize("leave", [sign_out, delete_account, lose_the_session])
def test_leaving_wipes_the_copy(world, browse, leave):
    page = with_a_copy(browse(world.player), world.url("home"))
    leave(page, world)
    until(page, lambda stored: stored == {})
    page.context.set_offline(True)
    with pytest.raises(Error, match="net::ERR"):
        page.goto(world.url("home"))


def test_signing_out_with_no_signal_wipes_it_too_and_holds_once_there_is_one(world, browse):
    page = with_a_copy(browse(world.player), "/account/")
    witness = page.context.new_page()
    witness.goto("/healthz")
    page.context.set_offline(True)
    page.get_by_role("button", name="Sign out").click()
    until(witness, lambda stored: stored == {})

    page.context.set_offline(False)
    witness.goto(world.url("home"))
    assert "/sign-in/" in witness.url
    assert "signing-out" not in {x["name"] for x in page.context.cookies()}


def test_the_next_person_to_sign_in_replaces_it(world, browse):
    page = with_a_copy(browse(world.player), world.url("home"))
    page.goto(reset_path(world.other.user))  # the one way in that passes no signed-out page
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.get_by_role("button", name="Set the password").click()
    page.wait_for_url("**/c/*/")
    until(page, lambda copy: "Mateo" in copy, COPY)
    assert page.evaluate("caches.keys()") == [f"/offline/{world.other.user.pk}/"]


def test_it_can_be_installed_and_a_first_visit_needs_no_other_host(world, browse, live_server):
    page = browse(world.player)
    asked = set()
    page.context.on("request", lambda request: asked.add(request.url))
    with_a_copy(page, world.url("sheet", world.hero.pk))

    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    icons = json.loads(manifest["data"])["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}

    asked |= {manifest["url"], live_server.url + "/service-worker.js"}
    asked |= {f"{live_server.url}/static/{icon['src']}" for icon in icons}
    assert all(url.startswith(live_server.url) for url in asked)
    assert all(page.request.get(url).ok for url in sorted(asked))


def test_a_tap_on_the_sheet_with_no_signal_says_so_and_is_sent_later(world, browse):
    page = with_a_copy(browse(world.player), world.url("sheet", world.hero.pk))
    page.context.set_offline(True)
    page.get_by_role("button", name="Hunger +1").click()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    expect(page.locator("#toast")).to_contain_text("Your tap is kept")
    page.context.set_offline(False)
    expect(page.locator("[data-tracker=hunger]")).to_have_text("2")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_removed_members_copy_goes_at_the_page_that_tells_her(world, browse):
    page = browse(world.player, phone=True)
    with_a_copy(page, world.url("home"))
    assert "Isolde" in page.evaluate(COPY)
    remove_member(world.admin, world.player)
    assert page.reload().status == 404
    until(page, lambda copy: "Isolde" not in copy, COPY)

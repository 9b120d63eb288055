"""Two members of staff have the same form open, and save one after the other."""

from datetime import date

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from characters.services import games
from characters.services.games import schedule_game
from characters.services.sheets import edit_character
from chronicles.services.members import change_member
from conflicts.services import combat, scenes
from tests.conflicts.night import Night
from tests.disciplines.downtime import open_period

pytestmark = pytest.mark.slow

expect.set_options(timeout=15_000)


@pytest.fixture
def night(live_server):
    return Night()


def opened(browse, member, url):
    page = browse(member)
    page.goto(url)
    page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
    return page


def save(page, **typed):
    for name, value in typed.items():
        field = page.locator(f"[name='{name}']")
        is_list = field.evaluate("x => x.tagName") == "SELECT"
        (field.select_option if is_list else field.fill)(value)
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()


def game(night):
    return schedule_game(night.admin, name="Elysium", date=date(2031, 5, 1), xp=300).pk


FORMS = {
    "settings": (lambda night: [], {"name": "Graz"}, {"latitude": "47.1", "longitude": "15.4"}),
    "house-rules": (lambda night: [], {"price_in_clan": "4.5"}, {"dawn_hour": "5"}),
    "listing": (
        lambda night: ["powers", "mesmerize"],
        {"notes": "One\nTwo"},
        {"duration": "night"},
    ),
    "edit-game": (lambda night: [game(night)], {"date": "2031-06-02"}, {"name": "Court"}),
    "period": (
        lambda night: [open_period(night).pk],
        {"closes_at": "2099-01-20T23:59"},
        {"actions": "7"},
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_changes_to_different_fields_are_both_kept(night, browse, name):
    path, first, second = FORMS[name]
    url = night.url(name, *path(night))
    one, other = (opened(browse, night.admin, url) for _ in range(2))
    save(one, **first)
    save(other, **second)
    one.goto(url)
    for field, value in (first | second).items():
        expect(one.locator(f"[name='{field}']")).to_have_value(value)


def test_changes_to_the_same_field_are_shown_before_one_replaces_the_other(night, browse):
    one, other = (opened(browse, night.admin, night.url("house-rules")) for _ in range(2))
    save(one, actions="4", dawn_hour="5")
    save(other, actions="6")
    expect(other.locator("main")).to_contain_text("Somebody else has changed this to “4”.")
    one.reload()
    expect(one.locator("[name=actions]")).to_have_value("4")

    save(other)
    one.reload()
    expect(one.locator("[name=actions]")).to_have_value("6")
    expect(one.locator("[name=dawn_hour]")).to_have_value("5")


def test_an_old_page_does_not_give_a_demoted_storyteller_the_secrets_back(night, browse):
    sam = night.storyteller
    page = opened(browse, night.admin, night.url("person", sam.pk))
    change_member(night.admin, sam, role="player")
    page.get_by_label("Auditor").check()
    save(page)
    sam.refresh_from_db()
    assert (sam.role, sam.auditor) == ("player", True)


def test_a_late_fighter_stays_in_the_order(night, browse):
    combat.set_order(night.admin, night.scene, {night.isolde: 9, night.jenny: 5})
    page = opened(browse, night.storyteller, night.url("combat", night.scene.pk))
    combat.set_order(night.admin, night.scene, {night.jenny: 12, night.mateo: 7}, keep_others=True)
    save(page, **{f"at-{night.isolde.pk}": "3"})
    order = night.scene.combat().fighters.values_list("character__name", "initiative")
    assert dict(order) == {"Jenny": 12, "Mateo": 7, "Isolde": 3}


def test_an_old_order_does_not_start_an_ended_combat_again(night, browse):
    combat.set_order(night.admin, night.scene, {night.isolde: 9, night.jenny: 5})
    page = opened(browse, night.storyteller, night.url("combat", night.scene.pk))
    combat.end_combat(night.admin, night.scene)
    save(page)
    expect(page.locator("main")).to_contain_text("That combat has ended.")
    assert night.scene.combat() is None


def test_a_combat_that_every_fighter_has_left_takes_a_new_order(night, browse):
    fight = combat.set_order(night.admin, night.scene, {night.isolde: 9})
    scenes.leave_scene(night.admin, night.scene, night.isolde)
    page = opened(browse, night.storyteller, night.url("combat", night.scene.pk))
    save(page, **{f"at-{night.jenny.pk}": "5"})
    assert dict(fight.fighters.values_list("character__name", "initiative")).get("Jenny") == 5


def test_text_that_was_refused_comes_back_and_still_replaces_nothing_unasked(night, browse):
    url = night.url("notes", night.isolde.pk)
    page = opened(browse, night.player, url)
    edit_character(night.admin, night.isolde, {"notes": "Theirs"})
    page.get_by_label("Private notes").fill("Mine")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Somebody else has changed this")).to_be_visible()
    page.goto(night.url("home"))
    page.goto(url)
    expect(page.get_by_label("Private notes")).to_have_value("Mine")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Somebody else has changed this to “Theirs”")).to_be_visible()


def test_the_door_keeps_its_address_after_a_tap(night, browse):
    game = games.schedule_game(night.storyteller, "Court", timezone.localdate(), 300)
    page = opened(browse, night.storyteller, night.url("door", game.pk))
    address = page.url
    page.get_by_role("button", name="Check in").first.click()
    expect(page.locator("#count")).to_contain_text("Checked in: 1")
    assert page.url == address

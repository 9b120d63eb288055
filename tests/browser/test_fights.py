"""Three turns in each ruleset, on a storyteller's phone."""

import re

import pytest
from playwright.sync_api import expect

from conflicts.services import combat, items
from tests.conflicts.night import Night

pytestmark = pytest.mark.slow
expect.set_options(timeout=15_000)


class Thumb:
    def __init__(self, page):
        self.page = page
        self.taps = 0

    def tap(self, role, name, within=None):
        self.page.locator(within or "main").get_by_role(role, name=name).first.click()
        self.taps += 1

    def count(self):
        taps = self.taps
        self.taps = 0
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 360
        return taps

    def attack(self, target, result):
        self.tap("link", "Attack", ".fighters")
        self.tap("link", target)
        self.tap("button", result)

    def next_count(self, now):
        self.page.get_by_role("button", name="Next count").click()
        expect(self.page.locator("#combat h2")).to_have_text(now)


def start(night, browse):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, night.mateo: 4})
    page = browse(night.storyteller, phone=True)
    page.goto(night.url("scene", night.scene.pk))
    return page, Thumb(page)


def test_in_laws_of_the_night(live_server, browse):
    night = Night()
    page, thumb = start(night, browse)
    for turn, throw in enumerate(("Won", "Lost", "Won"), 1):
        thumb.attack("Mateo", throw)
        expect(page.locator(".fighters li", has_text="Isolde")).to_contain_text("has acted")
        assert thumb.count() == 3
        thumb.next_count(f"Turn {turn}, count 4")
        thumb.tap("link", "Power or other")
        thumb.tap("link", "Compel")
        thumb.tap("checkbox", "Isolde")
        thumb.tap("button", "Lost")
        expect(page.locator(".fighters li", has_text="Mateo")).to_contain_text("has acted")
        assert thumb.count() == 4
        thumb.next_count(f"Turn {turn + 1}, count 9")
    expect(page.locator(".fighters").get_by_role("img", name="2 normal")).to_be_visible()

    for number in ("5", "5", "3"):
        thumb.tap("link", "+ Thugs")
        thumb.tap("button", number, "[aria-label=Thug]")
        expect(page.locator("#combat")).to_be_visible()
        assert thumb.count() == 2
    expect(page.locator(".fighters li")).to_have_count(15)
    assert page.locator(".fighters").bounding_box()["height"] < 560


def test_in_requiem(live_server, browse):
    night = Night("requiem")
    items.create_item(night.storyteller, night.isolde, name="Old axe", gear=["fire-ax"])
    page, thumb = start(night, browse)
    for turn in (1, 2, 3):
        thumb.tap("link", "Attack", ".fighters")
        thumb.tap("link", "Jenny")
        expect(page.get_by_role("radio", name="Old axe")).to_be_checked()
        page.get_by_label("Successes, from real dice").fill("1")
        thumb.tap("button", "Roll")
        expect(page.locator(".verdict")).to_have_text("Hit, 4 lethal")
        assert thumb.count() == 3
        expect(page.get_by_role("button", name="Dies")).to_have_count(int(turn == 3))
        page.get_by_role("link", name="Play on").click()
        thumb.next_count(f"Turn {turn}, count 4")
        thumb.attack("Wren", "Roll")
        expect(page.locator(".die").first).to_be_visible()
        assert thumb.count() == 3
        page.get_by_role("link", name="Play on").click()
        thumb.next_count(f"Turn {turn + 1}, count 9")
    night.jenny.refresh_from_db()
    assert night.jenny.is_active
    assert night.jenny.conditions.get().slug == "unconscious"


def test_two_phones_settle_a_punch_and_a_modifier_redraws_the_pools(live_server, browse):
    night = Night()
    hers, his, staff = (
        browse(x, phone=True) for x in (night.player, night.other, night.storyteller)
    )
    for page in (hers, his):
        page.goto(night.url("tonight"))
    thumb = Thumb(hers)
    for role, name in (("link", "Attack"), ("link", "Mateo"), ("button", "Won")):
        thumb.tap(role, name)
    his.get_by_role("button", name="Agree").click()
    expect(his.locator("[data-tracker=health]")).to_have_text("3")
    expect(hers.locator(".badge", has_text="Hit")).to_have_text("Hit")

    staff.goto(night.url("new-challenge"))
    for name in ("Isolde", "Attribute + Skill"):
        staff.get_by_role("link", name=name).click()
    expect(staff.get_by_role("button", name="Tied")).to_contain_text("Failure")
    staff.get_by_label("Modifier").select_option("+2")
    expect(staff.get_by_role("button", name="Tied")).to_contain_text("Success")
    staff.get_by_role("button", name="Tied").click()
    expect(staff.locator("#live")).to_contain_text("Isolde, Wits + Composure: Success")


def test_a_modifier_on_a_power_redraws_what_a_tie_means(live_server, browse):
    night = Night()
    night.attend(night.jenny, night.isolde)
    page = browse(night.storyteller, phone=True)
    page.goto(f"{night.url('use-power')}?character={night.isolde.pk}&power=compel")
    jenny = page.get_by_role("checkbox", name="Jenny")
    jenny.check()
    expect(jenny).to_have_accessible_name(re.compile("a tie fails"))
    page.get_by_text("Relenting, an earlier time").click()
    page.get_by_label("Modifier", exact=True).select_option("+3")
    expect(jenny).to_have_accessible_name(re.compile("a tie succeeds"))
    expect(page.locator("#figures")).to_contain_text("Modifier 3 = 4")
    page.get_by_role("button", name="Tied").click()
    expect(page.locator("#live")).to_contain_text("Isolde used Compel on Jenny")

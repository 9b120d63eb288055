"""Who, what, on whom, result: the taps that each takes on a phone, in both rulesets."""

import re

import pytest
from playwright.sync_api import expect

from conflicts.models import Activation, Challenge, Clash
from conflicts.services import chance, combat, conditions, items
from tests.browser.conftest import PHONE
from tests.browser.test_sending import holding, until
from tests.conflicts.night import Night
from tests.rulebook.dice import Loaded

pytestmark = pytest.mark.slow
expect.set_options(timeout=15_000)
RULESETS = pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
NAVIGATION = 58  # px, at the bottom of a phone


class Thumb:
    """It counts the clicks that the browser hears, so that no step of a test goes uncounted."""

    def __init__(self, page, url):
        self.page = page
        page.add_init_script(
            """addEventListener("click", ({ detail, target }) => {
                const isEcho = target.matches("label input") && window.label?.contains(target);
                window.label = target.matches("input") ? null : target.closest("label");
                if (detail && !isEcho) sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1;
            }, true)"""
        )
        page.goto(url)

    def find(self, name):
        main = self.page.locator("main")
        named = re.compile(rf"^[\W\d]*{name}")
        found = main.get_by_role("link", name=named).or_(main.get_by_role("button", name=named))
        return found.or_(main.get_by_role("checkbox", name=named)).first

    def tap(self, *names):
        for name in names:
            self.find(name).click()

    def count(self):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        taps = int(self.page.evaluate("sessionStorage.taps"))
        self.page.evaluate("sessionStorage.taps = 0")
        return taps

    def reads(self, text, within="main"):
        expect(self.page.locator(within)).to_contain_text(text)

    def sees_at_once(self, name):
        box = self.find(name).bounding_box()
        return box["y"] + box["height"] <= PHONE["height"] - NAVIGATION


def on_the_board(night, browse):
    return Thumb(browse(night.storyteller, phone=True), night.url("scene", night.scene.pk))


def on_her_phone(night, browse, member):
    return Thumb(browse(member, phone=True), night.url("tonight"))


@pytest.fixture
def lucky(monkeypatch):
    """The first die of all succeeds, and no other does."""
    monkeypatch.setattr(chance, "source", Loaded(8, *[1] * 60))


def result_in(ruleset):
    return {"lotn": "Won", "requiem": "Roll"}[ruleset]


def play_on(sam, ruleset):
    """Dice have a page of their own."""
    if ruleset == "requiem":
        sam.tap("Back to the game")
        sam.reads("Lately")
        sam.count()


@RULESETS
def test_staff_act_in_four_taps_and_in_three_on_her_count(live_server, browse, lucky, ruleset):
    night = Night(ruleset)
    combat.set_order(night.storyteller, night.scene, {night.mateo: 9, night.isolde: 4})
    sam = on_the_board(night, browse)
    assert all(map(sam.sees_at_once, ("Next count", "Brawl")))
    told = {"lotn": "#live", "requiem": ".verdict"}[ruleset]

    # She has nobody's attention yet, and that costs no tap.
    sam.tap("Isolde", "Mesmerize", "Jenny", result_in(ruleset))
    sam.reads({"lotn": "Isolde used Mesmerize on Jenny", "requiem": "It worked"}[ruleset], told)
    assert sam.count() == 4
    play_on(sam, ruleset)

    sam.tap("Brawl", "Wren", result_in(ruleset))
    sam.reads({"lotn": "Hit", "requiem": "Miss"}[ruleset], told)
    assert sam.count() == 3
    play_on(sam, ruleset)
    expect(sam.page.locator(".person").first).to_contain_text("has acted")

    sam.tap("Next count")
    sam.reads("Turn 1, count 4")
    sam.count()
    expect(sam.page.locator(".acting a").first).to_contain_text("Mesmerize")
    sam.tap("Mesmerize", "Mateo", result_in(ruleset))
    expect(sam.page.locator(told)).to_be_visible()
    assert sam.count() == 3
    assert (Activation.objects.count(), Challenge.objects.count()) == (2, 1)


@RULESETS
def test_two_players_settle_it_in_three_taps_and_one(live_server, browse, monkeypatch, ruleset):
    night = Night(ruleset)
    pia = on_her_phone(night, browse, night.player)
    otto = on_her_phone(night, browse, night.other)
    assert all(map(pia.sees_at_once, ("Mesmerize", "Brawl")))

    monkeypatch.setattr(chance, "source", Loaded(8, *[1] * 60))
    pia.tap("Mesmerize", "Mateo", result_in(ruleset))
    otto.tap("Agree")
    otto.reads("Isolde’s Mesmerize worked on you", ".news")
    pia.reads("Your Mesmerize worked on Mateo", ".news")
    assert (pia.count(), otto.count()) == (3, 1)

    monkeypatch.setattr(chance, "source", Loaded(10, *[1] * 60))
    otto.tap("Brawl", "Isolde", result_in(ruleset))
    pia.tap("Agree")
    pia.reads("Mateo hit you: ", ".news")
    otto.reads("You hit Isolde", ".news")
    assert (otto.count(), pia.count()) == (3, 1)
    assert {x.by for x in night.scene.deeds.all()[:2]} == {night.player, night.other}


@RULESETS
def test_a_clash_by_hand_is_four_taps_though_the_line_is_slow(live_server, browse, ruleset):
    night = Night(ruleset)
    sam = on_the_board(night, browse)
    sam.tap("Clash")
    held = holding(sam.page, "**/*add=*")
    sam.tap("Selene")
    until(sam.page, lambda: held)
    sam.tap("Wren", "Roll")
    sam.reads(" wins")
    assert sam.count() == 4
    assert {x.character for x in Clash.objects.get().contestants.all()} == {
        night.selene,
        night.wren,
    }


def test_a_crowded_board_stays_short_and_a_poll_leaves_attention_unfolded(live_server, browse):
    night = Night()
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, night.mateo: 4})
    night.attend(night.jenny, night.isolde)
    sam = on_the_board(night, browse)
    sam.tap("Thugs")
    sam.page.get_by_label("Thug", exact=True).get_by_role("button", name="5").click()
    expect(sam.page.locator(".person")).to_have_count(10)
    assert sam.count() == 2
    assert sam.page.evaluate("document.documentElement.scrollHeight") < 1800
    expect(sam.page.locator(".web")).to_be_hidden()
    sam.page.locator("#attention summary").click()
    night.attend(night.mateo, night.wren)
    expect(sam.page.get_by_text("Mateo looks into the eyes of Wren").last).to_be_visible()
    expect(sam.page.locator(".web")).to_be_visible()


def test_real_dice_and_a_weapon_that_may_kill(live_server, browse):
    night = Night("requiem")
    items.create_item(night.storyteller, night.isolde, name="Old axe", gear=["fire-ax"])
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9})
    sam = on_the_board(night, browse)
    sam.tap("Old axe", "Jenny")
    sam.page.get_by_label("Successes, from real dice").fill("9")
    sam.tap("Roll")
    sam.reads("12 lethal", ".verdict")
    expect(sam.find("Dies")).to_be_visible()
    assert night.jenny.conditions.get().slug == "unconscious"


def test_a_modifier_redraws_the_pools_and_what_a_tie_means(live_server, browse):
    night = Night()
    sam = Thumb(browse(night.storyteller, phone=True), night.url("act"))
    sam.tap("Isolde", "Compel", "Jenny")
    expect(sam.page.get_by_role("button")).to_have_text(
        [re.compile(x) for x in ("Won", "Tied.*Failure", "Lost")]
    )
    sam.page.get_by_text("More", exact=True).last.click()
    sam.page.get_by_label("Modifier", exact=True).select_option("+3")
    expect(sam.find("Tied")).to_contain_text("Success")
    sam.reads("Modifier 3", "#figures")
    sam.tap("Tied")
    sam.reads("Isolde used Compel on Jenny", "#live")


def test_a_tick_redraws_the_pools_and_a_result_goes_by_what_was_shown(live_server, browse):
    night = Night()
    conditions.add_condition(night.storyteller, night.mateo, "prone")
    sam = on_the_board(night, browse)
    sam.tap("Isolde", "Marksmanship", "Mateo")
    expect(sam.find("Won")).to_be_visible()
    conditions.add_condition(night.storyteller, night.isolde, "impaired")
    sam.tap("Won")
    sam.reads("This has changed since you saw it")
    sam.page.get_by_label("from within 2 steps").check()
    sam.reads("− Prone 2", "#figures")
    conditions.add_condition(night.storyteller, night.mateo, "impaired")
    sam.tap("Won")
    sam.reads("Now: Mateo")
    sam.tap("Won")
    sam.reads("within 2 steps", "#live")
    assert ["Prone", -2] in Challenge.objects.get().opposing

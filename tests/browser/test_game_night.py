import re

import pytest
from playwright.sync_api import expect

from conflicts.models import Clash, Deed
from conflicts.services import chance, combat, scenes
from tests.conflicts.night import Night
from tests.rulebook.dice import Loaded

pytestmark = pytest.mark.slow

expect.set_options(timeout=15_000)


@pytest.fixture
def night(live_server):
    return Night()


def tap(page, name):
    main = page.locator("main")
    named = re.compile(rf"^\W*{name}")
    main.get_by_role("button", name=named).or_(main.get_by_role("link", name=named)).first.click()


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def opened(browse, member, url, **options):
    page = browse(member, **options)
    page.goto(url)
    return page


def received(page):
    """The digest of the panel that the server would send this phone now."""
    return re.search(r"seen=(\w+)", page.request.get(page.url).text())[1]


def test_a_storyteller_and_three_phones_play_a_scene(night, browse, monkeypatch):
    scenes.end_scene(night.storyteller, night.scene)
    sam = opened(browse, night.storyteller, night.url("new-scene"))
    sam.get_by_label("Where, or what about").fill("The study")
    for name in ("Jenny", "Selene", "Mateo"):
        sam.get_by_label(name).check()
    tap(sam, "Start the scene")
    join = f"{night.url('join-scene')}?code={sam.locator('.eyebrow .code').inner_text()}"
    board = sam.url
    pia = opened(browse, night.player, join, phone=True)
    tap(pia, "Join")
    otto, wes = (
        opened(browse, x, night.url("tonight"), phone=True) for x in (night.other, night.watcher)
    )

    # A conversation, in two taps, and a Domination that the player asks for.
    sam.locator(".person", has_text="Isolde").click()
    sam.get_by_role("group", name="Jenny").get_by_role("button", name="Talk").click()
    shows(pia, "Isolde and Jenny talk")
    tap(pia, "Mesmerize")
    shows(pia, "On whom?")
    tap(pia, "Jenny")
    tap(pia, "In secret")
    shows(pia, "Waiting for a ruling")
    sam.goto(board)
    tap(sam, "Won")
    shows(sam, "Mesmerize · Isolde")
    expect(pia.locator("time[data-left]")).to_be_visible()

    # The watcher slips in, and the other phones receive nothing new.
    without = [received(pia), received(otto)]
    tap(wes, "Unseen Passage")
    tap(wes, "Use it")
    shows(wes, "Hold a closed fist to your shoulder.")
    wes.goto(join)
    tap(wes, "Join")
    expect(sam.locator(".person.hidden")).to_contain_text("Wren")
    assert [received(pia), received(otto)] == without

    # A rival Domination, recorded by the storyteller, and the clash.
    sam.locator(".person .serif", has_text="Mateo").click()
    tap(sam, "Mesmerize")
    shows(sam, "On whom?")
    tap(sam, "Jenny")
    tap(sam, "Won")
    tap(sam, "Clash of Wills")
    sam.get_by_role("region", name="Isolde").get_by_role("button", name="Aware", exact=True).click()
    tap(pia, "Spend Willpower")
    shows(sam, "Blood Potency 1 + Dominate 3 + Willpower 3 = 7 dice")
    monkeypatch.setattr(chance, "source", Loaded(8, 9, *[1] * 5, 8, 1, 1))
    tap(sam, "Roll")
    shows(sam, "Isolde wins")
    shows(pia, "Your power prevails")
    assert night.level(night.isolde, "willpower") == 3
    assert "Clash" not in otto.request.get(otto.url).text()

    # A fight, in which Blood Rash ends on its count.
    tap(sam, "Back to the game")
    tap(sam, "Combat")
    for name, count in {"Selene": 8, "Wren": 6, "Isolde": 4, "Jenny": 4, "Mateo": 4}.items():
        sam.get_by_label(f"Initiative of {name}").fill(str(count))
    tap(sam, "Start the combat")
    shows(sam, "Turn 1, count 8")
    tap(sam, "Blood Rash")
    sam.wait_for_url("**/act/*")
    tap(sam, "Jenny")
    tap(sam, "Won")
    shows(sam, "until count 8 of turn 3")
    without = [received(pia), received(otto)]
    for turn, count in ((1, 6), (1, 4), (2, 8), (2, 6), (2, 4), (3, 8)):
        tap(sam, "Next count")
        shows(sam, f"Turn {turn}, count {count}")
        if (turn, count) == (1, 6):
            assert [received(pia), received(otto)] == without
    sam.reload()
    assert sam.url == board
    shows(sam, "Blood Rash on Jenny ends on this count.")
    for phone in (pia, otto):
        shows(phone, "Turn 3, count 8")
        assert "Wren" not in phone.content()
        assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_from_home_to_a_verdict_with_other_powers_than_those_guessed(night, browse):
    sam = opened(browse, night.storyteller, night.url("home"), phone=True)
    sam.get_by_role("navigation", name="Main").get_by_role("link", name="Act", exact=True).click()
    sam.get_by_role("link", name="Clash of Wills").click()
    sam.get_by_role("checkbox", name="Isolde").click()
    shows(sam, "Isolde against whom?")
    sam.get_by_role("checkbox", name="Mateo").click()
    sam.get_by_role("region", name="Mateo").get_by_label("Entrancement").check()
    shows(sam, "Blood Potency 1 + Presence 3 = 4 dice")
    sam.get_by_role("region", name="Isolde").get_by_label("Forgetful Mind").check()
    shows(sam, "Dominate 3 + Permanent 4 = 8 dice")
    shows(sam, "80.8%")
    tap(sam, "Roll")
    shows(sam, " wins")
    assert [x.pool for x in Clash.objects.get().contestants.all()] == [8, 4]


def test_a_tap_whose_answer_is_lost_is_retried_without_doubling(night, browse):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, night.jenny: 5})
    sam = opened(browse, night.storyteller, night.url("scene", night.scene.pk), phone=True)

    def lose_the_answer(route):
        route.fetch(max_redirects=0)
        route.abort()

    sam.route("**/mortal/", lose_the_answer, times=1)
    tap(sam, "Mortal")
    shows(sam, "Mortal 1")
    assert night.scene.presences.filter(throwaway=True).count() == 1

    sam.context.set_offline(True)
    tap(sam, "Next count")
    expect(sam.locator("#trouble")).to_contain_text("No connection")
    sam.context.set_offline(False)
    shows(sam, "Turn 1, count 5")
    expect(sam.locator("#trouble")).to_be_hidden()


def test_quick_taps_on_different_buttons_all_count_and_a_double_tap_counts_once(night, browse):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, night.jenny: 5})
    sam = opened(browse, night.storyteller, night.url("scene", night.scene.pk), phone=True)
    sam.context.set_offline(True)
    for button in ("#next", "#mortal", "#mortal"):
        sam.locator(button).click()
    sam.context.set_offline(False)
    shows(sam, "Turn 1, count 5")
    shows(sam, "Mortal 1")
    assert night.scene.presences.filter(throwaway=True).count() == 1


def test_a_poll_spares_what_is_being_typed_and_pauses_while_the_tab_is_hidden(night, browse):
    url = night.url("scene-person", night.scene.pk, night.isolde.pk)
    sam = browse(night.storyteller)
    sam.clock.install()
    sam.goto(url)
    sam.get_by_label("Any other Condition").fill("Swoon")
    night.use(night.isolde, "awe")
    shows(sam, "for the scene")
    expect(sam.get_by_label("Any other Condition")).to_have_value("Swoon")

    hide = (
        "hidden => Object.defineProperty(document, 'hidden', {value: hidden, configurable: true})"
    )
    sam.evaluate(f"({hide})(true), 0")
    sam.evaluate("window.polls = 0; addEventListener('htmx:beforeSend', () => polls++)")
    sam.clock.run_for(10_000)
    assert sam.evaluate("polls") == 0
    sam.evaluate(f"({hide})(false), document.dispatchEvent(new Event('visibilitychange'))")
    sam.wait_for_function("() => polls > 0")
    assert Deed.objects.first().text.startswith("Isolde used Awe (Rouse check")

"""What is sent is what the screen shows: once, in order, and in the end."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from characters.models import Character
from characters.services import games
from conflicts.models import Challenge
from conflicts.services import status
from conflicts.services.trackers import set_trackers
from story.services.events import note_for_door
from tests.browser.test_game_night import opened
from tests.conflicts.night import Night

pytestmark = pytest.mark.slow
expect.set_options(timeout=15_000)


@pytest.fixture
def night(live_server):
    return Night()


def holding(page, pattern):
    """The first such request waits in this list until the test lets it go on."""
    held = []
    page.route(pattern, lambda route: route.fallback() if held else held.append(route))
    return held


def until(page, holds):
    for _ in range(300):
        if holds():
            return
        page.wait_for_timeout(50)
    pytest.fail("It never happened.")


def tap(page, name):
    page.get_by_role("button", name=name).first.click()


def challenge(night, browse, terms):
    url = f"{night.url('act')}?character={night.isolde.pk}&{terms}"
    return opened(browse, night.storyteller, url, phone=True)


def test_a_difficulty_that_is_typed_and_not_left_is_the_one_recorded(night, browse):
    page = challenge(night, browse, "test=frenzy")
    expect(page.get_by_role("button", name="Tied")).to_contain_text("Success")
    holding(page, "**/*difficulty=7*")
    page.get_by_label("Difficulty").fill("7")
    tap(page, "Tied")
    expect(page.locator("#live")).to_be_visible()
    made = Challenge.objects.get()
    assert (made.tried.difficulty, made.succeeded) == (7, False)


def test_a_modifier_chosen_with_no_signal_is_the_one_recorded(night, browse):
    page = challenge(night, browse, f"attack=brawl&target={night.mateo.pk}")
    page.context.set_offline(True)
    page.locator("#act summary").click()
    page.get_by_label("Modifier", exact=True).select_option("+2")
    tap(page, "Won")
    expect(page.locator("#toast")).to_contain_text("Your tap is kept")
    page.context.set_offline(False)
    expect(page.locator("#live")).to_be_visible()
    assert Challenge.objects.get().tried.modifier == 2


def test_typed_successes_outlast_a_change_of_weapon(live_server, browse):
    night = Night("requiem")
    page = challenge(night, browse, f"attack=weaponry&target={night.jenny.pk}")
    page.get_by_label("Successes, from real dice").fill("2")
    page.locator("#act summary").click()
    page.get_by_label("A weapon with no item card").select_option("fire-ax")
    expect(page.locator("#figures")).to_contain_text("+3")
    expect(page.get_by_label("Successes, from real dice")).to_have_value("2")
    tap(page, "Roll")
    expect(page.locator(".verdict")).to_contain_text("Hit, 5 lethal")


def test_terms_outlast_a_blood_surge(night, browse):
    page = challenge(night, browse, "test=traits&nobody=on")
    held = holding(page, "**/*difficulty=7*")
    page.get_by_label("Difficulty").fill("7")
    until(page, lambda: held)  # or the next page's request would be the one held
    page.locator("#act summary").click()
    with page.expect_navigation():
        tap(page, "Blood Surge")
    expect(page.get_by_label("Difficulty")).to_have_value("7")
    expect(page.locator(".pool").last).to_contain_text("7")


def test_every_tap_on_a_kind_of_damage_counts(night, browse):
    page = opened(browse, night.player, night.url("tonight"), phone=True)
    held = holding(page, "**/wound/")
    for _ in range(3):
        tap(page, "Aggravated")
    until(page, lambda: held)
    held[0].continue_()
    expect(page.get_by_role("img", name="3 aggravated")).to_be_visible()


def test_taps_made_with_no_signal_outlast_the_page(night, browse):
    page = opened(browse, night.player, night.url("tonight"), phone=True)
    page.route("**/wound/", lambda route: route.abort())
    tap(page, "Aggravated")
    tap(page, "Aggravated")
    page.goto(night.url("more"))
    page.unroute("**/wound/")
    until(page, lambda: night.level(night.isolde, "health") == 2)
    page.goto(night.url("tonight"))
    expect(page.get_by_role("img", name="2 aggravated")).to_be_visible()


def test_a_tap_gets_through_after_many_minutes_with_no_signal(night, browse):
    page = opened(browse, night.player, night.url("tonight"), phone=True)
    page.clock.install()
    tries = []
    page.route("**/wound/", lambda route: (tries.append(1), route.abort()))
    tap(page, "Aggravated")
    until(page, lambda: page.clock.fast_forward(1600) or len(tries) > 40)
    page.unroute("**/wound/")
    page.route("**/wound/", lambda route: (page.wait_for_timeout(200), route.continue_()))
    expect(page.get_by_role("img", name="1 aggravated")).to_be_visible()


def test_a_redraw_waits_for_the_finger_to_lift(night, browse):
    page = challenge(night, browse, "test=frenzy")
    held = holding(page, "**/*difficulty=7*")
    page.get_by_label("Difficulty").fill("7")
    until(page, lambda: held)
    page.get_by_role("button", name="Tied").hover()
    page.mouse.down()
    with page.expect_response("**/*difficulty=7*"):
        held[0].continue_()
    page.wait_for_timeout(300)
    page.mouse.up()
    expect(page.locator("#live")).to_be_visible()
    assert Challenge.objects.get().tried.difficulty == 7


def test_a_poll_leaves_the_keyboard_where_it_was(night, browse):
    page = opened(browse, night.player, night.url("tonight"))
    page.get_by_role("button", name="Mend").focus()
    set_trackers(night.storyteller, night.isolde, {"hunger": 4})
    expect(page.locator("[data-tracker=hunger]")).to_have_text("4")
    expect(page.get_by_role("button", name="Mend")).to_be_focused()


class Door:
    def __init__(self, night, browse):
        self.game = games.schedule_game(night.storyteller, "Court", timezone.localdate(), 200)
        url = night.url("door", self.game.pk)
        self.page = opened(browse, night.storyteller, url, phone=True)
        self.arrival = self.page.locator("#arrival")

    def row(self, character):
        return self.page.locator(f"#door-{character.pk}")

    def check_in(self, character):
        self.row(character).get_by_role("button", name="Check in").click()

    def poll(self):
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def poll_in_flight(self):
        """Its answer is fetched now, and arrives when the function that this returns is called."""
        held = holding(self.page, "**/*seen=*")
        self.poll()
        until(self.page, lambda: held)
        answer = held[0].fetch()
        assert answer.status == 200

        def arrive():
            held[0].fulfill(response=answer)
            self.page.wait_for_timeout(300)

        return arrive


@pytest.fixture
def door(night, browse):
    return Door(night, browse)


def test_the_doors_panel_is_never_the_last_persons(night, door):
    door.check_in(night.mateo)
    expect(door.arrival).to_contain_text("Mateo starts with")
    arrive = door.poll_in_flight()
    held = holding(door.page, "**/check-in/*/")
    door.check_in(night.isolde)
    expect(door.arrival).to_be_empty()
    until(door.page, lambda: held)
    arrive()
    held[0].continue_()
    expect(door.arrival).to_contain_text("Isolde starts with")
    expect(door.row(night.isolde)).to_contain_text("Here")
    door.arrival.get_by_role("button", name="Close").click()
    expect(door.arrival).to_be_empty()


def test_the_doors_poll_drops_no_search(night, door):
    games.check_in(night.admin, door.game, night.wren)
    arrive = door.poll_in_flight()
    held = holding(door.page, "**/*q=Iso*")
    door.page.get_by_role("searchbox").fill("Iso")
    until(door.page, lambda: held)
    arrive()
    held[0].continue_()
    expect(door.page.locator("#results li")).to_have_count(1)


def test_the_door_follows_another_phones_undo_and_note(night, door):
    door.check_in(night.isolde)
    expect(door.row(night.isolde)).to_contain_text("Here")
    games.undo_check_in(night.admin, door.game, night.isolde)
    door.poll()
    expect(door.row(night.isolde)).to_contain_text("Check in")
    note_for_door(night.admin, night.mateo, "A letter")
    door.poll()
    expect(door.row(night.mateo).get_by_role("img", name="Something to hand over")).to_be_visible()


def test_a_returning_visitor_is_found_and_all_of_her_name_shows(night, door):
    name = "Marie-Antoinette de la Tour d’Auvergne-Hohenzollern"
    visitor = night.vampire(name, "toreador", fields={"visitor": True})
    status.set_status(night.storyteller, visitor, "retired")
    door.page.get_by_role("searchbox").fill("auvergne")
    door.row(visitor).get_by_role("button", name="Is back").click()
    expect(door.row(visitor)).to_contain_text("Here")
    visitor.refresh_from_db()
    assert visitor.is_active
    is_whole = "(x) => x.scrollWidth <= x.clientWidth && x.scrollHeight <= x.clientHeight + 1"
    assert door.row(visitor).get_by_role("link").evaluate(is_whole)
    assert door.arrival.get_by_role("heading", name=name).evaluate(is_whole)


def test_a_file_whose_answer_is_lost_makes_one_visitor(night, door):
    page = door.page
    page.get_by_role("link", name="A visitor").click()
    file = {"name": "ann.csv", "mimeType": "text/csv", "buffer": b"Name,Auspex\nAnn,1"}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.evaluate(
        """() => {
            const real = fetch;
            window.fetch = (...all) => {
                window.fetch = real;
                return real(...all).then(() => Promise.reject(new TypeError()));
            };
        }"""
    )
    tap(page, "Check in with this file")
    expect(page.locator("#toast")).to_contain_text("Your tap is kept")
    expect(page.get_by_text("Ann starts with")).to_be_visible()
    assert Character.objects.filter(name="Ann").count() == 1

"""Game night on the offline page. Browsers treat localhost as they do HTTPS."""

import re
from datetime import timedelta
from functools import partial

import pytest
from django.conf import settings
from django.utils import timezone
from playwright.sync_api import expect

from characters.models import Attendance
from characters.services import games
from chronicles.services.members import change_member
from conflicts.models import Activation, Challenge, Clash
from conflicts.services import status, trackers
from conflicts.services.night import end_night
from disciplines.models import DowntimeAction
from story.models import Boon, PhoneRecord
from tests.browser.conftest import VENUE
from tests.browser.test_offline import COPY, STORED, until, with_a_copy
from tests.browser.test_sending import until as eventually
from tests.cast import signed_in
from tests.conflicts.night import Night
from tests.disciplines.downtime import open_period

pytestmark = pytest.mark.slow
expect.set_options(timeout=15_000)


@pytest.fixture
def browse(browse):
    return partial(browse, service_workers="allow", phone=True)


@pytest.fixture
def night(live_server):
    night = Night()
    night.game = games.schedule_game(night.storyteller, "Court", timezone.localdate(), 200)
    return night


def ready(page, url):
    page.goto(url)
    expect(page.locator("#ready").get_by_text("✓ Ready for no signal")).to_be_visible()
    return page


def downstairs(page, url):
    ready(page, url).context.set_offline(True)
    page.reload()
    expect(page.locator("#pack-state")).to_contain_text("as it stood on")
    return page


def tap(page, *names):
    """Gives the number of taps."""
    for name in names:
        found = page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name))
        found.first.click()
    return len(names)


def waiting(page, count):
    expect(page.locator("#waiting-count")).to_have_text(f"Waiting: {count}")


def packs(stored):
    return [x for x in stored if x.startswith("/offline/pack/")]


def become(page, member):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": signed_in(member).cookies[name].value, "url": page.url}
    page.context.add_cookies([cookie | {"url": page.evaluate("location.origin")}])


def wounded(night, browse):
    page = downstairs(browse(night.storyteller), night.url("tonight"))
    tap(page, "Mateo", "Aggravated")
    waiting(page, 1)
    return page


def test_each_job_takes_no_more_taps_than_online_and_arrives(night, browse):
    page = ready(browse(night.storyteller), night.url("tonight"))
    online = {}
    for job, taps in {
        "attack": ("Act", "Wren", "Brawl", "Jenny", "Lost"),
        "power": ("Act", "Isolde", "Mesmerize", "Mateo", "Lost"),
        "wound": ("Elysium", "Jenny", "Normal"),
        "condition": ("Elysium", "Jenny", "Prone"),
    }.items():
        page.goto(night.url("tonight"))
        done = night.chronicle.last_change
        for name in taps:
            named = re.compile(rf"^\s*{name}")
            page.locator("main :is(a, button)").filter(has_text=named).first.click()
        eventually(page, lambda done=done: night.chronicle.last_change != done)
        expect(page.locator("#live")).to_be_visible()
        page.wait_for_function("() => !taps.areWaiting()")
        online[job] = len(taps)

    downstairs(page, night.url("tonight"))
    offline = {"attack": tap(page, "Wren", "Brawl", "Mateo", "Won")}
    offline["power"] = tap(page, "Isolde", "Mesmerize", "Wren", "Won")
    offline["wound"] = tap(page, "Selene", "Normal")
    offline["condition"] = tap(page, "Characters", "Selene", "Prone")
    assert {job: taps for job, taps in offline.items() if taps > online[job]} == {}
    tap(page, "Clash of Wills", "Isolde")
    expect(page.get_by_label("The power of Selene")).to_have_value("mesmerize")
    tap(page, "Selene won", "A boon", "Wren", "Mateo", "Major", "A note")
    page.get_by_role("textbox").fill("<b>The Prince</b> left early")
    tap(page, "Save the note")
    expect(page.locator("#last")).to_contain_text("<b>The Prince</b>")
    tap(page, "The door")
    row = page.locator(f"#door-{night.isolde.pk}")
    tap(row, "Check in", "Paid?")
    expect(row).to_contain_text("✓ Here")
    waiting(page, 9)

    page.context.set_offline(False)
    waiting(page, 0)
    assert list(PhoneRecord.objects.exclude(outcome="applied").values_list("kind", "reason")) == []
    assert Challenge.objects.filter(target=night.mateo).get().succeeded
    assert Activation.objects.get(succeeded=True).effects.get().target == night.wren
    assert Clash.objects.get().contestants.count() == 2
    assert (Boon.objects.get().debtor, Attendance.objects.get().character) == (
        night.wren,
        night.isolde,
    )


def test_two_pools_stand_side_by_side_and_one_that_a_record_outdates_is_marked(night, browse):
    page = wounded(night, browse)
    expect(page.locator("[data-since=health]")).to_have_text("Since then: Aggravated")
    expect(page.locator("[data-reckoned=health]")).to_have_text("→ 3")
    tap(page, "Side by side")
    page.get_by_role("searchbox").fill("pia")
    tap(page, "Isolde")
    mateo, isolde = page.locator(".two > section").all()
    expect(mateo).to_contain_text("May have changed")
    expect(isolde).not_to_contain_text("May have changed")
    expect(page.get_by_role("row", name="Defence").get_by_role("cell")).to_have_count(2)
    assert mateo.bounding_box()["y"] == isolde.bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_record_outlasts_a_reload_and_is_taken_back_until_it_may_have_arrived(night, browse):
    page = wounded(night, browse)
    tap(page, "Hunger +1")
    waiting(page, 2)
    page.reload()
    tap(page, "Waiting")
    expect(page.locator("#screen").get_by_text("Waiting to be sent")).to_have_count(2)
    tap(page, "Take back")
    waiting(page, 1)

    # The server takes it, and its answer is lost.
    page.evaluate(
        """() => {
            const real = fetch;
            window.fetch = async (url, options) => {
                const reply = await real(url, options);
                if (options?.body?.includes("wound")) throw new TypeError();
                return reply;
            };
        }"""
    )
    page.context.set_offline(False)
    expect(page.locator("#screen")).to_contain_text("On its way")
    expect(page.get_by_role("button", name="Take back")).to_have_count(0)
    eventually(page, PhoneRecord.objects.exists)
    page.reload()
    expect(page.get_by_text("All that waited on this phone has been sent.")).to_be_visible()
    night.mateo.refresh_from_db()
    assert night.mateo.trackers == {"aggravated": 1}


def test_a_record_that_is_held_says_why(night, browse):
    page = wounded(night, browse)
    status.set_status(night.admin, night.mateo, "dead")
    page.context.set_offline(False)
    tap(page, "See which")
    expect(page.locator("#screen")).to_contain_text("passed to a storyteller")
    expect(page.locator("#screen")).to_contain_text(PhoneRecord.objects.get().reason)


def test_a_record_for_a_chronicle_that_she_has_long_left_is_named(night, browse):
    page = wounded(night, browse)
    left = night.chronicle.members.filter(pk=night.storyteller.pk)
    left.update(left_at=timezone.now() - timedelta(days=8))
    page.context.set_offline(False)
    expect(page.locator("#unsent-notice")).to_contain_text("Mateo: Aggravated. You are no longer")
    waiting(page, 0)


def test_an_expired_sign_in_keeps_her_records_and_nobody_else_sends_or_sees_them(night, browse):
    page = wounded(night, browse)
    become(page, night.admin)
    page.context.set_offline(False)
    expect(page.get_by_text("You are signed out. What you recorded is kept")).to_be_visible()
    ready(page, night.url("tonight"))
    tap(page.locator("#ready"), "Open the copy")
    tap(page, "Waiting: 0")
    expect(page.locator("#screen")).to_contain_text("Nothing yet")

    page.context.clear_cookies()
    page.goto(night.url("tonight"))
    expect(page.get_by_text("They go when whoever recorded them signs in")).to_be_visible()
    until(page, lambda stored: stored == {})
    assert not PhoneRecord.objects.exists()
    become(page, night.storyteller)
    page.goto(night.url("home"))
    eventually(page, PhoneRecord.objects.filter(by=night.storyteller, outcome="applied").exists)


def test_signing_out_asks_first_and_wipes_the_pack_but_no_record(night, browse):
    page = wounded(night, browse)
    page.context.add_init_script(
        """const real = fetch;
        window.fetch = (url, options) =>
            /records/.test(url) && !localStorage.through ? Promise.reject() : real(url, options);
        window.confirm = (question) => (localStorage.asked = question) && localStorage.agrees;"""
    )
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto("/account/")
    page.wait_for_function("() => outbox.waiting().length")
    tap(page, "Sign out")
    page.wait_for_function("() => localStorage.asked")
    assert "have not been sent" in page.evaluate("localStorage.asked")
    assert packs(page.evaluate(STORED))

    page.evaluate("localStorage.agrees = 'yes'")
    tap(page, "Sign out")
    page.wait_for_url("**/sign-in/")
    until(page, lambda stored: stored == {})
    page.evaluate("localStorage.through = 'yes'")
    become(page, night.storyteller)
    page.goto(night.url("home"))
    eventually(page, PhoneRecord.objects.exists)


def test_signing_out_asks_about_what_another_tab_has_recorded(night, browse):
    account = browse(night.storyteller)
    account.goto("/account/")
    other = downstairs(account.context.new_page(), night.url("tonight"))
    tap(other, "Mateo", "Aggravated")
    waiting(other, 1)
    other.close()
    assert account.evaluate("outbox.waiting().length") == 0  # as it last looked
    with account.expect_event("dialog") as asked:
        tap(account, "Sign out")
    assert "have not been sent" in asked.value.message


def test_a_phone_that_signs_out_with_all_sent_is_not_waited_for(night, browse):
    page = ready(browse(night.storyteller), night.url("tonight"))
    eventually(page, night.storyteller.phones.exclude(reported_at=None).exists)
    page.goto("/account/")
    tap(page, "Sign out")
    page.wait_for_url("**/sign-in/")
    assert not night.storyteller.phones.exists()


def test_a_rouse_check_that_is_left_to_the_server_shows_no_result(night, browse):
    page = downstairs(browse(night.storyteller), night.url("tonight"))
    tap(page, "Isolde", "Mesmerize", "Wren", "Won", "Characters", "Isolde")
    expect(page.locator("[data-since=hunger]")).to_have_text("Since then: Mesmerize, 1 Rouse check")
    expect(page.locator("[data-reckoned=hunger]")).to_have_text("→ ?")


def test_the_pack_goes_after_three_days_and_her_records_stay(night, browse):
    page = wounded(night, browse)
    page.clock.set_fixed_time(timezone.now() + timedelta(days=3, minutes=1))
    page.reload()
    expect(page.locator("#pack-state")).to_contain_text("This phone has no pack")
    assert packs(page.evaluate(STORED)) == []
    waiting(page, 1)


def test_the_pack_goes_with_her_duty(night, browse):
    dora = night.join("dora", door=True)
    page = downstairs(browse(dora), night.url("door", night.game.pk))
    expect(page.get_by_role("button", name="Check in")).to_have_count(3)
    expect(page.get_by_role("link", name="Characters")).to_be_hidden()
    change_member(night.admin, dora, duties=[])
    page.context.set_offline(False)
    page.goto(night.url("home"))
    until(page, lambda stored: not packs(stored))


def test_a_busy_night_fetches_the_pack_seldom_and_says_when_it_is_behind(night, browse):
    page = browse(night.storyteller)
    page.clock.set_fixed_time(timezone.now())
    ready(page, night.url("tonight"))
    fetched = []
    page.on("request", lambda x: "/night/pack/" in x.url and fetched.append(x))
    page.clock.set_fixed_time(page.evaluate("Date.now()") / 1000 + 5)
    trackers.wound(night.admin, night.mateo, 1, "normal")
    expect(page.get_by_text("Updating this phone’s copy…")).to_be_visible()
    tap(page, "Elysium", "Mateo", "Hunger +1", "Hunger +1")
    expect(page.locator("[data-tracker=hunger]")).to_have_text("3")
    ready(page, night.url("tonight"))
    assert fetched == []

    page.clock.set_fixed_time(page.evaluate("Date.now()") / 1000 + 20)
    expect(page.get_by_text("Updating this phone’s copy…")).to_be_hidden()
    assert len(fetched) == 1
    assert page.evaluate("records.offset()") is not None


def test_taps_on_a_page_that_was_open_become_records_and_outlast_the_tab(night, browse):
    page = ready(browse(night.storyteller), night.url("tonight"))
    page.goto(night.url("scene-person", night.scene.pk, night.mateo.pk))
    page.context.set_offline(True)
    tap(page, "Aggravated")
    expect(page.locator("#toast")).to_contain_text("Mateo: Aggravated")
    tap(page, "Prone", "Carry on", "Mateo")
    expect(page.locator("[data-since=health]")).to_have_text("Since then: Aggravated")
    later = page.context.new_page()
    page.close()
    end_night(night.admin)
    later.context.set_offline(False)
    later.goto(night.url("more"))
    expect(later.get_by_text("A storyteller must look at some")).to_be_visible()
    assert [x.kind for x in PhoneRecord.objects.held()] == ["wound", "condition"]


@pytest.mark.parametrize("hours", [0, 13])
def test_a_tap_that_waited_and_is_not_taken_is_named_until_she_has_read_it(night, browse, hours):
    page = browse(night.storyteller, service_workers="block")
    trackers.wound(night.admin, night.mateo, 1, "normal")
    page.goto(night.url("scene-person", night.scene.pk, night.mateo.pk))
    page.route("**/mend/", lambda route: route.abort())
    tap(page, "Mend")
    expect(page.locator("#toast")).to_contain_text("Your tap is kept")
    page.goto("about:blank")
    page.unroute("**/mend/")
    trackers.step_tracker(night.admin, night.mateo, "health", 1)  # so there is nothing to mend
    page.clock.set_fixed_time(timezone.now() + timedelta(hours=hours))
    for _visit in range(2):
        page.goto(night.url("more"))
        expect(page.locator("#unsent-notice")).to_contain_text("Mateo: Mend")
    assert ("waited too long" in page.locator("#unsent-notice").inner_text()) == bool(hours)
    tap(page, "Close")
    expect(page.locator("#unsent-notice")).to_be_hidden()


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_an_attack_shows_the_damage_that_it_then_does(live_server, browse, ruleset):
    night = Night(ruleset)
    page = downstairs(browse(night.storyteller), night.url("tonight"))
    tap(page, "Mateo", "Brawl", "Wren")
    if ruleset == "requiem":
        page.get_by_label("Successes, from real dice").fill("3")
    button = page.locator(".results button").first
    shown = button.locator("small").inner_text()
    button.click()
    tap(page, "Wren")
    expect(page.locator("[data-since=health]")).to_contain_text(shown)
    left = page.locator("[data-reckoned=health]").inner_text()
    page.context.set_offline(False)
    waiting(page, 0)
    assert left.strip() == f"→ {night.level(night.wren, 'health')}"
    assert f"Hit, {Challenge.objects.get().damage} " in shown


def test_check_ins_go_to_the_game_of_the_night_that_it_is(night, browse):
    games.schedule_game(night.storyteller, "The hunt", night.game.date + timedelta(2), 200)
    page = downstairs(browse(night.storyteller), night.url("tonight"))
    page.clock.set_fixed_time(timezone.now() + timedelta(days=2))
    page.evaluate("localStorage.removeItem('clock')")
    tap(page, "The door")
    expect(page.get_by_role("heading", level=1)).to_contain_text("The hunt")


def test_over_plain_http_it_says_that_it_cannot(night, browse, live_server, settings):
    settings.ALLOWED_HOSTS = [VENUE, "localhost", "testserver"]
    page = browse()
    page.goto(live_server.url.replace("localhost", VENUE))
    become(page, night.storyteller)
    page.goto(live_server.url.replace("localhost", VENUE) + night.url("tonight"))
    expect(page.locator("#ready span:visible")).to_contain_text("which is not https")


def test_a_player_changes_her_trackers_and_writes_an_action_on_the_train(night, browse):
    open_period(night)
    page = with_a_copy(browse(night.player), night.url("home"))
    assert "data-pack" not in page.evaluate(COPY)
    page.context.set_offline(True)
    page.reload()
    tap(page, "Hunger +1")
    expect(page.locator("[data-since=hunger]")).to_have_text("Since then: +1")
    page.get_by_text("Write a downtime action").click()
    expect(page.locator("[data-action]")).to_contain_text("left")
    page.get_by_label("What do you do?").fill("I follow the Sheriff")
    page.reload()
    page.get_by_text("Write a downtime action").click()
    tap(page, "Submit", "Take back")
    expect(page.get_by_label("What do you do?")).to_have_value("I follow the Sheriff")
    tap(page, "Submit")
    waiting(page, 2)

    page.context.set_offline(False)
    waiting(page, 0)
    assert DowntimeAction.objects.get(status="pending").text == "I follow the Sheriff"
    assert night.level(night.isolde, "hunger") == 2

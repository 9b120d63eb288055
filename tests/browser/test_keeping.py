"""Typing comes back whole or not at all, and never once it has been sent."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from characters.services import games
from disciplines.models import DowntimeAction
from disciplines.services.drafts import start_draft
from story.models import Notice
from story.services.groups import remove_group
from tests.browser.test_game_night import opened
from tests.browser.test_sending import tap
from tests.disciplines.downtime import open_period
from tests.story.conftest import Court

pytestmark = pytest.mark.slow
expect.set_options(timeout=15_000)


@pytest.fixture
def court(live_server):
    return Court()


def half_written_rumour(court, browse):
    cabal = court.group("The Cabal", court.isolde, secret=True)
    page = opened(browse, court.storyteller, court.url("write-notice") + "?rumour")
    page.get_by_label("What the players read").fill("We meet at midnight.")
    page.get_by_label("What is true").fill("It is a trap.")
    page.locator("[name=rule][value=groups]").check()
    page.get_by_role("checkbox", name="The Cabal").check()
    return page, cabal


def test_a_rumour_comes_back_with_its_audience(court, browse):
    page, _cabal = half_written_rumour(court, browse)
    page.reload()
    expect(page.get_by_label("What is true")).to_have_value("It is a trap.")
    expect(page.locator("#reached")).to_contain_text("1 recipient. Isolde")
    tap(page, "Send now")
    expect(page.locator(".notice.success")).to_be_visible()
    assert [x.character for x in Notice.objects.get().deliveries.all()] == [court.isolde]
    page.goto(court.url("write-notice") + "?rumour")
    expect(page.get_by_label("What the players read")).to_be_empty()


def test_a_rumour_whose_group_is_gone_comes_back_only_to_be_read(court, browse):
    page, cabal = half_written_rumour(court, browse)
    remove_group(court.admin, cabal)
    page.reload()
    expect(page.get_by_label("What you wrote, unsent")).to_have_value(
        "We meet at midnight.\n\nIt is a trap."
    )
    expect(page.get_by_label("What the players read")).to_be_empty()
    with page.expect_navigation():
        tap(page, "Discard it")
    expect(page.get_by_label("What you wrote, unsent")).to_have_count(0)


@pytest.mark.parametrize("scripts", [True, False])
def test_back_after_submit_offers_no_second_action(court, browse, scripts):
    open_period(court)
    url = court.url("write-action", court.isolde.pk)
    page = opened(browse, court.player, url, phone=True, java_script_enabled=scripts)
    page.get_by_label("What do you do?").fill("I follow the Sheriff.")
    tap(page, "Submit")
    expect(page.get_by_text("Submitted.")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("“I follow the Sheriff.” is submitted.")).to_be_visible()
    expect(page.get_by_label("What do you do?")).to_be_empty()
    expect(page.get_by_text("Not submitted")).to_be_hidden()
    assert DowntimeAction.objects.get().status == "pending"


def test_a_games_report_outlasts_leaving_the_page(court, browse):
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate() - timedelta(2))
    page = opened(browse, court.player, court.url("game", game.pk), phone=True)
    page.locator("textarea").fill("A good night.")
    page.get_by_role("link", name="Home").click()
    page.goto(court.url("game", game.pk))
    expect(page.locator("textarea")).to_have_value("A good night.")
    expect(page.get_by_text("It is not sent yet.")).to_be_visible()


def test_a_specialty_that_is_not_yet_added_outlasts_leaving_the_page(requiem, browse):
    url = requiem.url("draft-dots", start_draft(requiem.player, "Cosima", "mekhet").pk)
    page = opened(browse, requiem.player, f"{url}?step=skills", phone=True)
    page.get_by_label("A new specialty").fill("Locks")
    page.get_by_label("Its Skill").select_option("Larceny")
    expect(page.locator("#saved")).to_have_text("What you typed is kept.")
    page.get_by_role("link", name="Home").click()
    page.goto(f"{url}?step=skills")
    expect(page.get_by_label("A new specialty")).to_have_value("Locks")
    expect(page.get_by_label("Its Skill")).to_have_value("Larceny")


def test_signing_out_leaves_no_typing_behind(court, browse):
    page, _cabal = half_written_rumour(court, browse)
    assert "trap" in page.evaluate("JSON.stringify(localStorage)")
    page.goto("/account/")
    tap(page, "Sign out")
    page.wait_for_url("**/sign-in/")
    assert page.evaluate("localStorage.length") == 0

"""A period, from the players' actions to the release of answers and rumours."""

import pytest
from playwright.sync_api import expect

from characters.services.sheets import edit_character
from disciplines.models import DowntimeAction
from disciplines.services.actions import answer_action
from tests.browser.test_court import fits, tap
from tests.disciplines.downtime import open_period, scheme
from tests.story.conftest import Court

pytestmark = pytest.mark.slow


def button(page, name):
    tap(page.get_by_role("button", name=name))


def test_a_period_from_actions_to_release(browse):
    court = Court()
    open_period(court)
    edit_character(
        court.storyteller,
        court.isolde,
        {"background:resources": 2, "skill:streetwise": 3},
        reason="Had",
    )
    pia = browse(court.player, phone=True)
    otto = browse(court.other, phone=True)
    pia.goto(court.url("write-action", court.isolde.pk))
    pia.get_by_label("Kind").select_option("Investigate")
    pia.get_by_label("What do you do?").fill("I look for Holt.")
    for part in ("Name a target", "Ask for help", "Spend Backgrounds"):
        tap(pia.get_by_text(part))
    pia.get_by_label("Target", exact=True).select_option(label="Aurelian")
    pia.get_by_role("checkbox", name="Mateo").check()
    pia.get_by_label("Resources").get_by_label("2 dots").check()
    button(pia, "Submit")
    expect(pia.get_by_text("Submitted.")).to_be_visible()
    otto.goto(court.url("home"))
    button(otto, "Help")
    expect(otto.get_by_text("Agreed.")).to_be_visible()
    scheme(court.mateo, "I watch the river.")

    sam = browse(court.storyteller)
    sam.goto(court.url("downtime") + "?tab=actions")
    tap(sam.get_by_role("link", name="Answer them one by one"))
    expect(sam.locator("dl")).to_contain_text("Mateo Agreed")
    sam.get_by_label("A question, or a note").fill("Whom do you send?")
    button(sam, "Ask the player")
    expect(sam.get_by_label("A question, or a note")).to_be_empty()
    pia.goto(court.url("home"))
    tap(pia.get_by_role("button", name="A storyteller has written"))
    pia.get_by_label("Message").fill("My driver.")
    button(pia, "Send")
    expect(pia.get_by_text("Sent.", exact=True)).to_be_visible()
    sam.reload()
    expect(sam.get_by_text("My driver.")).to_be_visible()
    sam.get_by_label("Answer", exact=True).fill("Holt is at the docks.")
    button(sam, "Save and next")
    expect(sam.get_by_role("heading", level=1)).to_contain_text("Mateo")
    sam.keyboard.type("It is wet.")
    sam.keyboard.press("Control+Enter")

    tap(sam.get_by_role("link", name="Start a rumour"))
    sam.get_by_label("What the players read").fill("The docks are haunted.")
    sam.get_by_label("What is true").fill("It is Holt.")
    sam.get_by_label("By trait").check()
    sam.get_by_label("Who has", exact=True).fill("Streetwise 3")
    expect(sam.locator("#reached")).to_have_text("Now it would reach 1 recipient. Isolde")
    button(sam, "Save to send later")
    expect(sam.get_by_text("Saved, to be sent")).to_be_visible()
    pia.goto(court.url("home"))
    expect(pia.locator("main")).not_to_contain_text("docks")
    sam.goto(court.url("release-answers"))
    button(sam, "Send 2 saved answers and 1 notice")
    expect(sam.get_by_text("Answers sent: 2.")).to_be_visible()

    pia.reload(), otto.reload()
    expect(pia.get_by_text("Holt is at the docks.")).to_be_visible()
    expect(pia.get_by_text("The docks are haunted.")).to_be_visible()
    expect(otto.locator("main")).not_to_contain_text("docks")
    pia.goto(court.url("knows", court.isolde.pk))
    expect(pia.locator(".timeline > li")).to_have_count(2)
    assert ("It is Holt" in pia.content(), fits(pia)) == (False, True)


def test_a_long_answer_survives_a_closed_tab_and_anothers_edit(browse):
    court = Court()
    open_period(court)
    action = scheme(court.isolde)
    long = "The cellar goes on and on. " * 200 + "The end."
    sam = browse(court.storyteller)
    url = court.url("answer-action", action.pk)
    sam.goto(url)
    box = sam.get_by_label("Answer", exact=True)
    box.fill(long)
    sam.close()
    sam = sam.context.new_page()
    sam.goto(url)
    box = sam.get_by_label("Answer", exact=True)
    expect(box).to_have_value(long)

    answer_action(court.admin, action, "Nothing there.", hold=True)
    button(sam, "Save and next")
    expect(sam.get_by_text("Saved by ada. Yours replaces it.")).to_be_visible()
    expect(box).to_have_value(long)
    answer_action(court.admin, action, "Nothing at all.")
    sam.goto(url)
    expect(sam.get_by_label("What you wrote, unsent")).to_have_value(long)
    assert DowntimeAction.objects.get().answer == "Nothing at all."


def test_an_answer_saved_with_no_signal_is_sent_by_the_next_tab(browse):
    court = Court()
    open_period(court)
    sam = browse(court.storyteller)
    sam.goto(court.url("answer-action", scheme(court.isolde).pk))
    sam.get_by_label("Answer", exact=True).fill("The cellar goes on.")
    sam.context.set_offline(True)
    button(sam, "Save and next")
    expect(sam.locator("#toast")).to_contain_text("Your tap is kept")
    sam.close()
    sam.context.set_offline(False)
    sam = sam.context.new_page()
    sam.goto(court.url("more"))
    expect(sam.locator("#toast")).to_contain_text("Isolde")
    assert DowntimeAction.objects.get().answer == "The cellar goes on."

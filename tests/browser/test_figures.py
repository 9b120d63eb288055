"""Correcting a figure on a phone."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("scripts", [True, False])
def test_a_figure_is_corrected_and_put_back(browse, cast, scripts):
    page = browse(cast.storyteller, phone=True, java_script_enabled=scripts)
    page.goto(cast.url("listing", "powers", "toughness"))
    page.get_by_role("link", name="Health +1.").click()
    page.get_by_label("By how much", exact=True).fill("2")
    page.get_by_text("Only in some circumstances").click()
    page.locator("details[open]").get_by_text("How she is").click()
    page.locator("details[open] details[open]").get_by_text("In frenzy").click()
    if not scripts:
        page.get_by_role("button", name="Show it as a sentence").click()
    expect(page.locator("#clause [role=status]")).to_have_text("Health +2, in frenzy.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Health +2, in frenzy.")).to_be_visible()
    page.get_by_role("button", name="Undo the club’s changes").click()
    expect(page.get_by_role("link", name="Health +1.")).to_be_visible()


def test_a_powers_pools_and_duration_show_as_a_sentence_while_they_are_chosen(browse, cast):
    page = browse(cast.storyteller, phone=True)
    page.goto(cast.url("listing", "powers", "compel"))
    page.get_by_label("The user’s pool").select_option("Wits")
    page.get_by_label("It lasts").select_option("The scene")
    sentence = "Wits + Intimidation against Intelligence + Resolve. Duration: one scene."
    expect(page.locator("#entry [role=status]")).to_have_text(sentence)

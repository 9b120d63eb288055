import pytest
from playwright.sync_api import expect

from disciplines.services.drafts import start_draft
from tests.browser.conftest import rate

pytestmark = pytest.mark.slow


def test_one_step_of_a_draft_in_two_tabs_keeps_both(cast, browse):
    draft = start_draft(cast.player, "Cosima", "ventrue")
    one = browse(cast.player, phone=True)
    other = one.context.new_page()
    for page in (one, other):
        page.goto(cast.url("draft-dots", draft.pk) + "?step=skills")
    for page, skill, dots in ((one, "Brawl", "2"), (other, "Occult", "3"), (one, "Melee", "1")):
        with page.expect_response(lambda reply: reply.request.method == "POST"):
            rate(page, skill, dots)
    other.get_by_role("button", name="Next").click()
    expect(other.get_by_role("heading", name="Disciplines")).to_be_visible()
    draft.refresh_from_db()
    assert draft.sheet.of_kind("skill") == {"brawl": 2, "occult": 3, "melee": 1}

from playwright.sync_api import expect

from chronicles.services.members import change_member

STORED = "JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"


def test_a_report_outlasts_a_dropped_connection_and_is_never_stored_in_the_browser(browse, cast):
    for name in ("hana", "hugo"):
        change_member(cast.admin, cast.join(name), duties=["safety"])
    page = browse(cast.player, phone=True)
    page.goto(cast.url("new-concern"))
    page.get_by_label("hugo").check()
    page.get_by_label("What happened").fill("zz-report")
    page.context.set_offline(True)
    page.get_by_role("button", name="Send the report").click()
    expect(page.locator("#toast")).to_contain_text("will be sent")
    assert "zz-report" not in page.evaluate(STORED)
    page.context.set_offline(False)
    expect(page.get_by_text("Not for hugo")).to_be_visible()
    assert "zz-report" not in page.evaluate(STORED)

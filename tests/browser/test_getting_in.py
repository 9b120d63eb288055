"""A newcomer's first five minutes, in real browsers."""

from playwright.sync_api import expect

from characters.services import claims
from tests.discord_oauth import discord_for
from tests.exchange.bring import bring


def test_she_joins_with_discord_claims_her_sheet_and_signs_in_a_laptop(
    cast, browse, settings, live_server
):
    bring(cast.admin, "Name,Player,Auspex\nAnna,Jo Reed,1\nBoris,Kim Lee,2")
    phone = browse(phone=True)
    with discord_for(settings, live_server.url):
        phone.goto(f"/join/{claims.invite(cast.storyteller).code}/")
        phone.get_by_role("link", name="Join with Discord").click()
        phone.get_by_role("button", name="Sign up and join").click()
    phone.get_by_label("Your character").select_option(label="Anna")
    phone.get_by_role("button", name="This character is mine").click()
    expect(phone.get_by_role("button", name="Withdraw")).to_be_visible()

    staff = browse(cast.storyteller)
    staff.goto(cast.url("claims"))
    staff.get_by_role("button", name="Confirm those ticked").click()
    expect(staff.get_by_text("1 claim is confirmed")).to_be_visible()

    phone.goto("/account/device/")
    phone.get_by_role("button", name="Show a QR code").click()
    laptop = browse()
    laptop.goto(phone.get_by_label("Or send this link").input_value())
    laptop.get_by_role("button", name="Sign in as nightowl").click()
    phone.get_by_label("The number").fill(laptop.locator("#number").inner_text())
    phone.get_by_role("button", name="Sign it in").click()
    expect(laptop.get_by_role("heading", name="Anna")).to_be_visible(timeout=15_000)

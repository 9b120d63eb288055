"""The main job, from an empty installation, as three different people."""

import re

from playwright.sync_api import expect

from chronicles.services.accounts import first_account_path
from tests.browser.conftest import rate


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()


def sign_up(page, link, username, button="Sign up and join"):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill("a long night in Vienna")
    tap(page, button)


def make_character(page, name, clan, discipline, power):
    follow(page, "Characters", "New character")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Clan", exact=True).select_option(label=clan)
    rate(page, discipline, 1)
    page.get_by_text(f"Powers of {discipline}").click()
    page.get_by_label(power).check()
    page.get_by_label("Storyteller notes").fill("Works for the Sabbat")
    tap(page, "Create the character")
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)


def test_a_dot_is_learned_a_clash_is_ruled_and_the_xp_is_audited(browse):
    admin = browse()
    storyteller = browse()
    player = browse(phone=True)

    sign_up(admin, first_account_path(), "ada", "Create the account")
    admin.get_by_label("Name").fill("Vienna by Night")
    admin.get_by_label("Time zone").select_option("Europe/Vienna")
    tap(admin, "Create the chronicle")
    follow(admin, "Invite your players")
    admin.get_by_label("Storyteller").check()
    tap(admin, "Make an invite")
    sign_up(storyteller, admin.get_by_label("Or send this link").input_value(), "sam")

    make_character(storyteller, "The Listener", "Nosferatu", "Obfuscate", "Conceal")
    make_character(storyteller, "Wren", "Malkavian", "Auspex", "Sense the Unseen")
    storyteller.get_by_text("History, rewrite, retirement and death").click()
    follow(storyteller, "Invite a player to this sheet")
    tap(storyteller, "Make an invite")
    sign_up(player, storyteller.get_by_label("Or send this link").input_value(), "pia")
    expect(player.get_by_role("heading", level=1)).to_contain_text("Wren")
    expect(player.locator("body")).not_to_contain_text("Sabbat")

    follow(storyteller, "Home", "Open a downtime period")
    storyteller.get_by_label("Name").fill("Winter")
    tap(storyteller, "Open it")
    follow(storyteller, "Home", "Award XP")
    storyteller.get_by_label("XP", exact=True).fill("12")
    storyteller.get_by_label("Reason").fill("A fine first night")
    storyteller.get_by_label("Wren").check()
    tap(storyteller, "Award")
    expect(storyteller.get_by_text("Awarded to 1 character.")).to_be_visible()

    follow(player, "Learn", "Celerity")
    expect(player.locator("[data-code=drink-needed]")).to_be_visible()
    follow(player, "Auspex")
    expect(player.locator(".facts")).to_contain_text("2 × 5 = 10 XP")
    player.get_by_label("Premonition").check()
    assert player.evaluate("document.documentElement.scrollWidth") <= 360
    tap(player, "Request it: I feed on Phlegmatic (calm) blood")
    expect(player.locator("[data-xp=available]")).to_have_text("2")

    follow(storyteller, "Home", "Requests to decide")
    tap(storyteller, "Approve")
    expect(storyteller.get_by_text("Approved: Auspex 2 (Premonition).")).to_be_visible()
    follow(player, "XP log")
    expect(player.get_by_role("row", name="Auspex 2")).to_contain_text("−10")

    follow(storyteller, "Home")
    tap(storyteller, "Act", "link")
    tap(storyteller, "Clash of Wills", "link")
    tap(storyteller, "Wren", "checkbox")
    expect(storyteller.get_by_role("region", name="Wren")).to_be_visible()
    tap(storyteller, "The Listener", "checkbox")
    expect(storyteller.locator(".odds")).to_be_visible()
    storyteller.get_by_label("Sense the Unseen").check()
    expect(storyteller.get_by_role("region", name="Wren")).to_contain_text(
        "Blood Potency 1 + Auspex 2 = 3 dice"
    )
    tap(storyteller, "Roll")
    expect(storyteller.locator(".verdict")).to_contain_text(re.compile("(Wren|The Listener) wins"))
    rolled = storyteller.locator("#live").inner_text()
    storyteller.reload()
    assert storyteller.locator("#live").inner_text() == rolled

    follow(admin, "Home", "Audit the XP")
    expect(admin.get_by_text("All is well")).to_be_visible()
    expect(admin.get_by_role("row", name="Wren").locator(".number")).to_have_text(
        ["12", "10", "0", "2"]
    )

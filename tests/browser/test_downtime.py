import pytest
from playwright.sync_api import expect

from disciplines.models import DowntimeAction
from disciplines.services.actions import answer_action
from disciplines.services.drafts import start_draft
from tests.browser.conftest import rate
from tests.cast import xp_of
from tests.disciplines.downtime import buy, open_period, scheme

pytestmark = pytest.mark.slow


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_three_people_see_a_first_dot_of_oblivion_through(cast, browse):
    open_period(cast)
    isolde = cast.vampire("Isolde", "ventrue", cast.player, xp=10)
    cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])
    learner = browse(cast.player, phone=True)
    teacher = browse(cast.other, phone=True)
    storyteller = browse(cast.storyteller)

    learner.goto(cast.url("plan", isolde.pk))
    learner.get_by_label("Which power or trait do you want?").select_option("oblivions-sight")
    expect(learner.locator("[data-code=drink-needed]")).to_be_visible()
    tap(learner, "Log a drink", "link")
    learner.get_by_label("Donor", exact=True).select_option(label="Mateo")
    tap(learner, "Log the drink")
    expect(learner.get_by_text("This is drink 1 from Mateo")).to_be_visible()

    teacher.goto(cast.url("home"))
    tap(teacher, "Confirm")
    expect(teacher.get_by_text("Confirmed.")).to_be_visible()

    tap(learner, "Learn", "link")
    tap(learner, "Oblivion", "link")
    learner.get_by_label("Oblivion's Sight").check()
    tap(learner, "Request it: I feed on Blood without Resonance")
    expect(learner.locator("[data-code=teacher-needed]")).to_be_visible()
    expect(learner.get_by_label("Oblivion's Sight")).to_be_checked()
    learner.get_by_label("Teacher").select_option(label="Mateo")
    tap(learner, "Request it")
    expect(learner.get_by_text("Mateo has not agreed to teach")).to_be_visible()

    teacher.reload()
    tap(teacher, "Teach")
    expect(teacher.get_by_text("The lesson is agreed.")).to_be_visible()

    storyteller.goto(cast.url("downtime"))
    expect(storyteller.locator(".ticks li")).to_have_count(5)
    expect(storyteller.locator(".ticks .missing")).to_have_count(0)
    tap(storyteller, "Tick all")
    tap(storyteller, "Approve those ticked")
    expect(storyteller.get_by_text("Approved: 1.")).to_be_visible()

    learner.goto(cast.url("sheet", isolde.pk))
    expect(learner.get_by_text("Oblivion's Sight")).to_be_visible()
    assert xp_of(isolde) == (10, 7, 0, 3)


def test_a_draft_action_saves_itself(cast, browse):
    open_period(cast)
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    page = browse(cast.player, phone=True)
    page.goto(cast.url("write-action", isolde.pk))
    page.get_by_label("What do you do?").fill("I follow the Sheriff.")
    expect(page.locator("#saved")).to_have_text("Your draft is saved.")
    expect(page.get_by_text("Not submitted")).to_be_visible()
    page.get_by_label("What do you do?").fill("I follow the Prince.")
    tap(page, "Back", "link")  # sooner than the pause that would save it
    expect(page.locator("p.prose")).to_have_text("I follow the Prince.")
    page.goto(cast.url("write-action", isolde.pk))
    tap(page, "Submit")
    expect(page.get_by_text("2 actions left")).to_be_visible()
    assert list(DowntimeAction.objects.values_list("text", "status")) == [
        ("I follow the Prince.", "pending")
    ]


def test_a_player_makes_a_character_and_a_storyteller_approves(cast, browse):
    page = browse(cast.player, phone=True)
    storyteller = browse(cast.storyteller)
    page.goto(cast.url("home"))
    tap(page, "Make a character", "link")
    page.get_by_label("Name", exact=True).fill("Cosima")
    page.get_by_role("radio", name="Malkavian").check()
    tap(page, "Next")
    tap(page, "Disciplines")
    rate(page, "Auspex", 2)
    expect(page.locator("[data-part=discipline]")).to_contain_text("2 dots left")
    tap(page, "Finish")
    tap(page, "Other traits", "link")
    tap(page, "Wits")
    expect(page.locator("[data-xp=available]")).to_have_text("10")
    tap(page, "Send for approval")
    expect(page.get_by_text("Waiting for approval")).to_be_visible()

    storyteller.goto(cast.url("home"))
    tap(storyteller, "Sheets to approve", "link")
    tap(storyteller, "Cosima", "link")
    tap(storyteller, "Approve")
    storyteller.get_by_label("Your reason to overrule").fill("She will finish at the door")
    tap(storyteller, "Overrule")
    expect(storyteller.get_by_text("Approved for play.")).to_be_visible()
    assert xp_of(cast.player.characters.get()) == (20, 10, 0, 10)


def writing(cast, browse):
    open_period(cast)
    url = cast.url("write-action", cast.vampire("Isolde", "ventrue", cast.player).pk)
    page = browse(cast.player, phone=True)
    page.goto(url)
    return page, url, page.get_by_label("What do you do?"), page.locator("#saved")


def test_with_no_connection_a_draft_says_so_and_is_saved_when_it_returns(cast, browse):
    page, url, text, status = writing(cast, browse)
    text.fill("I follow")
    expect(status).to_have_text("Your draft is saved.")
    page.route(f"**{url}", lambda route: route.abort())
    text.fill("I follow the Sheriff.")
    expect(status).to_contain_text("Not saved yet")
    page.unroute(f"**{url}")
    expect(status).to_have_text("Your draft is saved.")
    assert DowntimeAction.objects.get().text == "I follow the Sheriff."


def test_a_save_whose_answer_was_lost_does_not_block_the_next(cast, browse):
    page, url, text, status = writing(cast, browse)
    page.route(f"**{url}", lambda route: (route.fetch(), route.abort()), times=1)
    text.fill("I follow the Sheriff.")
    expect(status).to_contain_text("Not saved yet")
    text.fill("I bribe the Sheriff.")
    expect(status).to_have_text("Your draft is saved.")
    assert DowntimeAction.objects.get().text == "I bribe the Sheriff."


def test_words_left_unsaved_come_back_until_they_are_submitted(cast, browse):
    page, url, text, status = writing(cast, browse)
    page.context.set_offline(True)
    text.fill("I follow the Sheriff.")
    expect(status).to_contain_text("Not saved yet")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(url)
    expect(text).to_have_value("I follow the Sheriff.")
    expect(status).to_have_text("Your draft is saved.")
    text.fill("I follow the Prince.")
    tap(page, "Submit")
    tap(page, "Write an action", "link")
    expect(text).to_have_value("")
    assert [x.text for x in DowntimeAction.objects.all()] == ["I follow the Prince."]


def test_words_that_come_back_do_not_overwrite_what_another_device_saved(cast, browse):
    page, url, text, status = writing(cast, browse)
    text.fill("I wait.")
    expect(status).to_have_text("Your draft is saved.")
    page.context.set_offline(True)
    text.fill("I follow the Sheriff.")
    expect(status).to_contain_text("Not saved yet")
    page.goto("about:blank")
    DowntimeAction.objects.update(text="I bribe the Prince.")
    page.context.set_offline(False)
    page.goto(url)
    expect(text).to_have_value("I follow the Sheriff.")
    expect(status).to_contain_text("Reload to see the saved draft")
    assert DowntimeAction.objects.get().text == "I bribe the Prince."


def test_dots_left_unsaved_come_back(cast, browse):
    url = (
        cast.url("draft-dots", start_draft(cast.player, "Cosima", "malkavian").pk) + "?step=powers"
    )
    page = browse(cast.player, phone=True)
    page.goto(url)
    page.context.set_offline(True)
    rate(page, "Auspex", 2)
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(url)
    expect(page.locator("[data-part=discipline]")).to_contain_text("2 dots left")
    expect(page.locator("#saved")).to_have_text("What you typed is kept.")


def test_enter_in_a_search_box_decides_nothing(cast, browse, monkeypatch):
    monkeypatch.setattr("web.common.picker.SHOWN", 0)
    open_period(cast)
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    for name in ("Mateo", "Dario"):
        cast.vampire(name, "lasombra", cast.other)
    page = browse(cast.player, phone=True)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto(cast.url("drink", isolde.pk))
    page.get_by_role("searchbox").fill("Mat")
    expect(page.locator("[name=donor] option")).to_have_text(["Mateo"])
    page.get_by_role("searchbox").press("Enter")
    page.get_by_role("searchbox").fill("Dar")
    expect(page.locator("[name=donor] option")).to_have_text(["Dario"])
    assert posts == []


def test_enter_in_the_reason_overrules_the_purchase_that_was_refused(cast, browse):
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    page = browse(cast.storyteller, phone=True)
    page.goto(cast.url("spend", isolde.pk))
    tap(page, "Wits")
    page.get_by_label("Your reason to overrule").fill("On credit")
    page.get_by_label("Your reason to overrule").press("Enter")
    expect(page.get_by_text("Requested: Wits 2")).to_be_visible()


def test_the_queues_tabs_keep_to_one_line_on_a_phone(cast, browse):
    open_period(cast)
    isolde = cast.vampire("Isolde", "ventrue", cast.player, xp=9)
    buy(isolde, "skill:brawl"), scheme(isolde)
    answer_action(cast.storyteller, scheme(isolde), "Yes", hold=True)
    page = browse(cast.storyteller, phone=True)
    page.goto(cast.url("downtime"))
    boxes = [tab.bounding_box() for tab in page.locator(".tabs a").all()]
    assert (len(boxes), len({box["y"] for box in boxes})) == (5, 1)
    assert all(44 <= box["width"] <= 360 - box["x"] and box["height"] >= 44 for box in boxes)

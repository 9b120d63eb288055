from playwright.sync_api import expect

from disciplines.models import DowntimeAction
from tests.cast import xp_of
from tests.disciplines.downtime import open_period


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_three_people_see_a_first_dot_of_oblivion_through(cast, browse):
    open_period(cast)
    isolde = cast.vampire("Isolde", "ventrue", cast.player, xp=10)
    cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])
    learner, teacher = browse(cast.player, phone=True), browse(cast.other, phone=True)
    storyteller = browse(cast.storyteller)

    learner.goto(cast.url("plan", isolde.pk))
    learner.get_by_label("Which power do you want?").select_option("oblivions-sight")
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
    tap(learner, "Log it: I feed on Blood without Resonance")
    expect(learner.locator("[data-code=teacher-needed]")).to_be_visible()
    expect(learner.get_by_label("Oblivion's Sight")).to_be_checked()
    learner.get_by_label("Teacher").select_option(label="Mateo")
    tap(learner, "Log it")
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
    page, patience = browse(cast.player, phone=True), iter(range(1, 150))
    page.goto(cast.url("write-action", isolde.pk))
    page.get_by_label("What do you do?").fill("I follow the Sheriff.")
    expect(page.locator("#saved")).to_contain_text("Not submitted Your draft is saved.")
    page.get_by_label("What do you do?").fill("I follow the Prince.")
    tap(page, "Back", "link")  # sooner than the pause that would save it
    while DowntimeAction.objects.get().text != "I follow the Prince." and next(patience):
        page.wait_for_timeout(100)
    page.goto(cast.url("write-action", isolde.pk))
    tap(page, "Submit")
    expect(page.get_by_text("2 actions left")).to_be_visible()
    assert list(DowntimeAction.objects.values_list("text", "status")) == [
        ("I follow the Prince.", "pending")
    ]


def test_a_player_makes_a_character_and_a_storyteller_approves(cast, browse):
    page, storyteller = browse(cast.player, phone=True), browse(cast.storyteller)
    page.goto(cast.url("home"))
    tap(page, "Make a character", "link")
    page.get_by_label("Name").fill("Cosima")
    page.get_by_label("Clan").select_option("malkavian")
    tap(page, "Next")
    page.get_by_label("Auspex", exact=True).select_option("2")
    expect(page.locator("#count-discipline")).to_contain_text("2 dots, 2 of them in-clan")
    page.get_by_label("Clan", exact=True).select_option("brujah")
    expect(page.locator("#count-discipline")).to_contain_text("2 dots, 0 of them in-clan")
    tap(page, "Next: starting XP")
    tap(page, "Other traits", "link")
    tap(page, "Wits")
    expect(page.locator("[data-xp=available]")).to_have_text("10")
    tap(page, "Send for approval")
    expect(page.get_by_text("Waiting for approval")).to_be_visible()

    storyteller.goto(cast.url("home"))
    tap(storyteller, "New characters to approve", "link")
    tap(storyteller, "Cosima", "link")
    tap(storyteller, "Approve")
    storyteller.get_by_label("Your reason to overrule").fill("She will finish at the door")
    tap(storyteller, "Overrule")
    expect(storyteller.get_by_text("Approved for play.")).to_be_visible()
    assert xp_of(cast.player.characters.get()) == (20, 10, 0, 10)

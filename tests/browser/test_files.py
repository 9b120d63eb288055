from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from characters.services.games import schedule_game
from conflicts.services.scenes import start_scene
from tests.cast import Cast, xp_of
from tests.exchange.bring import sample


def sound(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert [x["id"] for x in Axe().run(page).response["violations"]] == []


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def preview(page, cast, text):
    page.goto(cast.url("files"))
    file = {"name": "club.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    press(page, "Preview")


def test_a_club_moves_in_without_javascript(browse):
    cast = Cast("requiem")
    page = browse(cast.admin, java_script_enabled=False)
    preview(page, cast, sample("roster.csv"))
    page.get_by_label("Coterie").select_option(label="Storyteller notes")
    press(page, "Update the preview")
    press(page, "Import")

    preview(page, cast, "Date,Character,XP\n03/04/2025,Mirela Voss,2")
    page.get_by_label("Day first").check()
    press(page, "Update the preview")
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    page.get_by_label("They add to the totals").check()
    press(page, "Update the preview")
    press(page, "Import")
    page.get_by_role("link", name="finish the import").click()
    press(page, "Finish the import")

    mirela, soren = cast.chronicle.characters.filter(provisional=False)
    assert (xp_of(mirela), soren.storyteller_notes) == ((14, 12, 0, 2), "The Choir")


def test_a_previews_questions_on_a_phone(browse):
    cast = Cast()
    ada = cast.vampire("Ada", "brujah", cast.player)
    page = browse(cast.storyteller, phone=True)
    preview(page, cast, "Date,Character,Reason,XP Awarded,XP\n2026-09-01,Ada,Game,5,35")
    page.get_by_label("It is a total").check()
    page.get_by_label("The entries are right").check()
    sound(page)
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    press(page, "Update the preview")
    press(page, "Import")
    assert xp_of(ada)[0] == 5


def test_the_preview_and_a_scanned_badge_on_a_phone(browse):
    cast = Cast()
    ann = cast.vampire("Ann", "brujah", cast.player)
    schedule_game(cast.admin, "Court", timezone.localdate(), 300)
    scene = start_scene(cast.admin, "Garden")
    page = browse(cast.storyteller, phone=True)
    preview(page, cast, sample("roster.csv"))
    sound(page)
    page.goto(cast.url("badge", ann.pk))
    press(page, "Check in")
    page.get_by_role("link", name="Add to a scene").click()
    press(page, "Add")
    expect(page.get_by_text("Here", exact=True)).to_have_count(2)
    sound(page)
    assert (xp_of(ann)[0], scene.presences.get().character) == (3, ann)


def test_on_an_iphones_home_screen_a_file_never_takes_the_pages_place(browse):
    cast = Cast()
    ann = cast.vampire("Ann", "brujah", cast.player)
    page = browse(cast.storyteller, phone=True)
    page.add_init_script("navigator.standalone = true")
    for url, role, name, ending in (
        (cast.url("sheet", ann.pk), "button", "Print the sheet", ".pdf"),
        (cast.url("files"), "link", "Roster as CSV", ".csv"),
        (cast.url("paper"), "button", "Print Badges", ".pdf"),
    ):
        page.goto(url)
        with page.expect_download() as saving:
            page.get_by_role(role, name=name).click()
        assert saving.value.url.startswith("blob:")
        assert saving.value.suggested_filename.endswith(ending)
        assert page.url.endswith(url)
    expect(page.locator("[data-working]")).to_be_hidden()
    press(page, "Print Invite slips")
    expect(page.get_by_text("Tick who should get a slip")).to_be_visible()

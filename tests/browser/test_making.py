"""A player makes a whole character on a phone, and a storyteller finds nothing to look at."""

import pytest
from playwright.sync_api import expect

from disciplines.services.drafts import fill_draft, start_draft
from tests.browser.conftest import rate
from tests.cast import picture

pytestmark = pytest.mark.slow

TALLEST = 2300  # pixels


class Maker:
    def __init__(self, cast, browse, clan):
        self.cast = cast
        self.browse = browse
        self.page = page = browse(cast.player, phone=True)
        page.goto(cast.url("new-draft"))
        page.get_by_label("Name", exact=True).fill("Cosima")
        page.locator(f"[name=clan][value={clan.lower()}]").check()
        self.press("Next")

    def press(self, name, within=None):
        with self.page.expect_navigation():
            (within or self.page).get_by_role("button", name=name).first.click()

    def choose(self, **fields):
        for label, value in fields.items():
            rate(self.page, label.replace("_", " "), value)

    def pick_cards(self, **chosen):
        for kind, slug in chosen.items():
            card = self.page.locator(f"[name={kind}][value={slug}]")
            if card.is_hidden():
                self.page.locator(f".cards:has([name={kind}]) summary").click()
            card.check()
            self.page.locator(f".cards:has([name={kind}]) summary").click()

    def write(self, **fields):
        for label, text in fields.items():
            self.page.get_by_label(label, exact=True).fill(text)

    def pick(self, kind, name, dots=None, sphere=None):
        box = self.page.locator(f"#{kind}-list")
        box.locator("summary").click()
        box.get_by_role("searchbox").fill(name.lower())
        self.press(name, box)
        row = box.locator(".taken", has_text=name)
        if dots:
            row.locator(f".tapped [value='{dots}']").check()
        if sphere:
            row.get_by_label("Sphere").select_option(sphere)

    def specialise(self, name, skill):
        self.page.get_by_label("A new specialty").fill(name)
        self.page.get_by_label("Its Skill").select_option(skill)
        self.press("Add the specialty")

    def next(self):
        """Each step is short, fits the phone, and keeps its count in view."""
        size = self.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert size[0] <= 360
        assert size[1] <= TALLEST
        expect(self.page.locator(".dock")).to_be_in_viewport()
        self.press("Next")

    def finish(self):
        page = self.page
        cast = self.cast
        expect(page.get_by_role("heading", name="By the rules")).to_be_visible()
        page.get_by_role("link", name="Portrait").click()
        file = {"name": "me.png", "mimeType": "image/png", "buffer": picture()}
        page.get_by_label("Picture").set_input_files(file)
        self.press("Upload")
        expect(page.locator("img.portrait")).to_have_js_property("naturalWidth", 320)
        self.press("Send for approval")
        staff = self.browse(cast.storyteller)
        staff.goto(page.url)
        staff.get_by_role("button", name="Approve").click()
        expect(staff.get_by_text("Approved for play.")).to_be_visible()
        return cast.player.characters.get()


def test_in_laws_of_the_night(cast, browse):
    maker = Maker(cast, browse, "Tremere")
    maker.page.get_by_label("Generation", exact=True).select_option("12")
    maker.pick_cards(sect="camarilla")
    maker.next()
    maker.choose(Intelligence=4, Wits=3, Resolve=3, Composure=3)
    maker.choose(Strength=2, Dexterity=2, Stamina=2, Charisma=2)
    maker.next()
    maker.choose(Occult=3, Awareness=3, Insight=3)
    maker.choose(Politics=2, Finance=2, Medicine=2, Etiquette=2, Subterfuge=2)
    maker.choose(Academics=1, Brawl=1, Melee=1, Driving=1, Stealth=1, Larceny=1, Survival=1)
    maker.specialise("History", "Academics")
    maker.next()
    maker.choose(Auspex=2, Blood_Sorcery=1, Dominate=1)
    for power in ("Heightened Senses", "Premonition", "A Taste for Blood", "Compel ("):
        maker.page.get_by_role("checkbox", name=power).check()
    maker.pick("ritual", "Blood Walk")
    maker.next()
    maker.press("Alleycat")
    maker.press("Contacts (Street)")
    maker.next()
    maker.pick("background", "Haven", 2)
    maker.pick("advantage", "Haven: Library")
    maker.pick("background", "Allies", 3, "Police")
    maker.pick("background", "Herd", 2)
    expect(maker.page.locator("[data-part=advantage]")).to_contain_text("Backgrounds: 7 dots")
    maker.next()
    maker.pick("flaw", "Impatient")
    maker.pick("merit", "Medium")
    maker.next()
    maker.write(Sire="Mara", Convictions="Pay debts", Touchstones="A nurse")
    maker.next()
    made = maker.finish()
    assert made.sheet.of_kind("background") == {
        "resources": 1,
        "contacts-street": 2,
        "haven": 2,
        "allies-police": 3,
        "herd": 2,
    }
    assert (made.sheet.rating("humanity"), made.sire) == (6, "Mara")


def test_in_requiem(requiem, browse):
    maker = Maker(requiem, browse, "Mekhet")
    maker.pick_cards(covenant="invictus", mask="scholar", dirge="spy")
    maker.press("Story")  # in any order
    maker.write(Touchstones="A nurse", Aspirations="Be seen\nBe feared\nBe owed")
    maker.press("Attributes")
    maker.choose(
        Intelligence=4, Wits=3, Resolve=2, Dexterity=3, Stamina=3, Manipulation=3, Composure=2
    )
    maker.next()
    maker.choose(Academics=4, Occult=4, Investigation=3, Stealth=4, Larceny=3, Empathy=4)
    for name, skill in (("Law", "Academics"), ("Ghosts", "Occult"), ("Crowds", "Stealth")):
        maker.specialise(name, skill)
    maker.next()
    maker.choose(Auspex=2, Obfuscate=1)
    maker.next()
    maker.pick("merit", "Safe Place", 3)
    maker.pick("merit", "Trained Observer", 3)
    maker.pick("merit", "Resources", 4)
    maker.press("Finish")
    made = maker.finish()
    assert made.sheet.of_kind("merit") == {"safe-place": 3, "trained-observer": 3, "resources": 4}


def test_a_storyteller_picks_a_trait_and_keeps_what_she_had_typed(cast, browse):
    page = browse(cast.storyteller)
    page.goto(cast.url("new-character"))
    page.get_by_label("Name", exact=True).fill("The Prince")
    page.locator("#merit-list summary").click()
    page.get_by_role("button", name="Iron Gullet").click()
    expect(page.locator("#merit-list .taken")).to_contain_text("Iron Gullet")
    assert not cast.chronicle.characters.exists()
    page.get_by_label("Name", exact=True).press("Enter")
    expect(page.get_by_text("Created.")).to_be_visible()
    assert cast.chronicle.characters.get(name="The Prince").sheet.of_kind("merit") == {
        "iron-gullet": 3
    }


def test_dots_are_big_enough_to_tap_and_each_step_can_be_filled_in_with_no_script(cast, browse):
    draft = start_draft(cast.player, "Cosima", "brujah")
    page = browse(cast.player, phone=True, java_script_enabled=False)
    page.goto(cast.url("draft-dots", draft.pk) + "?step=attributes")
    for dot in page.get_by_role("radiogroup", name="Wits").get_by_role("radio").all():
        box = dot.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= 360
    rate(page, "Wits", 4)
    page.get_by_role("button", name="Fill in this step").click()
    expect(page.get_by_text("Filled in.")).to_be_visible()
    draft.refresh_from_db()
    assert (draft.traits["attribute:wits"], draft.traits["attribute:strength"]) == (4, 3)
    assert not draft.sheet.of_kind("skill")
    expect(page.get_by_role("radiogroup", name="Wits").get_by_role("radio")).to_have_count(4)
    page.get_by_role("button", name="Fill in the rest for me").click()
    expect(page.get_by_role("heading", name="By the rules")).to_be_visible()


def test_a_steps_tick_follows_the_dots_as_they_are_tapped(cast, browse):
    draft = start_draft(cast.player, "Cosima", "brujah")
    fill_draft(cast.player, draft, "attributes")
    draft.refresh_from_db()
    strength = draft.traits["attribute:strength"]
    page = browse(cast.player, phone=True)
    page.goto(cast.url("draft-dots", draft.pk) + "?step=attributes")
    tick = page.get_by_role("button", name="Attributes").get_by_role("img", name="Done:")
    expect(tick).to_be_visible()
    rate(page, "Strength", 1)
    expect(tick).to_have_count(0)
    rate(page, "Strength", strength)
    expect(tick).to_be_visible()

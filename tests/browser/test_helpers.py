import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from chronicles.services.members import change_member
from conflicts.services import narrators, scenes

pytestmark = pytest.mark.slow


def test_a_narrators_open_phone_follows_her_into_a_scene_and_out_of_it(cast, browse):
    nora = cast.join("nora", narrator=True)
    scene = scenes.start_scene(cast.storyteller, "The docks", [cast.vampire("Sheriff", "brujah")])
    page = browse(nora, phone=True)
    page.goto(cast.url("tonight"))
    expect(page.get_by_role("link", name="New scene")).to_be_visible()

    narrators.set_narrators(cast.storyteller, scene, [nora.pk])
    expect(page.get_by_role("button", name="Switch to playing")).to_be_visible(timeout=15_000)
    page.get_by_role("link", name="The docks").click()
    expect(page.locator("main")).to_contain_text("Sheriff")

    change_member(cast.admin, nora, duties=[])
    page.wait_for_url(f"**{cast.url('home')}")


def test_the_guide_prints_on_one_page(cast, browse):
    page = browse(cast.player, phone=True)
    page.goto(cast.url("guide"))
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "2cm")
    for paper in ("A4", "Letter"):
        [sheet] = PdfReader(io.BytesIO(page.pdf(format=paper, margin=margin))).pages
        assert "safety duty" in " ".join(sheet.extract_text().split())

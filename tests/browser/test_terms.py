import pytest

from rulebook.rulesets.rules import load

pytestmark = pytest.mark.slow

LINE = "element => getComputedStyle(element, '::after').content"
SIZE = "[document.documentElement.scrollWidth, document.querySelector('main').offsetHeight]"


@pytest.mark.parametrize("phone", [True, False])
def test_a_tapped_word_shows_its_line_and_nothing_moves(browse, cast, phone):
    ada = cast.vampire("Ada", "ventrue", cast.player, dominate=["compel"])
    page = browse(cast.player, phone=phone, has_touch=True)
    page.goto(cast.url("sheet", ada.pk))
    page.evaluate("document.fonts.ready")
    size = page.evaluate(SIZE)
    word = page.locator(".term", has_text="Wits")
    word.tap()
    assert load("lotn").terms["wits"].summary in word.evaluate(LINE)
    assert page.evaluate(SIZE) == size
    page.locator("h1").tap()
    assert word.evaluate(LINE) == "none"

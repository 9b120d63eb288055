"""A sheet loads one stylesheet of the three, so the other two must have nothing for it."""

from tests.access.table import World

SELECTORS = """() => {
    const of = (x) => (x.selectorText ? [x.selectorText] : [...x.cssRules].flatMap(of));
    const others = [...document.styleSheets].slice(1);
    return others.flatMap(of).map((x) => x.replace(/::\\w+\\b(?!-)/g, ""));
}"""
MATCHING = "(selectors) => selectors.filter((x) => document.querySelector(x))"


def test_a_sheet_misses_no_style(browse):
    world = World()
    for member in (world.storyteller, world.player):
        page = browse(member)
        page.goto(world.url("tonight"))
        selectors = page.evaluate(SELECTORS)
        assert {".timeline", ".die"} <= set(selectors)
        page.goto(world.url("sheet", world.hero.pk))
        assert page.evaluate("document.styleSheets.length") == 1
        assert page.evaluate(MATCHING, selectors) == []

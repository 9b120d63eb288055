"""Nothing that is read or tapped lies under an iPhone's notch or home bar."""

import pytest

from tests.conflicts.night import Night

pytestmark = pytest.mark.slow

SCREENS = {
    "upright": (393, 852, {"top": 59, "bottom": 34}),
    "sideways": (852, 393, {"left": 59, "right": 59, "bottom": 21}),
    "sideways-as-wide-as-a-laptop": (932, 430, {"left": 59, "right": 59, "bottom": 21}),
}
WITHOUT_PADDING = """(x) => {
    const box = x.getBoundingClientRect(), style = getComputedStyle(x);
    const gaps = {top: box.top, left: box.left, right: innerWidth - box.right, bottom: innerHeight - box.bottom};
    for (const side in gaps) gaps[side] += parseFloat(style.getPropertyValue(`padding-${side}`));
    return gaps;
}"""  # noqa: E501


@pytest.mark.parametrize("screen", SCREENS)
def test_bars_and_notices_keep_to_the_safe_area(browse, screen):
    width, height, insets = SCREENS[screen]
    night = Night()
    page = browse(night.storyteller)
    page.set_viewport_size({"width": width, "height": height})
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    page.goto(night.url("new-character"))
    assert "viewport-fit=cover" in page.locator("[name=viewport]").get_attribute("content")
    page.evaluate("showToast('A long notice. '.repeat(9), true), showTrouble('offline')")

    covered = {
        (selector, side)
        for selector in (".brand", ".who", ".nav a", ".dock button", "#toast", "#trouble")
        for part in page.locator(selector).all()
        for side, gap in part.evaluate(WITHOUT_PADDING).items()
        if gap < insets.get(side, 0)
    }
    assert covered == set()
    tabs, brand = (page.locator(x).first.bounding_box() for x in (".nav a", ".brand"))
    if tabs["y"] < height / 2:  # at the top, the tabs need no room for the home bar
        assert tabs["y"] + tabs["height"] / 2 == pytest.approx(
            brand["y"] + brand["height"] / 2, abs=1
        )

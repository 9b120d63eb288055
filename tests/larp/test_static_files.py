import re

from tests.cast import signed_in


def test_a_later_visit_asks_again_for_nothing_that_a_page_waits_for(cast):
    browser = signed_in(cast.player)
    page = browser.get(cast.url("home")).text
    addresses = set(re.findall(r'"(/static/[^"#]+\.(?:css|js|svg)\b[^"#]*)', page))
    assert len(addresses) > 3
    for address in addresses:
        assert "?v=" in address  # or an upgrade would never reach her
        assert "immutable" in browser.get(address)["Cache-Control"]

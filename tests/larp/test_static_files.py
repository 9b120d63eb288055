import re

from django.conf import settings

from tests.cast import signed_in
from web.common.scripts import JOINED, source


def test_a_later_visit_asks_again_for_nothing_that_a_page_waits_for(cast):
    browser = signed_in(cast.player)
    page = browser.get(cast.url("home")).text
    addresses = set(re.findall(r'"(/(?:static|scripts)/[^"#]+\.(?:css|js|svg)\b[^"#]*)', page))
    assert len(addresses) > 3
    for address in addresses:
        assert "?v=" in address  # or an upgrade would never reach her
        assert "immutable" in browser.get(address)["Cache-Control"]


def test_joining_scripts_takes_nothing_from_a_string():
    for name, files in JOINED.items():
        for line in source(name).decode().splitlines():
            assert line.count("`") % 2 == 0, line
        for file in files.split():
            for line in (settings.ASSETS / "static" / f"{file}.js").read_text().splitlines():
                code = re.split(r"(?:^| )// ", line)[0]
                assert code == line or code.count('"') % 2 == 0, line

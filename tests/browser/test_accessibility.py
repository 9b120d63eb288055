"""axe on every page in the tables of access, in both themes."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.test import Client

from tests.access.test_every_url import TABLES
from tests.access.tour import Tour
from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.showing import SHOW, open_tab, replies

pytestmark = pytest.mark.slow
CHECK = """async () => {
    const grave = ({ impact }) => ["serious", "critical"].includes(impact);
    const usual = (x) => x.enabled && !x.tags.includes("experimental");
    const rules = axe._audit.rules.filter((x) => usual(x) || x.id === "target-size");
    const colours = ["color-contrast", "link-in-text-block"];  // a theme changes nothing else
    const themes = { dark: rules.filter(grave).map((x) => x.id), light: colours };
    const faults = [];
    for (const [theme, runOnly] of Object.entries(themes)) {
        document.documentElement.dataset.theme = theme;
        const found = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
        for (const { id, nodes } of found.violations) {
            faults.push(...nodes.map(({ html }) => `${theme} ${id} ${html.slice(0, 150)}`));
        }
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def tab(chromium):
    with open_tab(chromium) as tab:
        tab.evaluate(AXE_SCRIPT)
        yield tab


def faults_in(tab, html, size=PHONE):
    tab.set_viewport_size(size)
    tab.evaluate(SHOW, html)
    return tab.evaluate(CHECK)


@pytest.mark.parametrize("table", TABLES)
def test_axe_finds_no_serious_fault(db, tab, table, settings):
    settings.SENDS_MAIL = True
    faults = []
    seen = set()
    for name, who, reply in replies(Tour(table)):
        if "<html" not in reply.text:
            continue  # a fragment is checked in the page that holds it
        # A page that has been checked is checked again only if it brings markup of a new kind.
        markup = set(re.findall(r'<(\w+)(?:[^>]* class="([^"]*)")?', reply.text))
        markup.add(reply.templates[0].name)
        if markup - seen:
            seen |= markup
            size = LAPTOP if who == "admin" else PHONE
            faults += [f"{name} as {who}: {x}" for x in faults_in(tab, reply.text, size)]
    assert "error.html" in seen
    assert not faults, "\n".join(faults)


def test_axe_would_find_a_fault_in_either_theme(db, tab):
    page = Client().get("/sign-in/").text
    page = page.replace("<h1>", '<button></button><p><font color="#e0d8c8">Faint</font></p><h1>')
    found = {" ".join(fault.split()[:2]) for fault in faults_in(tab, page)}
    assert found == {"dark button-name", "light color-contrast"}

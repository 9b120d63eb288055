"""Every page in the tables of access, in a pseudo-language: all of it is translated, and fits."""

import re

import pytest
from django.utils import translation

from chronicles.models import User
from tests.access.test_every_url import TABLES
from tests.access.tour import Tour
from tests.browser.conftest import PHONE
from tests.browser.showing import SHOW, open_tab, replies
from tests.pseudo import ASKS, CODE
from tests.untranslated import KnownNames

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("pseudo_language")]
# For programmers, who read the API's names in English anyway.
IN_ENGLISH = {"api-docs"}
MISFITS = """() => {
    const shown = (x) => x.checkVisibility() && !x.closest(".unseen, svg");
    const scrolls = (x) => x && (getComputedStyle(x).overflowX === "auto" || scrolls(x.parentElement));
    const sticksOut = (x) => x.getBoundingClientRect().right > innerWidth + 1 && !scrolls(x.parentElement);
    const spills = (x) => x.matches("button, .button, .badge, .nav a") && x.scrollWidth > x.clientWidth + 1;
    const misfits = [...document.querySelectorAll("body *")].filter((x) => (sticksOut(x) || spills(x)) && shown(x));
    const outermost = misfits.filter((x) => !misfits.includes(x.parentElement));
    return outermost.map((x) => `${x.parentElement.className} > ${x.localName}.${x.className} ${x.innerText.slice(0, 40)}`);
}"""  # noqa: E501


@pytest.fixture(scope="module")
def tab(chromium):
    with open_tab(chromium) as tab:
        yield tab


def misfits_in(tab, html):
    tab.set_viewport_size(PHONE)
    tab.evaluate(SHOW, html)
    return tab.evaluate(MISFITS)


@pytest.mark.parametrize("table", TABLES)
def test_each_page_is_translated_and_fits_a_phone(db, tab, table, settings):
    settings.SENDS_MAIL = True
    with translation.override(CODE):
        tour = Tour(table)
    User.objects.update(language=CODE)
    tour.client.defaults["HTTP_ACCEPT_LANGUAGE"] = CODE
    names = KnownNames(row.data for row in tour.rows)
    faults = {}
    seen = set()
    for name, who, reply in replies(tour):
        if name in IN_ENGLISH:
            continue
        found = [f"“{x}” in {text[:80]}" for x, text in names.untranslated_in(reply.text).items()]
        words = set(re.findall(r"\w*[^\W\da-zA-Z_]\w*", reply.text))
        if "<html" in reply.text and words - seen:
            seen |= words
            found += [f"does not fit: {x}" for x in misfits_in(tab, reply.text)]
        for fault in found:
            faults.setdefault(fault, f"{name} as {who}: {fault}")
    assert seen
    assert not faults, "\n".join(faults.values())


def test_the_walk_would_find_plain_words_and_a_row_that_is_too_wide(db, tab, client):
    page = client.get("/sign-in/", headers=ASKS).text
    planted = f'<p title="Hint">Forgotten words</p><pre>{"é" * 200}<b>é</b></pre><h1>'
    spoilt = page.replace("<h1>", planted)
    assert list(KnownNames([]).untranslated_in(spoilt)) == ["Hint", "Forgotten words"]
    assert misfits_in(tab, spoilt) == [" > b. é"]

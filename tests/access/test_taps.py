"""On a slow line, tapping again does nothing more, and Enter in a search box decides nothing.

Each kind of button on the pages of the tables is tried in a real browser. Its clock stands still
between taps, so a busy machine cannot turn a quick second tap into a slow one.
"""

import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.urls import resolve
from playwright.sync_api import Error

from tests.access.slow_site import slow_site
from tests.access.test_every_url import TABLES
from tests.access.tour import Tour
from tests.browser.conftest import PHONE, chromium  # noqa: F401
from web.common import picker

pytestmark = pytest.mark.slow
# On a tracker every tap counts, and `hx-get` only redraws. See tests/browser/test_trackers.py.
BUTTONS = """(html) => [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("button")]
    .map((x, place) => ({ x, place }))
    .filter(({ x }) => x.form?.method === "post" && x.type === "submit" && !x.disabled)
    .filter(({ x }) => !x.closest(".tracker, .no-script, [hidden], button[hx-get]"))
    .map(({ x, place }) => [place, x.getAttribute("formaction") ?? x.form.getAttribute("action"), x.name, x.value])"""  # noqa: E501
FILL_IN = """() => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
    const values = { number: 1, date: "2030-01-01", "datetime-local": "2030-01-01T20:00" };
    for (const x of document.querySelectorAll(":is(input, textarea)[required]:not([type=file])")) {
        x.value ||= values[x.type] ?? "Because";
    }
    for (const form of document.forms) form.noValidate = true;
}"""
WATCH = """addEventListener("click", ({ target, isTrusted }) => {
    const control = isTrusted && target.closest("a, button, summary, label, input");
    if (control) console.info("tapped " + control.outerHTML.slice(0, 120));
}, true)"""
IS_SENDING = "typeof taps !== 'undefined' && taps.areWaiting()"


class Phone:
    def __init__(self, context, site, tour):
        self.context = context
        self.site = site
        self.tour = tour
        self.posts = []
        self.taps = []
        self.waiting = set()
        self.crashes = []
        context.set_default_timeout(15_000)
        context.add_init_script(WATCH)
        context.clock.install()
        context.clock.pause_at(time.time() + 60)
        self.page = page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("console", lambda x: x.text.startswith("tapped") and self.taps.append(x.text))
        page.on("request", self.sent)
        page.on("response", lambda x: x.status >= 500 and self.crashes.append(x.url))
        page.on("pageerror", lambda error: self.crashes.append(str(error)))
        page.on("requestfinished", lambda x: self.waiting.discard(x))
        page.on("requestfailed", lambda x: self.waiting.discard(x))

    def sent(self, request):
        self.waiting.add(request)
        if request.method == "POST":
            self.posts.append((urlsplit(request.url).path, request.post_data_buffer))

    def settle(self):
        for _ in range(500):
            self.page.wait_for_timeout(40)
            # Asked twice, since the last tap leaves the queue just as the next page is called for.
            if self.is_idle() and self.is_idle():
                return self.page.wait_for_load_state()
        raise AssertionError(f"No answer to {self.waiting}")

    def is_idle(self):
        """Between a tap's answer and the next page, the outbox is written and nothing is sent."""
        if self.waiting:
            return False
        try:
            return not self.page.evaluate(IS_SENDING) and not self.waiting
        except Error as error:
            if "because of a navigation" not in error.message:
                raise
            return False

    @contextmanager
    def at(self, path, who, fill_in=True):
        name = settings.SESSION_COOKIE_NAME
        if self.page.url.startswith(self.site.url):
            self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.page.goto("about:blank")  # or the last page, polling as somebody else, may redirect
        self.context.clear_cookies()
        if session := self.tour.jars[who].get(name):
            self.context.add_cookies([{"name": name, "value": session.value, "url": self.site.url}])
        with self.site.undone():
            self.context.clock.fast_forward(20_000)  # the last tap is long past
            self.page.goto(self.site.url + path)
            if fill_in:
                self.page.evaluate(FILL_IN)
            self.posts = []
            self.taps = []
            self.waiting = set()
            yield self.page
        assert self.crashes == []

    def tap_again_and_again(self, button):
        """Before the answer, and just after it is drawn."""
        button.evaluate("(x) => x.scrollIntoView({ block: 'center' })")
        box = button.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.click(*spot)
        self.page.mouse.click(*spot)
        self.settle()
        self.context.clock.run_for(250)
        self.settle()
        self.page.mouse.click(*spot)
        self.settle()


@pytest.fixture
def phone_for(db, chromium):  # noqa: F811
    with slow_site() as site, chromium.new_context(viewport=PHONE, service_workers="block") as x:
        yield lambda tour: Phone(x, site, tour)


def pages(tour):
    found = [(reply, who) for row, who, reply in tour.pages() if row.method == "get"]
    return [(x.wsgi_request.get_full_path(), who, x.text) for x, who in found if "<html" in x.text]


def kinds(phone, tour):
    """The first button of each kind, as {kind: (path, who, place)}."""
    found = {}
    for path, who, html in pages(tour):
        for place, action, name, value in phone.page.evaluate(BUTTONS, html):
            route = resolve(urlsplit(action or path).path or urlsplit(path).path).url_name
            kind = route, value if name in ("do", "here") else name
            found.setdefault(kind, (path, who, place))
    return found


@pytest.mark.parametrize("table", sorted(set(TABLES) - {"manual"}))  # which has no button
def test_a_double_tap_does_what_one_tap_does(phone_for, table):
    tour = Tour(table)
    phone = phone_for(tour)
    faults = []
    found = kinds(phone, tour)
    for kind, (path, who, place) in found.items():
        with phone.at(path, who) as page:
            phone.tap_again_and_again(page.locator("button").nth(place))
            if len(set(phone.posts)) != 1 or len(phone.taps) != 1:
                faults.append(f"{kind}: {phone.posts} {phone.taps}")
    assert found
    assert not faults, "\n".join(faults)


def test_without_the_guard_the_same_taps_would_do_more(phone_for):
    tour = Tour("characters")
    phone = phone_for(tour)
    phone.page.route("**/taps.js*", lambda route: route.fulfill(body=""))
    path, who, place = kinds(phone, tour)["check-in", "yes"]
    with phone.at(path, who) as page:
        phone.tap_again_and_again(page.locator("button").nth(place))
        assert len(phone.taps) > 1


def test_enter_in_a_search_box_decides_nothing(phone_for, monkeypatch):
    monkeypatch.setattr(picker, "SHOWN", 0)  # so that each list of characters has its search box
    tried = set()
    faults = []
    phone = phone_for(None)
    for table in TABLES:
        with phone.site.undone():
            phone.tour = tour = Tour(table)
            for path, who, html in pages(tour):
                name = resolve(urlsplit(path).path).url_name
                if 'type="search"' in html and (name, who) not in tried:
                    tried.add((name, who))
                    with phone.at(path, who) as page:
                        for box in page.locator("[type=search]:visible").all():
                            box.fill("Iso")
                            box.press("Enter")
                            phone.settle()
                        faults += [f"{name}: {url}" for url, _body in phone.posts]
    assert {"award", "door", "invites", "new-clash", "act", "scene-people"} <= {
        name for name, _who in tried
    }
    assert not faults, "\n".join(faults)

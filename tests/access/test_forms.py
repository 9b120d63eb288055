"""What a form sends is what it shows, on a slow line and with a poll in flight.

Each kind of form on the pages of the tables is filled in, reloaded, sent and gone back to, in a
real browser. The line holds each request back for 600 ms.
"""

from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
import time_machine
from django.urls import resolve
from django.utils import timezone

from tests.access.slow_site import slow_site
from tests.access.test_every_url import TABLES
from tests.access.test_taps import Phone, pages
from tests.access.tour import Tour
from tests.browser.conftest import PHONE, chromium  # noqa: F401

pytestmark = pytest.mark.slow
LATENCY = 0.6
HELPERS = """
window.fieldsOf = (form) => [...form.elements].filter((x) =>
    x.name && x.matches("input, select, textarea") && !x.disabled && !x.readOnly
    && !["hidden", "search", "file"].includes(x.type));
window.shownBy = (form) => fieldsOf(form).flatMap((x) =>
    ["checkbox", "radio"].includes(x.type) ? (x.checked ? [[x.name, x.value]] : [])
    : x.options ? [...x.selectedOptions].map((y) => [x.name, y.value]) : [[x.name, x.value]]);
window.mainButton = (form) => {
    const own = [...form.elements].filter((x) => x.type === "submit" && !x.disabled
        && !x.hasAttribute("formaction") && !x.matches("[hx-get]") && x.checkVisibility());
    return own.findLast((x) => x.matches(".primary")) ?? own[0];
};
"""
# A password or a confidence is never kept, and a download leaves its page where it is.
FORMS = """(html) => [...new DOMParser().parseFromString(html, "text/html").forms]
    .filter((x) => x.getAttribute("method") === "post")
    .map((x, place) => ({ x, place }))
    .filter(({ x }) => x.elements.once && !x.matches("[data-file], [data-confidential], :has([type=password], [type=file])"))
    .filter(({ x }) => fieldsOf(x).length)
    .map(({ x, place }) => [place, x.getAttribute("action"), fieldsOf(x)[0].name])"""  # noqa: E501
# Half of the fields, as a keyboard or a finger would change them: a typed one is not left.
CHANGE = """(form, half) => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
    const typed = { date: "2031-02-03", "datetime-local": "2031-02-03T20:00", time: "20:30",
        email: "ann@example.org", url: "https://example.org/" };
    const names = [...new Set(fieldsOf(form).map((x) => x.name))];
    for (const name of names.filter((_name, place) => place % 2 === half)) {
        const all = fieldsOf(form).filter((x) => x.name === name);
        const field = all.findLast((x) => !x.checked) ?? all[0];
        const events = ["input"];
        if (field.options) {
            const other = [...field.options].find((x) => !x.selected && !x.disabled && x.value);
            if (other) other.selected = true;
            events.push("change");
        } else if (["checkbox", "radio"].includes(field.type)) {
            field.checked = field.type === "radio" || !field.checked;
            events.push("change");
        } else if (field.type === "number") {
            const more = Number(field.value || field.min) + 1;
            field.value = field.max && more > Number(field.max) ? more - 2 : more;
        } else {
            field.value = typed[field.type] ?? `Typed ${half}`;
        }
        field.focus();
        for (const x of events) field.dispatchEvent(new Event(x, { bubbles: true }));
    }
}"""
POLL = """() => {
    for (const x of document.querySelectorAll('[hx-trigger^="every"]')) htmx.trigger(x, "wake");
}"""
SEND = """(form) => {
    const shown = shownBy(form);
    form.noValidate = true;
    mainButton(form).click();
    return shown;
}"""


@pytest.fixture
def line(db, chromium):  # noqa: F811
    with slow_site() as site, chromium.new_context(viewport=PHONE, service_workers="block") as x:
        x.add_init_script(HELPERS)
        site.delay = 0
        yield lambda tour: Phone(x, site, tour)


def kinds(phone, tour):
    """The first form of each kind, as {kind: (path, who, place)}."""
    found = {}
    phone.page.goto("about:blank")
    for path, who, html in pages(tour):
        for place, action, first in phone.page.evaluate(FORMS, html):
            route = resolve(urlsplit(action or path).path or urlsplit(path).path).url_name
            if who != "anonymous":
                found.setdefault((route, first), (path, who, place))
    return found


def rest(phone):
    """Lets typing's pauses run out, and what they send be answered."""
    for _ in range(2):
        phone.context.clock.run_for(700)
        phone.settle()


def values_in(fields):
    return [value for _name, value in fields if value]


def faults_of(phone, place):
    page = phone.page
    form = page.locator("form[method=post]").nth(place)
    if not form.evaluate(
        "(x) => (x.closest('details')?.toggleAttribute('open', true), !!mainButton(x))"
    ):
        return
    untouched = form.evaluate("(x) => shownBy(x)")
    form.evaluate(CHANGE, 0)
    rest(phone)
    typed = form.evaluate("(x) => shownBy(x)")
    if typed == untouched:
        form.evaluate(CHANGE, 1)
        rest(phone)
        typed = form.evaluate("(x) => shownBy(x)")
    page.reload()
    rest(phone)
    back = form.evaluate("(x) => shownBy(x)")
    # By value, since the server names a draft's field after the label that it has saved for it.
    if values_in(back) != values_in(typed):
        yield f"after a reload it lacks {[x for x in typed if x not in back]}, and has {back}"

    phone.site.delay = LATENCY
    page.evaluate(POLL)
    form.evaluate(CHANGE, 1)
    phone.posts.clear()
    page.evaluate("window.isFirstPage = true")
    address = page.url
    shown = form.evaluate(SEND)
    phone.settle()
    phone.site.delay = 0
    phone.settle()
    bodies = [parse_qsl(body.decode(), keep_blank_values=True) for _url, body in phone.posts]
    taps = [body for body in bodies if "once" in dict(body)]
    if len(taps) != 1:
        yield f"it was sent {len(taps)} times"
        return
    names = {name for name, _value in [*shown, *typed]}
    sent = {(name, x.replace("\r\n", "\n")) for name, x in taps[0] if name in names}
    if missing := set(map(tuple, shown)) - sent:
        yield f"it did not send {missing}"

    went_on = not page.evaluate("window.isFirstPage") and page.url != address
    if went_on and not page.locator(".notice.error").count():
        page.go_back()
        phone.settle()
        if page.get_by_text("What you wrote, unsent").or_(page.get_by_text("not sent yet")).count():
            yield "after Back it is offered again"
        words = page.locator("form[method=post] textarea").evaluate_all(
            "(all) => all.filter((x) => x.value !== x.defaultValue).map((x) => x.name)"
        )
        if words:
            yield f"after Back, {words} look unsent"


def in_a_new_minute():
    """Or a field that starts at the present minute might differ after the reload."""
    return time_machine.travel(timezone.now().replace(second=0) + timedelta(minutes=1))


def walk(phone, tour, only=None):
    found = kinds(phone, tour)
    assert found
    faults = []
    for kind, (path, who, place) in found.items():
        if only in (None, kind[0]):
            with in_a_new_minute(), phone.at(path, who, fill_in=False):
                faults += [f"{kind}: {fault}" for fault in faults_of(phone, place)]
    return faults


# The forms of the first two need a password, and the manual has none.
@pytest.mark.parametrize("table", sorted(set(TABLES) - {"accounts", "site", "manual"}))
def test_every_form_is_kept_whole_and_sends_what_it_shows(line, table):
    tour = Tour(table)
    faults = walk(line(tour), tour)
    assert not faults, "\n".join(faults)


def test_the_walk_notices_a_form_that_is_not_kept(line):
    tour = Tour("story")
    phone = line(tour)
    phone.page.route("**/keep.js*", lambda route: route.fulfill(body=""))
    assert "after a reload it lacks" in walk(phone, tour, only="write-notice")[0]

"""Drawing the pages of a tour in a browser, with no server."""

import re
from contextlib import contextmanager
from functools import cache

from django.test import Client

from tests.access.tour import is_page, undone

# Each page is drawn in one tab, since loading axe afresh takes longer than running it.
SHOW = """async (html) => {
    const page = new DOMParser().parseFromString(html, "text/html").documentElement;
    page.classList.add("scripted");
    for (const folded of page.querySelectorAll("details")) folded.open = true;
    for (const more of page.querySelectorAll("option:nth-child(n+3)")) more.remove();  // all alike
    const styles = [...page.querySelectorAll("link[rel=stylesheet]")];
    const loaded = styles.map((link) => new Promise((done) => (link.onload = done)));
    document.documentElement.replaceWith(page);
    await Promise.all(loaded);
}"""


@contextmanager
def open_tab(chromium):
    @cache
    def fetch(url):
        reply = client.get(url)
        return {"body": reply.getvalue(), "content_type": reply["Content-Type"]}

    def static(route):
        route.fulfill(**fetch(route.request.url))

    client = Client()
    tab = chromium.new_page()
    tab.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
    tab.route("**/static/**/*.*", static)
    tab.route("**/static/*.*", static)
    tab.goto("http://testserver/")
    yield tab
    tab.close()


def replies(tour):
    """Each page, what it says to a form sent empty, and an error page."""
    yield "not-found", "owner", tour.be("owner").get("/nowhere/")
    sent = set()  # many buttons lead to the same page
    for row, who, reply in tour.pages():
        yield row.name, who, reply
        path = reply.wsgi_request.get_full_path()
        if re.search(r'<form[^>]* method="post">', reply.text) and (who, path) not in sent:
            sent.add((who, path))
            with undone():
                again = tour.be(who).post(path)
            if again.status_code in (200, 400) and is_page(again):
                yield f"{row.name}, sent empty", who, again

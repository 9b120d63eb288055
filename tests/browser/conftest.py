import os
import shutil

import pytest
from django.conf import settings
from playwright.sync_api import sync_playwright

from tests.cast import signed_in

PHONE = {"width": 360, "height": 740}
VENUE = "laptop.test"  # a name for this machine that browsers do not trust as they do localhost
LAPTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not installed, so the browser tests are skipped.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=[f"--host-resolver-rules=MAP {VENUE} 127.0.0.1", "--no-proxy-server"],
        )
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, live_server):
    """`browse(member, phone=True)` is a page in a browser of that person's own.

    A script error, a breach of the CSP or a 500 fails the test.
    """
    contexts = []
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda x: "Content Security Policy" in x.text and faults.append(x.text))
        page.on("response", lambda reply: reply.status >= 500 and faults.append(reply.url))
        page.on("dialog", lambda dialog: dialog.accept())

    def open_page(member=None, phone=False, **options):
        options.setdefault("service_workers", "block")  # one would get round `page.route`
        context = chromium.new_context(
            base_url=live_server.url, viewport=PHONE if phone else LAPTOP, **options
        )
        context.set_default_timeout(15_000)
        context.on("page", watch)
        contexts.append(context)
        if member:
            name = settings.SESSION_COOKIE_NAME
            session = signed_in(member).cookies[name].value
            context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def rate(page, name, dots):
    """Taps a rating's dot, or its cross for none."""
    row = page.get_by_role("radiogroup", name=name, exact=True, include_hidden=True)
    if row.evaluate("x => !!x.closest('details:not([open])')"):
        row.locator("xpath=ancestor::details/summary").click()
    row.locator(f"[value='{dots}']").check()

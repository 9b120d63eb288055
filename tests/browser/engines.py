"""Firefox and WebKit as Debian ships them. Playwright drives only its own builds of those."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.proxy import Proxy

from tests.browser.conftest import PHONE, VENUE
from tests.larp.processes import free_port

SITE = f"http://{VENUE}"
PATIENCE = 30
LOADED = "document.readyState == 'complete'"


def installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"{names[0]} is not installed.")


def eventually(attempt):
    """Tries until it gives something true. Meanwhile the page may be loading or redrawn."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            result = attempt()
            assert result
            return result
        except (AssertionError, MarionetteException, WebDriverException):
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


class Phone:
    """What the two drivers have in common. Elements are named by XPath."""

    def __init__(self, driver, navigate):
        self.driver = driver
        self.navigate = navigate

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def open(self, path):
        # A driver may return while the old page still stands.
        self.run("document.documentElement.id = 'old'")
        self.navigate(SITE + path)
        eventually(lambda: self.run(f"{LOADED} && document.documentElement.id != 'old'"))
        self.check_width()

    def check_width(self):
        widths = self.run("[innerWidth, document.documentElement.scrollWidth]")
        assert max(widths) == widths[0] == PHONE["width"], widths

    def find(self, path):
        return eventually(lambda: self.driver.find_element("xpath", path))

    def field(self, label):
        return self.find(f"//*[@id=//label[starts-with(normalize-space(), '{label}')]/@for]")

    def type(self, label, text):
        field = self.field(label)
        field.send_keys(text)
        eventually(lambda: field.get_property("value") == text)  # keys arrive in their own time

    def tap(self, name, within=""):
        path = (
            f"{within}//*[self::a or self::button][contains(., '{name}') or @aria-label='{name}']"
            "[not(ancestor-or-self::*[@hidden])]"
        )

        def attempt():
            assert self.run(LOADED)
            assert not self.run("!!document.querySelector('#last-tap, [data-moved]')")
            # A driver scrolls only as far as the edge, which is under the tab bar.
            found = f"document.evaluate({path!r}, document).iterateNext()"
            self.run(found + ".scrollIntoView({block: 'center'})")
            self.driver.find_element("xpath", path).click()
            return True

        eventually(attempt)

    def shows(self, text, selector="body"):
        def attempt():
            shown = self.run(f"document.querySelector('{selector}').innerText")
            assert text in shown, shown
            self.check_width()
            return True

        eventually(attempt)


@contextmanager
def firefox(folder, proxy, over_https=False):
    prefs = {"network.proxy.type": 1}
    for scheme in ("http", "ssl"):
        prefs |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": proxy}
    driver = Marionette(
        bin=installed("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        prefs=prefs,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        driver.start_session({"acceptInsecureCerts": over_https})
        # Only a pop-up can be as narrow as a phone.
        (first,) = driver.window_handles
        size = "width={width},height={height}".format(**PHONE)
        driver.execute_script(f"open('about:blank', 'phone', '{size}')", sandbox=None)
        driver.switch_to_window(eventually(lambda: set(driver.window_handles) - {first}).pop())
        yield Phone(driver, driver.navigate)
    finally:
        driver.instance.close(clean=True)
        driver.cleanup()


@contextmanager
def webkit(folder, proxy, over_https=False):
    program = installed("WebKitWebDriver")  # given a path, Selenium fetches and reports nothing
    command = [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    # The toolbar would keep the window wider than a phone.
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0" / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }")
    options = webdriver.WebKitGTKOptions()
    options.accept_insecure_certs = over_https
    if not over_https:  # it would speak TLS to an `sslProxy`, so that one is in its environment
        options.proxy = Proxy(dict.fromkeys(("httpProxy", "sslProxy"), f"127.0.0.1:{proxy}"))
    with ExitStack() as stack:
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
        env |= {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "CACHE", "DATA")}
        if over_https:
            env |= {"https_proxy": f"http://127.0.0.1:{proxy}", "no_proxy": "127.0.0.1"}
            env["GIO_USE_PROXY_RESOLVER"] = "environment"
        service = webdriver.WebKitGTKService(program, env=env)
        driver = stack.enter_context(webdriver.WebKitGTK(options, service))
        driver.set_window_size(**PHONE)
        yield Phone(driver, driver.get)

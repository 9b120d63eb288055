"""Phones at a venue whose signal comes and goes, in any engine, over HTTPS."""

import json
import os
import select
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer

from django.conf import settings
from playwright.sync_api import Error

from tests.browser import engines
from tests.browser.engines import eventually, installed
from tests.cast import signed_in
from tests.larp.processes import free_port
from tests.larp.test_proxy import NAME, SITE

A_BATCH = 1200  # bytes. Once a connection is open, a phone sends nothing else that is as long
TAP = Path(__file__).with_name("tapping.js").read_text(encoding="utf-8")


class Tunnel(BaseRequestHandler):
    def handle(self):
        line = self.server
        asked = self.request.recv(4096)
        if not (line.is_up and asked.startswith(f"CONNECT {NAME}:443 ".encode())):
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", line.site)) as site:
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            self.carry(site)

    def carry(self, site):
        line = self.server
        is_open = False
        loses_answer = False
        while line.is_up:
            for end in select.select([self.request, site], [], [], 0.05)[0]:
                data = end.recv(65536)
                if not data or not line.is_up or (end is site and loses_answer and len(data) > 100):
                    return
                if end is site:
                    is_open = True
                    self.request.sendall(data)
                    continue
                if is_open and len(data) > A_BATCH and line.drops:
                    turn = next(line.batches) % 4
                    if turn < 2:
                        line.dropped += 1
                    loses_answer = turn == 0
                    if turn == 1:
                        return
                site.sendall(data)


class Line(ThreadingTCPServer):
    """One phone's proxy. It leads to the test's own site, and to nothing else.

    While it `drops`, of every four batches it loses one's answer, and one on its way out.
    """

    daemon_threads = True

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), Tunnel)
        self.site = site
        self.is_up = True
        self.drops = False
        self.dropped = 0
        self.batches = count()

    @contextmanager
    def serving(self):
        with self:
            threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
            try:
                yield self
            finally:
                self.is_up = False
                self.shutdown()


class Chromium:
    """With a profile on disk. A restart kills it, as a dead battery would."""

    def __init__(self, playwright, folder, proxy):
        self.playwright = playwright
        self.command = [
            installed(os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"),
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--ignore-certificate-errors",  # the site's authority is made for this test
            f"--proxy-server=127.0.0.1:{proxy}",
            f"--user-data-dir={folder}",
            "about:blank",
        ]

    def start(self):
        port = free_port()
        command = [*self.command, f"--remote-debugging-port={port}"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, process_group=0)

        def connect():
            with suppress(Error):
                return self.playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")

        self.page = eventually(connect).contexts[0].new_page()

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def navigate(self, url):
        self.page.goto(url)

    def run(self, expression):
        return self.page.evaluate(expression)


@contextmanager
def chromium(playwright, folder, proxy):
    browser = Chromium(playwright, folder, proxy)
    try:
        browser.start()
        yield browser
    finally:
        browser.kill()


@contextmanager
def firefox(_playwright, folder, proxy):
    with engines.firefox(folder, proxy, over_https=True) as browser:
        browser.restart = lambda: browser.driver.restart(in_app=False)
        yield browser


@contextmanager
def webkit(_playwright, folder, proxy):
    with engines.webkit(folder, proxy, over_https=True) as browser:
        # Under its driver WebKit stores nothing on disk, so its page is only loaded again.
        browser.restart = lambda: None
        yield browser


class Handset:
    """One member's phone, on a line of its own."""

    def __init__(self, member, browser, line, path):
        self.member = member
        self.browser = browser
        self.line = line
        self.path = path

    def shows(self, selector, text):
        def attempt():
            shown = self.browser.run(f"document.querySelector('{selector}')?.innerText ?? ''")
            assert text in shown, self.browser.run("document.body.innerText")
            return True

        eventually(attempt)

    def sign_in(self):
        """A browser writes cookies to disk late, and a real sign-in would be weeks old."""
        name = settings.SESSION_COOKIE_NAME
        session = signed_in(self.member).cookies[name].value
        for cookie in (f"{name}={session}", f"{settings.CSRF_COOKIE_NAME}={'a' * 32}"):
            self.browser.run(f"document.cookie = '{cookie}; path=/; secure'")

    def get_ready(self):
        self.browser.navigate(f"{SITE}/sign-in/")
        self.shows("main", "Sign in")
        self.sign_in()
        self.fetch_pack()

    def fetch_pack(self):
        self.browser.navigate(SITE + self.path)
        self.shows("#ready", "✓ Ready for no signal")

    def open_offline(self):
        self.browser.navigate(SITE + self.path)
        self.shows("#pack-state", "as it stood on")

    def go_downstairs(self):
        self.line.is_up = False
        self.open_offline()

    def restart(self):
        self.browser.restart()
        self.open_offline()
        self.sign_in()

    def tap(self, steps):
        assert self.browser.run(f"({TAP})({json.dumps(steps)})")

    def come_back(self):
        self.line.drops = True
        self.line.is_up = True

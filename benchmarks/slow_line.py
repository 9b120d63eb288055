"""How soon a player's main pages can be used, in Chromium, on a slow phone line."""

import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from django.conf import settings
from playwright.sync_api import Browser, BrowserContext, sync_playwright

from benchmarks.club import Club
from benchmarks.server import cookie, free_port, running
from conflicts.services.scenes import start_scene
from tests.disciplines.downtime import open_period

LINE = {"latency": 400, "downloadThroughput": 400_000 / 8, "uploadThroughput": 400_000 / 8}
TARGETS = {"First visit": 2.0, "Later visit": 1.0}  # seconds
ROUNDS = 5
# It is drawn, and its scripts have run.
USABLE = """() => {
  const [drawn] = performance.getEntriesByName("first-contentful-paint");
  const [page] = performance.getEntriesByType("navigation");
  return drawn && Math.max(drawn.startTime, page.domContentLoadedEventEnd) / 1000;
}"""


def _phone(browser: Browser, site: str, session: str) -> BrowserContext:
    # Chromium would not slow down a service worker's requests.
    phone = browser.new_context(viewport={"width": 360, "height": 740}, service_workers="block")
    name, _equals, value = session.partition("=")
    phone.add_cookies([{"name": name, "value": value, "url": site}])
    return phone


def _seconds(phone: BrowserContext, url: str) -> float:
    page = phone.new_page()
    tools = phone.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", {"offline": False, **LINE})
    assert page.goto(url).ok
    assert page.url == url, "it has redirected"
    seconds = page.wait_for_function(USABLE).json_value()
    page.evaluate("document.fonts.ready.then(() => {})")
    page.close()
    return seconds


def run(folder: Path) -> None:
    club = Club(60, 1, folder)
    club.build()
    world = club.start_over()
    open_period(world)
    others = world.chronicle.characters.active().exclude(pk=world.hero.pk)
    start_scene(world.storyteller, "Elysium", [world.hero, *others[:19]])
    session = cookie(world.player)
    paths = {
        "Home": world.url("home"),
        "Character sheet": world.url("sheet", world.hero.pk),
        "Tonight": world.url("tonight"),
    }
    port = free_port()
    site = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "django", "serve", f"--port={port}", "--workers=1"]
    env = {"SENESCHAL_HOME": str(club.home), "SENESCHAL_SECRET_KEY": settings.SECRET_KEY}
    times = defaultdict(list)
    with (
        running(command, port, env=os.environ | env),
        sync_playwright() as playwright,
    ):
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])
        for name, path in [*paths.items()] * ROUNDS:
            with _phone(browser, site, session) as phone:
                for visit in TARGETS:
                    times[name, visit].append(_seconds(phone, site + path))
    print("| Page |", " | ".join(f"{x}, {most:.0f} s" for x, most in TARGETS.items()), "|")
    print("|---|---|---|")
    for name in paths:
        found = [(median(times[name, visit]), most) for visit, most in TARGETS.items()]
        cells = [f"**{x:.2f} s**" if x > most else f"{x:.2f} s" for x, most in found]
        print(f"| {name} | {' | '.join(cells)} |")

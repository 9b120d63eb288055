"""The size of a phone's pack, and how soon the offline page answers on a slow processor."""

import os
import shutil
from collections import defaultdict
from random import Random
from statistics import median

from django.conf import settings
from django.utils import timezone
from playwright.sync_api import Page, sync_playwright

from benchmarks.server import Server, cookie, fetch, serving
from benchmarks.world import World, build
from characters.services.games import schedule_game
from chronicles.core.links import to
from conflicts.services import conditions, effects, items, trackers
from rulebook.character.sheet import known_powers

MOST_KILOBYTES = 300
MOST_MILLISECONDS = 100
SLOWED = 4
ROUNDS = 15
WAITING = 200  # records that the phone holds already
# From the event until the frame after the page has changed.
TIMED = """async ([selector, typed]) => {
  const control = document.querySelector(selector);
  const changed = new Promise((resolve) =>
    new MutationObserver((_all, observer) => resolve(observer.disconnect())).observe(
      document.getElementById("screen"), { childList: true, subtree: true }));
  await new Promise((resolve) => setTimeout(resolve, 200));
  const start = performance.now();
  if (typed) {
    control.value = typed;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  } else control.click();
  await changed;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
FILL = """async (count) => {
  for (const { id: character, name } of night.pack.characters.slice(-count)) {
    await record(night, "wound", { character, kind: "normal", amount: 1 }, name, [character]);
  }
}"""
DOOR = ".nav [data-screen=door]"
PEOPLE = ".nav [data-screen=people]"
STEPS = [
    ("Open the list of characters", PEOPLE, ""),
    ("Search", "#screen [type=search]", "a"),
    ("Search", "#screen [type=search]", "ward 1"),
    ("Open a character", "#screen a.item", ""),
    ("Tap a wound", "#screen .tracker .kinds button", ""),
    ("Choose an attack", "#screen .options a[href*='does=brawl']", ""),
    ("Choose its target", "#screen a.item", ""),
    ("Record its result", "#screen .results button", ""),
    ("Open the door's list", DOOR, ""),
    ("Check somebody in", "#screen button.here", ""),
]


def _mid_game(world: World) -> None:
    """A third are hurt, a third have a power at work, and a third are armed."""
    admin = world.admin
    dice = Random(0)
    schedule_game(admin, "Court", timezone.localdate(), 200)
    weapons = [slug for slug, x in admin.rules.gear.items() if x.attacks]
    for place, character in enumerate(world.characters):
        if place % 3 == 0:
            trackers.wound(admin, character, 1 + place % 2, "normal")
            conditions.add_condition(admin, character, "prone", "A benchmark")
        elif place % 3 == 1:
            items.create_item(admin, character, name="A weapon", gear=[dice.choice(weapons)])
        else:
            power = dice.choice(known_powers(admin.rules, character.sheet))
            effects.add_effect(
                admin,
                character,
                user=character,
                name=power.name,
                power=power.slug,
                duration="night",
            )


def _cell(value: float, most: float, unit: str) -> str:
    return f"**{value:.0f} {unit}**" if value > most else f"{value:.0f} {unit}"


def _weigh(server: Server, world: World) -> None:
    path = to(world.admin, "api:night-pack")
    headers = {"Cookie": cookie(world.admin)}
    first, *later = [fetch(server.connect(), path, headers) for _round in range(6)]
    assert first.status == 200
    print(f"| A pack of {len(world.characters)} characters | |\n|---|---|")
    print(f"| Gzipped, {MOST_KILOBYTES} kB | {_cell(first.size / 1000, MOST_KILOBYTES, 'kB')} |")
    print(f"| The server's first | {first.seconds:.2f} s |")
    print(f"| A later one | {median(x.seconds for x in later):.2f} s |\n")


def _time(page: Page) -> None:
    page.evaluate(FILL, WAITING)
    page.evaluate(TIMED, [DOOR, ""])
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
    times = defaultdict(list)
    for _round in range(ROUNDS):
        for name, *step in STEPS:
            times[name].append(page.evaluate(TIMED, step))
    print(f"| Slowed {SLOWED} times, {MOST_MILLISECONDS} ms | Median | Worst |\n|---|---|---|")
    for name, found in times.items():
        cells = (_cell(x, MOST_MILLISECONDS, "ms") for x in (median(found), max(found)))
        print(f"| {name} | {' | '.join(cells)} |")


def run(size: int) -> None:
    world = build(size)
    _mid_game(world)
    name, _equals, value = cookie(world.admin).partition("=")
    tonight = to(world.admin, "tonight")
    with serving(workers=1) as server:
        _weigh(server, world)
        site = f"http://127.0.0.1:{server.port}"  # which browsers trust as they do HTTPS
        with sync_playwright() as playwright:
            # A profile on disk, so that each record is really written there.
            phone = playwright.chromium.launch_persistent_context(
                settings.HOME / "phone",
                executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")),
                args=["--no-proxy-server"],
                viewport={"width": 360, "height": 740},
            )
            phone.add_cookies([{"name": name, "value": value, "url": site}])
            page = phone.new_page()
            page.goto(site + tonight)
            page.locator("#ready .good").wait_for(timeout=120_000)
            phone.set_offline(True)
            page.reload()
            page.locator("#screen a.item").first.wait_for()
            _time(page)

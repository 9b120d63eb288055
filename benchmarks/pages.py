"""How long pages take, against a floor that is measured in the same run."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from random import Random
from statistics import median

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from benchmarks.server import Server, cookie, fetch, serving
from benchmarks.world import World, build
from chronicles.core.links import to
from chronicles.core.services import locked
from chronicles.models import Member
from chronicles.services.accounts import make_token
from conflicts.services.attention import record_attention
from conflicts.services.effects import add_effect
from conflicts.services.scenes import start_scene
from rulebook.character.sheet import known_powers

WARM_UP = 10
AUDITS = 3


@dataclass
class Probe:
    name: str
    target: float | None  # times the floor
    path: str
    headers: dict[str, str]
    body: str = ""
    status: int = 200
    is_first_view: bool = False
    is_unchanged: bool = False

    def expire_cached_pages(self) -> None:
        """As any change to the chronicle does, in every worker."""
        with locked(Member.objects.filter(chronicle=resolve(self.path).kwargs["chronicle_id"])[0]):
            pass

    def queries(self) -> int:
        method = "POST" if self.body else "GET"
        headers = self.headers | {"Host": "localhost"}
        for _first_fills_caches in range(2):
            if self.is_first_view:
                self.expire_cached_pages()
            with CaptureQueriesContext(connection) as asked:
                Client().generic(method, self.path, self.body, "application/json", headers=headers)
        return len(asked)


def _probes(world: World, server: Server) -> list[Probe]:
    admin = world.admin
    (hero, rival, *_rest) = world.characters
    assert admin.user
    cast = world.characters[:40]
    scene = start_scene(admin, "Elysium", cast)
    for one, other in zip(cast[:20], cast[20:], strict=True):
        record_attention(admin, scene, one, other, "conversation")
    for one, other in zip(cast[:10], cast[30:], strict=True):
        add_effect(admin, user=one, target=other, name="Awed", duration="hours:3")
    player = {"Cookie": cookie(hero.player)}
    staff = {"Cookie": cookie(admin)}
    token = make_token(admin.user, "benchmark").key
    program = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
    sides = [
        {"character": str(x.pk), "power": known_powers(admin.rules, x.sheet)[0].slug}
        for x in (hero, rival)
    ]
    tonight = to(admin, "tonight")
    seen = re.findall(r"\?seen=\w+", fetch(server.connect(), tonight, player).body.decode())[0]
    sheet = to(admin, "sheet", hero.pk)
    ledger = to(admin, "ledger", hero.pk)
    preview = f"/api/v1/chronicles/{admin.chronicle_id}/clashes/preview/"
    return [
        Probe("Floor", None, "/floor", player),
        Probe("Character sheet, first view", 3.3, sheet, player, is_first_view=True),
        Probe("Character sheet, unchanged", 1.7, sheet, player, is_unchanged=True),
        Probe("Player's XP, first view", 3.3, ledger, player, is_first_view=True),
        Probe("Player's XP, unchanged", 1.7, ledger, player, is_unchanged=True),
        Probe("Learning", 8, to(admin, "learn", hero.pk) + "?discipline=dominate", player),
        Probe("Player's home", 8, to(admin, "home"), player),
        Probe("Court", 8, to(admin, "court"), player),
        Probe("Staff character list", 8, to(admin, "roster"), staff),
        Probe("The same, searched", 8, to(admin, "roster") + "?q=ward+7", staff),
        Probe("Staff XP balances", 8, to(admin, "balances"), staff),
        Probe("Awarding XP", 8, to(admin, "award"), staff),
        Probe("Queue", 8, to(admin, "downtime"), staff),
        Probe("Staff home", 8, to(admin, "home"), staff),
        Probe("Scene board of 40", 8, to(admin, "scene", scene.pk), staff),
        Probe("A phone in that scene", 8, tonight, player),
        Probe("Clash preview", 8, preview, program, json.dumps({"contestants": sides})),
        Probe("Unchanged poll", 1.2, tonight + seen, player | {"HX-Request": "true"}, status=204),
    ]


def _first_visit(server: Server, sheet: Probe) -> float:
    """Kilobytes as sent, for the page and all that it loads but fonts."""
    link = server.connect()
    page = fetch(link, sheet.path, sheet.headers)
    loaded = re.findall(
        r'<(?:link|script|img|use)\b[^>]*?(?:href|src)="([^"#]+)', page.body.decode()
    )
    assert all(path.startswith("/") for path in loaded), "something comes from another host"
    return (page.size + sum(fetch(link, path, {}).size for path in set(loaded))) / 1000


def compare(server: Server, probes: dict[str, list[Probe]], rounds: int) -> None:
    """Prints a column for each list, which begins with the floor."""
    # Several connections, to reach both workers. Pages and columns are shuffled, so that noise
    # and a warm processor cache fall on all alike.
    links = [server.connect() for _link in range(4)]
    times = defaultdict(list)
    visits = [(column, probe) for column in probes for probe in probes[column]]
    for turn in range(WARM_UP + rounds):
        for column, probe in Random(turn).sample(visits, len(visits)):
            if probe.is_first_view:
                probe.expire_cached_pages()
            elif probe.is_unchanged:
                fetch(links[turn % 4], probe.path, probe.headers)  # it may just have been expired
            reply = fetch(links[turn % 4], probe.path, probe.headers, probe.body)
            assert reply.status == probe.status, (probe.name, reply.status)
            times[column, probe.name] += [reply.seconds * 1000] * (turn >= WARM_UP)

    print(
        f"| Page | Queries | Target | {' | '.join(probes)} |\n" + "|---" * (3 + len(probes)) + "|"
    )
    for probe in [*probes.values()][-1]:
        pairs = [(median(times[x, probe.name]), median(times[x, "Floor"])) for x in probes]
        cells = " | ".join(f"{ms:.1f} ms, {ms / floor:.1f} ×" for ms, floor in pairs)
        target = f"{probe.target} ×" if probe.target else ""
        print(f"| {probe.name} | {probe.queries()} | {target} | {cells} |")


def run(sizes: list[int], rounds: int) -> None:
    worlds = {size: build(size) for size in sizes}
    with serving() as server:
        probes = {f"{size:,} characters": _probes(x, server) for size, x in worlds.items()}
        compare(server, probes, rounds)
        memory = server.megabytes()
        audits = []
        for size, world in worlds.items():
            staff = {"Cookie": cookie(world.admin)}
            path = to(world.admin, "audit")
            replies = [fetch(server.connect(), path, staff) for _turn in range(AUDITS)]
            assert b"All is well" in replies[0].body, size
            audits.append(f"{median(x.seconds for x in replies):.2f} s")
        print(f"| Full audit | | | {' | '.join(audits)} |")
        sheet = next(iter(probes.values()))[1]
        print(f"\nFirst visit to a sheet: {_first_visit(server, sheet):.1f} kB")
        print(f"Server memory: {memory:.0f} MB, and {server.megabytes():.0f} MB after the audits")

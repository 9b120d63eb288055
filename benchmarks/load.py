"""A convention on loopback: phones polling in scenes of 20, while storytellers run the night."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Any

from django.conf import settings
from django.db import transaction

from benchmarks.server import cookie, proxy, serving
from benchmarks.world import World, analyse, build
from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member
from chronicles.services.accounts import make_token
from conflicts.models import Activation, Challenge, Clash, Deed, Scene
from conflicts.services.effects import add_effect
from conflicts.services.scenes import start_scene
from rulebook.character.sheet import known_powers
from rulebook.play.challenges import THROWS

IN_A_SCENE = 20
EFFECTS = 30
ARRIVALS_A_SECOND = 25
KINDS = ("power", "attack", "tracker", "undo", "clash")
WITH_MODIFIERS = ("prowess", "puissance", "staggering-strike", "enduring-beasts", "adaptability")
WITH_OUTCOMES = ("cauldron-of-blood", "dread-gaze", "earth-shock", "theft-of-vitae")
LOCUST = ".venv/locust/bin/locust"
BEGUN = settings.HOME / "begun"
Room = tuple[Scene, list[Character], list[Deed]]


def _room(admin: Member, cast: list[Character], dice: Random) -> Room:
    scene = start_scene(admin, f"With {cast[0]}", cast)
    deeds = []
    for n in range(EFFECTS):
        user, target = dice.sample(cast, 2)
        facts: dict[str, Any] = {"name": f"Effect {n}", "duration": "hours:3", "revealed": n % 2}
        if n % 3 == 0:
            facts["power"] = dice.choice(WITH_MODIFIERS)
        deeds.append(add_effect(admin, target, user=user, scene=scene, **facts).began_by)
    return scene, cast, deeds


def _action(admin: Member, kind: str, room: Room, dice: Random) -> tuple[str, dict[str, Any]]:
    def power(who: Character) -> str:
        known = known_powers(admin.rules, who.sheet)
        return dice.choice([x.slug for x in known if x.duration != "passive"])

    scene, cast, deeds = room
    one, other = dice.sample(cast, 2)
    if kind == "power":
        used = dice.choice([power(one), dice.choice(WITH_OUTCOMES)])
        use = {"character": one.pk, "power": used, "targets": [other.pk], "openly": True}
        return f"scenes/{scene.pk}/activations/", use | {"succeeded": True, "had_attention": True}
    if kind == "attack":
        blow = {"character": one.pk, "target": other.pk, "attack": "brawl", "scene": scene.pk}
        return "challenges/", blow | {"throw": dice.choice(THROWS)}
    if kind == "tracker":
        return f"characters/{one.pk}/damage/", {"amount": 1, "kind": "normal"}
    if kind == "undo":
        return f"deeds/{deeds.pop().pk}/undo/", {}
    sides = [{"character": x.pk, "power": power(x), "aware": True} for x in (one, other)]
    return "clashes/", {"contestants": sides, "scene": scene.pk}


@transaction.atomic
def _plan(world: World, seconds: int, rate: int) -> dict[str, Any]:
    admin = world.admin
    everyone = world.characters
    dice = Random(1)
    actions = []
    assert admin.user
    starts = range(0, len(everyone), IN_A_SCENE)
    rooms = [_room(admin, everyone[x : x + IN_A_SCENE], dice) for x in starts]
    screens = [{"path": to(admin, "tonight"), "cookie": cookie(x.player)} for x in everyone]
    screens += [{"path": to(admin, "scene", x[0].pk), "cookie": cookie(admin)} for x in rooms]
    for kind in islice(cycle(KINDS), rate * (seconds + 1)):
        path, body = _action(admin, kind, dice.choice([x for x in rooms if x[2]]), dice)
        # Random play breaks rules, such as by using a power while starving.
        body["override"] = "A storyteller’s call"
        actions.append((kind, f"/api/v1/chronicles/{admin.chronicle_id}/{path}", body))
    token = f"Token {make_token(admin.user, 'load').key}"
    return {
        "screens": screens,
        "actions": actions,
        "token": token,
        "seconds": seconds,
        "rate": rate,
    }


def _stored(admin: Member) -> Counter[str]:
    here = {"chronicle": admin.chronicle}
    fought = Challenge.objects.filter(**here)
    hurt = Deed.objects.filter(**here, text__contains=" took ").exclude(
        pk__in=fought.values("deed")
    )
    return Counter(
        power=Activation.objects.filter(**here).count(),
        attack=fought.count(),
        tracker=hurt.count(),
        undo=Deed.objects.filter(**here).exclude(undone_at=None).count(),
        clash=Clash.objects.filter(**here, noticed=False).count(),
    )


def _hold(plan: dict[str, Any], proxied: bool) -> tuple[dict[str, Any], float]:
    """What Locust saw, and the servers' megabytes."""
    (settings.HOME / "plan.json").write_text(json.dumps(plan, default=str))
    BEGUN.unlink(missing_ok=True)
    with ExitStack() as running:
        if proxied:
            servers = [running.enter_context(serving(workers=1)) for _server in range(2)]
            port = running.enter_context(proxy(*(x.port for x in servers))).port
        else:
            servers = [running.enter_context(serving())]
            port = servers[0].port
        options = {
            "locustfile": Path(__file__).with_name("locustfile.py"),
            "host": f"http://127.0.0.1:{port}",
            "users": len(plan["screens"]) + plan["rate"],
            "spawn-rate": ARRIVALS_A_SECOND,
            "run-time": len(plan["screens"]) + plan["seconds"],  # in case some phone never gets in
        }
        flags = ["--headless", "--only-summary", *(f"--{k}={v}" for k, v in options.items())]
        quiet = subprocess.DEVNULL
        with subprocess.Popen([LOCUST, *flags], stdout=quiet, stderr=quiet) as locust:
            while proxied and locust.poll() is None and not BEGUN.exists():
                time.sleep(0.2)
            if proxied:
                time.sleep(plan["seconds"] / 2)
                os.kill(servers[0].pid, signal.SIGKILL)
                time.sleep(1)
                servers[0] = running.enter_context(serving(servers[0].port, workers=1))
        memory = sum(x.megabytes() for x in servers)
    return json.loads((settings.HOME / "result.json").read_text()), memory


def _convention(phones: int, seconds: int, rate: int, proxied: bool) -> Iterator[object]:
    plan = _plan(world := build(phones), seconds, rate)
    analyse()
    result, memory = _hold(plan, proxied)
    (settings.HOME / "result.json").unlink()
    for error, times in Counter(result["errors"]).most_common(5):
        print(f"{times} × {error}", file=sys.stderr)
    if not (accepted := Counter(result["accepted"])):
        sys.exit(f"With {phones} phones, the convention never began.")

    def percentile(n: int, kind: str | None = None) -> str:
        times = [ms for what, ms in result["times"] if kind in (None, what)]
        return f"{quantiles(times, n=100)[n - 1]:.0f} ms"

    stored = _stored(world.admin)
    yield from (phones, f"{accepted.total() / seconds:.1f} of {rate}")
    yield f"{len(result['times']) / seconds:.0f}"
    yield from (percentile(n) for n in (50, 95, 99))
    yield f"{sum(what == 'redraw' for what, _ms in result['times'])}, {percentile(95, 'redraw')}"
    yield from (percentile(95, "action"), len(result["errors"]))
    yield "yes" if stored == accepted else f"NO: {stored}, for {accepted}"
    yield from (f"{sum(result['stale'])} of {len(result['stale'])}", f"{memory:.0f} MB")


def run(crowds: list[int], seconds: int, rate: int, proxied: bool) -> None:
    print(
        "| Phones | Actions a second | Requests a second | p50 | p95 | p99 | Changed panels, p95 |",
        end="",
    )
    print(
        " Actions, p95 | Errors | Each stored once | Stale screens | Memory |\n" + "|---" * 12 + "|"
    )
    for phones in crowds:
        cells = list(_convention(phones, seconds, rate, proxied))
        print(f"| {' | '.join(map(str, cells))} |", flush=True)

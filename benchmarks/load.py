"""A convention on loopback: phones polling in scenes of 20, while storytellers record gazes."""

import json
import subprocess
import sys
from collections import Counter
from itertools import permutations
from pathlib import Path
from random import Random
from statistics import quantiles

from django.conf import settings

from benchmarks.server import cookie, serving
from benchmarks.world import World, build
from chronicles.core.web.pages import to
from chronicles.services.accounts import make_token
from conflicts.models import Attention
from conflicts.services.scenes import start_scene
from disciplines.queries.audit.report import audit

IN_A_SCENE, ARRIVALS_A_SECOND = 20, 25


def _plan(world: World, seconds: int) -> dict[str, object]:
    admin, everyone, actions = world.admin, world.characters, []
    assert admin.user
    screens = [{"path": to(admin, "tonight"), "cookie": cookie(x.player)} for x in everyone]
    for start in range(0, len(everyone), IN_A_SCENE):
        cast = everyone[start : start + IN_A_SCENE]
        scene = start_scene(admin, f"Room {start}", cast)
        screens.append({"path": to(admin, "scene", scene.pk), "cookie": cookie(admin)})
        path = f"/api/v1/chronicles/{admin.chronicle_id}/scenes/{scene.pk}/attention/"
        actions += [
            (path, {"character": str(one.pk), "on": str(other.pk), "kind": "gaze"})
            for one, other in permutations(cast, 2)
        ]
    if len(actions) < 5 * seconds:
        sys.exit("So few phones would run out of gazes to record.")
    Random(1).shuffle(actions)
    return {
        "screens": screens,
        "actions": actions,
        "token": f"Token {make_token(admin.user, 'load').key}",
        "seconds": seconds,
    }


def _convention(locust: str, phones: int, seconds: int) -> str:
    world = build(phones)
    plan = json.loads(json.dumps(_plan(world, seconds)))
    (settings.HOME / "plan.json").write_text(json.dumps(plan))
    with serving() as server:
        options = {
            "locustfile": Path(__file__).with_name("locustfile.py"),
            "host": f"http://127.0.0.1:{server.port}",
            "users": len(plan["screens"]) + 5,
            "spawn-rate": ARRIVALS_A_SECOND,
            "run-time": phones + seconds + 60,  # in case some phone never gets in
            "loglevel": "ERROR",
        }
        flags = [f"--{name}={value}" for name, value in options.items()]
        subprocess.run([locust, "--headless", "--only-summary", *flags], capture_output=True)
        memory = server.megabytes()
    result = json.loads((settings.HOME / "result.json").read_text())
    (settings.HOME / "result.json").unlink()

    for error, times in Counter(result["errors"]).most_common(3):
        print(f"{times} × {error}", file=sys.stderr)

    if not result["accepted"]:
        sys.exit(f"With {phones} phones, the convention never began.")

    def percentile(n: int, status: int | None = None) -> str:
        times = [ms for code, ms in result["times"] if status in (None, code)]
        return f"{quantiles(times, n=100)[n - 1]:.0f} ms"

    chronicle = world.admin.chronicle
    stored = [str(x.pk) for x in Attention.objects.filter(chronicle=chronicle)]
    cells = [
        phones,
        f"{len(result['times']) / seconds:.0f}",
        *(percentile(n) for n in (50, 95, 99)),
        len(result["errors"]),
        f"{result['redrawn']}, {percentile(95, 200)}",
        percentile(95, 201),
        f"{len(result['accepted'])}, "
        + ("yes" if sorted(stored) == sorted(result["accepted"]) else "NO"),
        len(audit(chronicle, chronicle.characters.all()).findings),
        f"{memory:.0f} MB",
    ]
    return " | ".join(map(str, cells))


def run(locust: str, crowds: list[int], seconds: int) -> None:
    print("| Phones | Requests a second | p50 | p95 | p99 | Errors | Redraws, p95 |", end=" ")
    print("p95 of actions | Actions, each stored once | Findings | Memory |\n" + "|---" * 11 + "|")
    for phones in crowds:
        print(f"| {_convention(locust, phones, seconds)} |", flush=True)

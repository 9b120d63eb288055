"""Writes what a release stores and offers, which every later release must honour.

    python -m tests.releases.freeze tests/releases/COMMIT

Run it on the release, once on SQLite and once with DATABASE_URL naming an empty PostgreSQL
database. A file that is there already is never written again.
"""

import gzip
import json
import os
import sys
from datetime import timedelta
from pathlib import Path

import django
from django.test.utils import setup_test_environment
from django.utils import timezone


def fill_every_table():
    from chronicles.core import throttle
    from tests.access.table import World
    from tests.access.test_every_url import TABLES
    from tests.cast import Api, signed_in

    world = World()
    for name in ("disciplines", "characters", "chronicles", "files", "conflicts", "court"):
        list(TABLES[name].rows(world))
    world.chronicle.periods.update(closes_at=timezone.now())
    list(TABLES["story"].rows(world))
    staff = Api(world.storyteller)
    period = world.chronicle.periods.latest("created_at")

    def post(path, **body):
        reply = staff.post(path, key=str(body), **body)
        assert reply.status_code < 300, reply.content
        return reply.json()

    unseen = world.vampire("Anna", "nosferatu", obfuscate=["unseen-passage"])
    seer = world.vampire("Boris", "toreador", auspex=["sense-the-unseen"])
    scene = post("scenes/", name="Garden", characters=[unseen, seer])["id"]
    post("activations/", character=unseen, power="unseen-passage", scene=scene, rouse_failures=1)
    sides = [
        {"character": unseen, "effect": unseen.effects.get(), "basis": {"dots": 2}},
        {"character": seer, "power": "sense-the-unseen"},
    ]
    clash = post("clashes/", contestants=sides, scene=scene, wait=True)["id"]
    post(f"clashes/{clash}/settle/", winner=seer)
    post(f"periods/{period.pk}/allowances/", character=world.hero, extra_actions=1)
    post("clans/", name="Ours")
    assert Api(world.admin).patch("discord/", url=TABLES["story"].WEBHOOK).status_code == 200
    signed_in(world.player)
    throttle.first_in(timedelta(hours=1), "a sample")
    return world


def freeze(folder):
    from django.apps import apps
    from django.core.management import call_command
    from django.db import connection

    from tests.cast import Api

    call_command("migrate", verbosity=0)
    world = fill_every_table()
    api = Api(world.admin)
    models = [x for x in apps.get_models(True) if x._meta.app_label not in ("auth", "contenttypes")]
    counts = {x._meta.db_table: x._base_manager.count() for x in models}
    assert all(counts.values()), counts
    files = {
        "rows.json": json.dumps(counts, indent=0).encode(),
        "chronicle.json": api.get("exports/").content,
        "character.json": api.get(f"characters/{world.hero.pk}/export/").content,
        "openapi.json.gz": gzip.compress(api.get("/api/v1/schema/").content),
    }
    folder.mkdir(exist_ok=True)
    if not (backup := folder / f"{connection.vendor}.zip").exists():
        call_command("backup", backup)
    for name, content in files.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(content)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ["SENESCHAL_SECRET_KEY"] = "kept out of the backup"
    django.setup()
    setup_test_environment()
    freeze(Path(sys.argv[1]))

"""Prints the tables of docs/performance.md. It uses SQLite, in a folder that is thrown away."""

import argparse
import os
import tempfile

import django
from django.core.management import call_command

parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
parser.add_argument("what", nargs="?", choices=["pages", "load"], default="pages")
parser.add_argument("sizes", nargs="*", type=int, help="characters, or phones")
parser.add_argument("--seconds", type=int, default=120, help="of load")
asked = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="seneschal-bench-") as home:
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(SENESCHAL_HOME=home, DJANGO_SETTINGS_MODULE="benchmarks.settings")
    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks import load, pages

    if asked.what == "load":
        load.run(".venv/locust/bin/locust", asked.sizes or [500], asked.seconds)
    else:
        pages.run(asked.sizes or [100, 1000, 10_000])

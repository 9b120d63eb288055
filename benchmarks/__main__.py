"""Prints the tables of docs/performance.md. It uses SQLite, in a folder that is thrown away."""

import argparse
import os
import tempfile

import django
from django.core.management import call_command

parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
parser.add_argument(
    "what", nargs="?", choices=["pages", "search", "load", "files", "delivery"], default="pages"
)
parser.add_argument("sizes", nargs="*", type=int, help="characters, or phones")
parser.add_argument(
    "--database", metavar="URL", help="an empty PostgreSQL database to use and fill"
)
parser.add_argument("--rounds", type=int, default=200, help="of pages")
parser.add_argument("--seconds", type=int, default=120, help="of load")
parser.add_argument("--actions", type=int, default=10, help="a second, under load")
parser.add_argument("--proxied", action="store_true", help="load two servers behind Caddy")
parser.add_argument("--against", default="bf95406", help="the commit that files are compared with")
asked = parser.parse_args()
if asked.database and asked.what == "files":
    parser.error("files are timed on SQLite only")
with tempfile.TemporaryDirectory(prefix="seneschal-bench-") as home:
    os.environ.update(SENESCHAL_HOME=home, DJANGO_SETTINGS_MODULE="benchmarks.settings")
    os.environ["DATABASE_URL"] = asked.database or ""
    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks import delivery, files, load, pages, search

    if asked.what == "load":
        load.run(asked.sizes or [750], asked.seconds, asked.actions, asked.proxied)
    elif asked.what == "files":
        files.run(asked.sizes or [1000], asked.against)
    elif asked.what == "delivery":
        delivery.run(asked.sizes[0] if asked.sizes else 1000)
    elif asked.what == "search":
        search.run(asked.rounds)
    else:
        pages.run(asked.sizes or [100, 1000, 10_000], asked.rounds)

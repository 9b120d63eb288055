"""Prints the tables of docs/performance.md. It uses SQLite, in a folder that is thrown away."""

import argparse
import os
import tempfile
from pathlib import Path

import django
from django.core.management import call_command

parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
benchmarks = ["pages", "everything", "slow-line", "search", "load", "files", "delivery", "pack"]
parser.add_argument("what", nargs="?", choices=benchmarks, default="pages")
parser.add_argument("sizes", nargs="*", type=int, help="characters, or phones")
parser.add_argument(
    "--database", metavar="URL", help="an empty PostgreSQL database to use and fill"
)
parser.add_argument("--rounds", type=int, default=200, help="of pages")
parser.add_argument("--seconds", type=int, default=120, help="of load")
parser.add_argument("--actions", type=int, default=10, help="a second, under load")
parser.add_argument("--proxied", action="store_true", help="load two servers behind Caddy")
parser.add_argument("--against", default="bf95406", help="the commit that files are compared with")
parser.add_argument("--only", default="", metavar="REGEX", help="of everything: the rows to time")
parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the clubs, to use them again")
asked = parser.parse_args()
if asked.database and asked.what in ("files", "everything", "slow-line"):
    parser.error(f"`{asked.what}` runs on SQLite only")
with tempfile.TemporaryDirectory(prefix="seneschal-bench-") as home:
    os.environ.update(SENESCHAL_HOME=home, DJANGO_SETTINGS_MODULE="benchmarks.settings")
    os.environ["DATABASE_URL"] = asked.database or ""
    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks import delivery, files, load, pages, search

    if asked.what == "load":
        load.run(asked.sizes or [750], asked.seconds, asked.actions, asked.proxied)
    elif asked.what == "everything":
        from benchmarks import everything  # it needs the tests, and what they need

        everything.run(asked.sizes or [60, 600], asked.only, asked.keep or Path(home))
    elif asked.what == "slow-line":
        from benchmarks import slow_line

        slow_line.run(asked.keep or Path(home))
    elif asked.what == "pack":
        from benchmarks import pack

        pack.run(asked.sizes[0] if asked.sizes else 300)
    elif asked.what == "files":
        files.run(asked.sizes or [1000], asked.against)
    elif asked.what == "delivery":
        delivery.run(asked.sizes[0] if asked.sizes else 1000)
    elif asked.what == "search":
        search.run(asked.rounds)
    else:
        pages.run(asked.sizes or [100, 1000, 10_000], asked.rounds)

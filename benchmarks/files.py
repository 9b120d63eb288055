"""Times imports, exports, printing and the audit, here and in an earlier commit, turn about."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from django.conf import settings
from openpyxl import Workbook

from exchange.reading.limits import MAX_CHARACTERS, MAX_ENTRIES

ROOT = Path(__file__).resolve().parent.parent
ENTRIES_EACH = 20
RATED = [
    *("Strength", "Dexterity", "Stamina", "Charisma", "Manipulation", "Composure", "Wits"),
    *("Athletics", "Brawl", "Stealth", "Etiquette", "Insight", "Occult", "Politics"),
    *("Dominate", "Fortitude", "Presence"),
]
POWERS = "Compel, Mesmerize, Cloud Memory, Toughness, Resiliency, Awe, Daunt"
FOUND = """
from chronicles.services import accounts, chronicles
user = accounts.ensure_founder("bench")
print(chronicles.create_chronicle(user, name="Bench", ruleset="lotn", time_zone="UTC").chronicle_id)
"""
ENTRIES = "from characters.models import Entry; print(Entry.objects.filter(chronicle='%s').count())"
WORLD = "from benchmarks.world import build; print(build(%d).admin.chronicle_id)"
PAGE = """
import time
from django.test import Client
from chronicles.models import Member
member = Member.objects.get(chronicle="%s", role="admin")
client = Client(HTTP_HOST="localhost")
client.force_login(member.user)
for _first_loads_code in range(2):
    start = time.perf_counter()
    reply = client.get(f"/c/{member.chronicle_id}/%s")
print(time.perf_counter() - start)
assert %s, reply.status_code
"""
SHEETS = (
    "paper/print/?document=sheets&who=everyone",
    r'reply.content.count(b"/Type /Page\n") == 120',
)
AUDIT = "audit/", 'b"All is well" in reply.content or b"The books are clean" in reply.content'
ROUNDS = 3


def tables(count: int, entries_each: int) -> dict[str, list[list[object]]]:
    dice = random.Random(count)
    names = [f"Łucja Woźniak {n}" for n in range(count)]
    roster = [["Name", "Clan", *RATED, "Powers", "Merits"]]
    roster += [
        [name, "Ventrue", *("●" * dice.randint(2, 4) for _ in RATED), POWERS, "Haven 2, Herd 1"]
        for name in names
    ]
    log = [["Date", "Character", "XP", "Reason"]]
    log += [
        [date(2024, 1, 6) + timedelta(weeks=2 * n), name, -3 if n % 3 == 2 else 2.5, f"Game {n}"]
        for n in range(entries_each)
        for name in names
    ]
    return {"roster": roster, "log": log}


def write(folder: Path, count: int, entries_each: int = ENTRIES_EACH) -> None:
    book = Workbook(write_only=True)
    for name, rows in tables(count, entries_each).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "game.xlsx")


@dataclass
class Install:
    """One commit's code, with a database of its own."""

    code: Path
    home: Path

    def run(self, *words: object) -> str:
        command = [sys.executable, "manage.py", *map(str, words)]
        env = os.environ | {"SENESCHAL_HOME": str(self.home), "PYTHONPATH": str(self.code)}
        env |= {"DJANGO_SETTINGS_MODULE": "larp.settings", "DATABASE_URL": ""}
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled only once
        done = subprocess.run(command, cwd=self.code, env=env, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout.strip()

    def python(self, code: str) -> str:
        return self.run("shell", "-v0", "-c", code)

    def timed(self, *words: object) -> float:
        """From start to exit."""
        start = time.perf_counter()
        self.run(*words)
        return time.perf_counter() - start

    def longest_wait(self, *words: object) -> float:
        """For the write lock, by somebody who taps ten times a second meanwhile."""
        database = sqlite3.connect(self.home / "seneschal.sqlite3", timeout=600)
        waits = []
        with ThreadPoolExecutor() as pool, closing(database):
            job = pool.submit(self.run, *words)
            while not wait([job], 0.1).done:
                start = time.perf_counter()
                database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                waits.append(time.perf_counter() - start)
            job.result()
        return max(waits)


def _jobs(install: Install, folder: Path, size: int) -> Iterator[tuple[str, float]]:
    """Each round starts from an empty database."""
    shutil.rmtree(install.home, ignore_errors=True)
    install.run("migrate")
    first, second, third, fourth, small = (install.python(FOUND) for _chronicle in range(5))
    book = folder / str(size) / "game.xlsx"
    export = install.home / "export"
    job = f"Import of {size:,} characters and {size * ENTRIES_EACH:,} entries"
    yield job, install.timed("import", first, book)
    assert install.python(ENTRIES % first) == str(size * (ENTRIES_EACH + 1)), "rows were lost"
    yield "The longest that a tap waits for it", install.longest_wait("import", second, book)
    yield "Complete export of that", install.timed("export", first, export)
    yield "Import of that export", install.timed("import", third, export)
    yield "The longest that a tap waits for that", install.longest_wait("import", fourth, export)
    install.run("import", small, folder / "60" / "game.xlsx")
    yield "60 printed sheets", float(install.python(PAGE % (small, *SHEETS)))
    audited = install.python(WORLD % size)
    yield f"Audit of {size:,}", float(install.python(PAGE % (audited, *AUDIT)))


def _wait_at_the_limits(install: Install, folder: Path) -> float:
    """For the largest whole chronicle that the page takes. Each sheet opens with an entry."""
    write(folder, MAX_CHARACTERS, MAX_ENTRIES // MAX_CHARACTERS - 1)
    first, second = (install.python(FOUND) for _chronicle in range(2))
    install.run("import", first, folder / "game.xlsx")
    install.run("export", first, folder / "export")
    return install.longest_wait("import", second, folder / "export")


def run(sizes: list[int], against: str) -> None:
    folder = settings.HOME
    earlier = subprocess.run(["git", "archive", against], cwd=ROOT, capture_output=True, check=True)
    (folder / against).mkdir()
    subprocess.run(["tar", "-x", "-C", folder / against], input=earlier.stdout, check=True)
    installs = [Install(folder / against, folder / "then"), Install(ROOT, folder / "now")]
    for size in {60, *sizes}:
        (folder / str(size)).mkdir()
        write(folder / str(size), size)
    print(f"| Job | `{against}` | Now | Faster by |\n" + "|---" * 4 + "|")
    for size in sizes:
        times = defaultdict[str, tuple[list[float], ...]](lambda: ([], []))
        for _round in range(ROUNDS):
            for pair in zip(*(_jobs(x, folder, size) for x in installs), strict=True):
                for (_job, seconds), found in zip(pair, times[pair[0][0]], strict=True):
                    found.append(seconds)
        for job, found in times.items():
            then, now = map(median, found)
            print(f"| {job} | {then:.2f} s | {now:.2f} s | {then / now:.1f} × |")
    waited = _wait_at_the_limits(installs[1], folder)
    print(f"\nThe longest that a tap waits for a whole chronicle at the limits: {waited:.2f} s")

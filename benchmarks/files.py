"""Times imports, exports and printing, each in a process of its own: `python benchmarks/files.py`.

Runs on SQLite in a folder that is thrown away, or on the empty database that DATABASE_URL names.
Exits with 1 if a target is missed.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from openpyxl import Workbook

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
PRINT = """
from django.test import Client
from chronicles.models import Member
member = Member.objects.get(chronicle="%s")
client = Client(HTTP_HOST="localhost")
client.force_login(member.user)
reply = client.get(f"/c/{member.chronicle_id}/paper/print/?document=sheets&who=everyone")
assert reply.content.count(b"/Type /Page\\n") == 120, reply.status_code
"""


def tables(count: int) -> dict[str, list[list[object]]]:
    dice, names = random.Random(count), [f"Łucja Woźniak {n}" for n in range(count)]
    roster = [["Name", "Clan", *RATED, "Powers", "Merits"]]
    roster += [
        [name, "Ventrue", *("●" * dice.randint(2, 4) for _ in RATED), POWERS, "Haven 2, Herd 1"]
        for name in names
    ]
    log = [["Date", "Character", "XP", "Reason"]]
    log += [
        [date(2024, 1, 6) + timedelta(weeks=2 * n), name, -3 if n % 3 == 2 else 2.5, f"Game {n}"]
        for n in range(ENTRIES_EACH)
        for name in names
    ]
    return {"roster": roster, "log": log}


def write(folder: Path, count: int) -> Path:
    book = Workbook(write_only=True)
    for name, rows in tables(count).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    book.save(path := folder / "game.xlsx")
    return path


def seneschal(*words: object) -> tuple[str, float, float]:
    """Its output, its seconds from start to exit, and its peak resident megabytes."""
    command = [sys.executable, str(ROOT / "manage.py"), *map(str, words)]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    output = process.stdout.read()
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(output)
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return output, time.perf_counter() - started, usage.ru_maxrss / unit


def chronicle() -> str:
    return seneschal("shell", "-v0", "-c", FOUND)[0].strip()


def measure(job: str, *words: object) -> tuple[float, float]:
    _output, seconds, megabytes = seneschal(*words)
    print(f"| {job} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)
    return seconds, megabytes


def main(folder: Path, largest: int) -> bool:
    os.environ["SENESCHAL_HOME"] = str(folder / "home")
    seneschal("migrate")
    print("| Job | Time | Peak memory |\n|---|---|---|")
    seneschal("import", small := chronicle(), write(folder, 60))
    printing, _megabytes = measure("Print 60 sheets", "shell", "-c", PRINT % small)
    found = {}
    for count in (1000, largest):
        size = f"{count:,} characters, {count * ENTRIES_EACH:,} entries"
        file, source = write(folder, count), chronicle()
        found[count] = measure(f"Import XLSX: {size}", "import", source, file)
        seneschal("import", target := chronicle(), folder / "roster.csv")
        measure("The log alone, as CSV", "import", target, folder / "log.csv")
        measure("Complete export", "export", source, folder / "export")
        measure("Import of that export", "import", chronicle(), folder / "export")
    measure("Backup of all the above", "backup", folder / "backup.zip")
    (seconds, megabytes), (at_scale, _megabytes) = found[1000], found[largest]
    return (
        seconds < 30 and megabytes < 300 and at_scale <= seconds * largest / 1000 and printing < 10
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", type=int, default=5000, help="characters in the second round")
    with tempfile.TemporaryDirectory() as scratch:
        met = main(Path(scratch), parser.parse_args().largest)
    print("Every target is met." if met else "A target is missed.")
    sys.exit(not met)

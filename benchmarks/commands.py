"""Times each command on a club, from its start to its exit, or to a server's first answer."""

import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence

from django.core.management import get_commands

from benchmarks import files
from benchmarks.club import Club
from benchmarks.server import free_port, running

# Its words, and the input with which it may grow. A command that is not here is given no words.
COMMANDS = {
    "audit": ("{chronicle}", "books"),
    "backup": ("{home}/backup.zip", "rows"),
    "demo": ("--port={port} --workers=1", ""),
    "export": ("{chronicle} {home}/export.json", "rows"),
    "import": ("{chronicle} {home}/game.xlsx", ""),
    "reset_link": ("pia", ""),
    "restore": ("{home}/backup.zip --replace", "rows"),
    "sendtestemail": ("--managers", ""),  # of whom there are none
    "serve": ("--port={port} --workers=1", ""),
    "token": ("pia", ""),
}


def _seconds(club: Club, name: str) -> float:
    chronicle = club.start_over().admin.chronicle_id
    club.connection.close()
    port = free_port()
    env = os.environ | {"SENESCHAL_HOME": str(club.home)}

    def line(name: str) -> list[str]:
        words = shlex.split(COMMANDS.get(name, ("", ""))[0])
        given = [x.format(chronicle=chronicle, home=club.home, port=port) for x in words]
        return [sys.executable, str(files.ROOT / "manage.py"), name, *given]

    if name == "import":
        files.write(club.home, 60)
    if name == "restore" and not (club.home / "backup.zip").exists():
        subprocess.run(line("backup"), env=env, capture_output=True, check=True)
    start = time.perf_counter()
    if name in ("serve", "demo"):
        with running(line(name), port, env=env):
            return time.perf_counter() - start
    done = subprocess.run(line(name), env=env, capture_output=True, text=True)
    if done.returncode and "Mail is off" not in done.stderr:  # which `sendtestemail` says
        print(f"- seneschal {name} FAILED, so its time means nothing: {done.stderr}")
    return time.perf_counter() - start


def timings(clubs: Sequence[Club], only: str) -> Iterator[tuple[str, str, list[float]]]:
    """Each command's title, the input with which it may grow, and its seconds in each club."""
    for name in sorted(name for name, app in get_commands().items() if app == "larp"):
        if re.search(only, title := f"seneschal {name}"):
            yield title, COMMANDS.get(name, ("", ""))[1], [_seconds(club, name) for club in clubs]

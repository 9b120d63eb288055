"""Starting the program again, since settings are read only once."""

import os
import signal
import subprocess
import sys
from typing import NoReturn

from hosting.restarts import EXIT_STATUS


class Restart(Exception):
    """Raised once the server has stopped, so that its locks are let go on the way out."""


def own_program() -> list[str]:
    """The command line that ran `seneschal`, without its arguments."""
    return [sys.executable, *sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]]


def start_again(environment: dict[str, str]) -> NoReturn:
    if environment.get("SENESCHAL_LAPTOP_PORT"):
        sys.exit(EXIT_STATUS)
    command = [*own_program(), *sys.argv[1:]]
    sys.stdout.flush()
    if sys.platform == "win32":  # where one program cannot become another
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)

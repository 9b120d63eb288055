"""Runs `seneschal ARGS` from this checkout; with no command, the demo."""

import os
import signal
import subprocess
import sys

from install import PYTHON, ROOT, install

DEMO_FLAGS = ("--port", "--lan", "--fresh", "--workers")


def run(arguments: list[str]) -> None:
    install("requirements.txt")
    if not arguments or arguments[0].startswith(DEMO_FLAGS):
        arguments = ["demo", *arguments]
    command = [str(PYTHON), str(ROOT / "manage.py"), *arguments]
    if sys.platform == "win32":
        # There one program cannot become another. Ctrl+C reaches both, and is the server's to obey.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    run(sys.argv[1:])

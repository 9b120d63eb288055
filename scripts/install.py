"""Installs the pinned packages of one requirements file into .venv, unless that is done already."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(requirements: str) -> None:
    wanted = ROOT / requirements
    installed = FOLDER / requirements
    if installed.exists() and installed.read_bytes() == wanted.read_bytes():
        return
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Seneschal needs Python 3.11 or later. Install one, or set PYTHON to one.")
    print(f"Installing {requirements} into .venv", file=sys.stderr, flush=True)
    if not any(PYTHON.parent.glob("pip*")):
        venv.create(FOLDER, with_pip=True, symlinks=sys.platform != "win32")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(wanted)], stdout=sys.stderr):
        sys.exit("That could not be installed. The first start needs the internet.")
    shutil.copyfile(wanted, installed)


if __name__ == "__main__":
    install(sys.argv[1])

"""Installs the pinned packages of one requirements file into .venv, unless that is done already."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _has_python() -> bool:
    """It is gone if the Python that made .venv has been removed, or .venv is another system's."""
    try:
        return subprocess.run([str(PYTHON), "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def install(requirements: str) -> None:
    wanted = ROOT / requirements
    installed = FOLDER / requirements
    has_python = _has_python()
    if has_python and installed.exists() and installed.read_bytes() == wanted.read_bytes():
        return
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Seneschal needs Python 3.11 or later. Install one, or set PYTHON to one.")
    print(f"Installing {requirements} into .venv. This takes a minute or two.", file=sys.stderr)
    if not (has_python and any(PYTHON.parent.glob("pip*"))):
        venv.create(FOLDER, clear=not has_python, with_pip=True, symlinks=sys.platform != "win32")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(wanted)], stdout=sys.stderr):
        sys.exit("That could not be installed. The first start needs the internet.")
    shutil.copyfile(wanted, installed)


if __name__ == "__main__":
    install(sys.argv[1])

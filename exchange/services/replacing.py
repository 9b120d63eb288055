"""Writing a file that appears whole, or not at all."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "seneschal-unfinished-"
ABANDONED_SECONDS = 24 * 3600


def _sweep(folder: Path) -> None:
    """Removes folders that a crash left behind."""
    for old in folder.glob(f"{PREFIX}*"):
        with suppress(OSError):
            if old.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                shutil.rmtree(old)


@contextmanager
def scratch_folder(within: Path) -> Iterator[Path]:
    """It is removed even on SIGTERM, when Python would otherwise exit with no clean-up."""
    _sweep(within)
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main = threading.current_thread() is threading.main_thread()
    abrupt = [x for x in endings if in_main and signal.getsignal(x) == signal.SIG_DFL]
    for ending in abrupt:
        signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
    try:
        with tempfile.TemporaryDirectory(prefix=PREFIX, dir=within) as folder:
            yield Path(folder)
    finally:
        for ending in abrupt:
            signal.signal(ending, signal.SIG_DFL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields the file to write, which only its owner may read: it holds a game's secrets."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        yield path
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}.")
    with scratch_folder(path.parent) as folder:
        (draft := folder / path.name).touch(0o600)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())  # some disks say only now that they are full
        draft.replace(path)

"""Where an installation keeps its database, its settings and its secret key."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.files import locks


def home_folder() -> Path:
    folder = Path(os.environ.get("SENESCHAL_HOME") or platformdirs.user_data_dir("seneschal"))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        _make_key(path)
    return path.read_text().strip()


def _make_key(path: Path) -> None:
    """Under a lock, so that two commands started together agree on one key."""
    with path.with_suffix(".lock").open("a") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if path.exists():
            return
        # Written aside, so that nobody reads half of it. Only its owner can read a temporary file.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        os.replace(draft.name, path)

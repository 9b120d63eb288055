"""How the backups and the last restore went. It is in a file, which a restore leaves alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import pydantic
from django.conf import settings
from django.core.files import locks

FILE = "backup-status.json"
# Always written over at this size, so that a full disk still has room to say that it is full.
SIZE = 16_384
LONGEST_FAILURE = 500


class Status(pydantic.BaseModel):
    looked_in_run: str = ""  # the run of the server that last looked for anything new
    tried_at: datetime | None = None
    failure: str = ""
    copied_at: datetime | None = None
    copy_failure: str = ""
    checked_at: datetime | None = None
    checked_name: str = ""
    check_failure: str = ""
    restored_at: datetime | None = None
    restore_failure: str = ""


def read() -> Status:
    try:
        return Status.model_validate_json((settings.HOME / FILE).read_bytes())
    except (FileNotFoundError, pydantic.ValidationError):
        return Status()


def reason(error: Exception) -> str:
    words = str(error)
    if isinstance(error, OSError) and error.strerror:  # without “[Errno 28]”
        words = f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    return words[:LONGEST_FAILURE] or type(error).__name__


@contextmanager
def changing() -> Iterator[Status]:
    """One worker at a time, so this is also the lock on the backups themselves."""
    path = settings.HOME / FILE
    with (settings.HOME / "backup.lock").open("a") as lock:
        locks.lock(lock, locks.LOCK_EX)
        status = read()
        before = status.model_copy()
        try:
            yield status
        finally:
            if status != before:
                path.touch(0o600)
                with path.open("r+b") as file:
                    file.write(status.model_dump_json().encode().ljust(SIZE))

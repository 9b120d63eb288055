"""Moving SQLite's write-ahead log into the database file.

SQLite would do so itself after a commit, when the write lock is free again. Before 3.51.3, another
connection that commits at that instant can corrupt the database (the “WAL-reset bug”), and most
systems carry such a version. So it is done here, while the write lock keeps every writer out.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse

from web.common.middleware import Handler

LOCK_WAIT_SECONDS = 0.2


def checkpoint_if_due() -> None:
    name = connection.settings_dict["NAME"]
    # If the database is busy, or the disk full, the next write tries again.
    with suppress(FileNotFoundError, sqlite3.OperationalError):
        if Path(f"{name}-wal").stat().st_size > settings.MAX_WAL_SIZE:
            with (
                closing(sqlite3.connect(name, LOCK_WAIT_SECONDS)) as holder,
                closing(sqlite3.connect(name, LOCK_WAIT_SECONDS)) as mover,
            ):
                holder.execute("BEGIN IMMEDIATE")  # a connection in a transaction cannot checkpoint
                mover.execute("PRAGMA wal_checkpoint(PASSIVE)")


def after_writes(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        wrote = request.method not in ("GET", "HEAD")
        if wrote and connection.vendor == "sqlite" and not connection.in_atomic_block:
            checkpoint_if_due()
        return response

    return middleware

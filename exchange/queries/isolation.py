from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def repeatable_read() -> Iterator[None]:
    """Every read inside sees the database as the first one did, and no writer has to wait."""
    if connection.in_atomic_block:  # a transaction's isolation cannot be changed halfway
        yield
    elif connection.vendor == "sqlite":
        # Django's own transactions begin IMMEDIATE here, which takes the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield

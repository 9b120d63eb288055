"""Tells SQLite that a chronicle's id, or a downtime period's, narrows a search very little.

Left to guess, it takes every index to be as good as the next, and may walk a whole chronicle to
find one character's rows. Fixed statistics need no ANALYZE as the data grows.
"""

from typing import Any

from django.db import connections

BROAD_INDEXES = """
    SELECT tbl_name, name, (SELECT count(*) FROM pragma_index_info(i.name))
    FROM sqlite_master AS i
    WHERE type = 'index'
      AND (SELECT name FROM pragma_index_info(i.name) WHERE seqno = 0)
        IN ('chronicle_id', 'period_id')
"""
# Rows in all, then rows for each value of the first column, the first two, and so on.
ROWS = ("1000000", "100000", "100", "1", "1", "1")


def install(using: str, **kwargs: Any) -> None:
    if connections[using].vendor != "sqlite":
        return
    with connections[using].cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # makes the table of statistics
        cursor.execute("DELETE FROM sqlite_stat1")
        found = cursor.execute(BROAD_INDEXES).fetchall()
        rows = [(table, index, " ".join(ROWS[: columns + 1])) for table, index, columns in found]
        cursor.executemany("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", rows)
        cursor.execute("ANALYZE sqlite_master")  # and now reads it

"""How far an import has come.

It is kept in a file, since other requests cannot see into the import's transaction.
"""

from contextlib import suppress
from functools import partial
from uuid import UUID

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

from exchange.reading.values import Progress

KEPT = 600  # seconds


def _store() -> FileBasedCache:
    return FileBasedCache(str(settings.HOME / "progress"), {"TIMEOUT": KEPT})


def _note(held: UUID, doing: str, done: int, total: int) -> None:
    with suppress(OSError):  # the import matters more than its progress
        _store().set(str(held), {"doing": doing, "done": done, "total": total})


def noted_for(held: UUID) -> Progress:
    return partial(_note, held)


def of(held: UUID) -> dict[str, object]:
    with suppress(OSError, EOFError):  # it may be in the middle of being replaced
        return dict(_store().get(str(held), {}))
    return {}


def forget(held: UUID) -> None:
    with suppress(OSError):  # Windows deletes no file that is being read
        _store().delete(str(held))

"""The one source of chance. Tests put a seeded one in its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random, SystemRandom
from uuid import UUID

_SYSTEM = SystemRandom()
_seeded = ContextVar[Random | None]("seeded", default=None)


class Source(Random):
    def random(self) -> float:
        return (_seeded.get() or _SYSTEM).random()

    def getrandbits(self, k: int) -> int:
        return (_seeded.get() or _SYSTEM).getrandbits(k)


source: Random = Source()


@contextmanager
def same_dice(secret: UUID) -> Iterator[None]:
    """For a deed that may be made again: its dice then fall as they did."""
    token = _seeded.set(Random(secret.int))
    try:
        yield
    finally:
        _seeded.reset(token)

from random import Random

import pytest
import time_machine
from django.db import connection

from conflicts.queries import loading
from conflicts.services import chance
from tests.conflicts.night import EVENING, Night
from tests.rulebook.dice import Loaded


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(EVENING, tick=False) as frozen:
        yield frozen


@pytest.fixture(autouse=True)
def dice(monkeypatch):
    """Seeded. `dice(8, 1)` says how the next ones fall."""
    monkeypatch.setattr(chance, "source", Random(1))
    return lambda *faces: monkeypatch.setattr(chance, "source", Loaded(*faces))


@pytest.fixture(autouse=True)
def snapshots_are_cached(monkeypatch):
    """As on a server: the transaction round a test would otherwise keep them out of the cache."""

    def is_committed():
        return all(block._from_testcase for block in connection.atomic_blocks)

    monkeypatch.setattr(loading, "_is_committed", is_committed)


@pytest.fixture
def night(db, clock):
    return Night()


@pytest.fixture
def requiem(db, clock):
    return Night("requiem")

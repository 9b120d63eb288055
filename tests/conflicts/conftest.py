from random import Random

import pytest
import time_machine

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


@pytest.fixture
def night(db, clock):
    return Night()


@pytest.fixture
def requiem(db, clock):
    return Night("requiem")

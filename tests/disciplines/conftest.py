import pytest

from tests.disciplines.downtime import open_period


@pytest.fixture
def period(cast):
    return open_period(cast)


@pytest.fixture
def isolde(cast, period):
    return cast.vampire("Isolde", "ventrue", cast.player, xp=50)


@pytest.fixture
def dario(cast, period):
    """The other player's."""
    return cast.vampire("Dario", "brujah", cast.other, xp=50, celerity=["cats-grace"])

from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def _steady_disk(monkeypatch):
    """The walks compare pages, and the one on health shows how much of the disk is free."""
    monkeypatch.setattr("hosting.health.disk_usage", lambda _path: SimpleNamespace(free=2**40))

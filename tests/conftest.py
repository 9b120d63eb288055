import gc
import os
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

from tests.cast import Cast, unguard_journal
from tests.installations import install  # noqa: F401
from tests.pseudo import pseudo_language  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(50_000, 20, 20)  # by default, a fifth of the suite's time goes to collecting


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow suites as well")
    parser.addoption(
        "--sqlite-only", action="store_true", help="run only what a run on PostgreSQL leaves out"
    )


def pytest_collection_modifyitems(config, items):
    def is_left_out(item):
        # What a browser does is the same on any database.
        in_browser = {"chromium", "engine"} & set(item.fixturenames)
        is_sqlites = in_browser or item.get_closest_marker("sqlite_only")
        if os.environ.get("DATABASE_URL") and is_sqlites:
            return True
        if config.getoption("sqlite_only") and not is_sqlites:
            return True
        return item.get_closest_marker("slow") and not config.getoption("slow")

    config.hook.pytest_deselected(items=[x for x in items if is_left_out(x)])
    items[:] = [x for x in items if not is_left_out(x)]


@pytest.fixture(autouse=True, scope="session")
def _views_imported():
    """Or a view that is first imported during a test would keep whatever that test has patched."""
    import_module("larp.urls")


@pytest.fixture
def cast(db):
    return Cast("lotn")


@pytest.fixture
def requiem(db):
    return Cast("requiem")


@pytest.fixture(autouse=True)
def _flushable(request):
    """A test that commits is cleaned up by a flush, which the journal's triggers would refuse."""
    marker = request.node.get_closest_marker("django_db")
    commits = {"transactional_db", "live_server"} & set(request.fixturenames)
    if commits or (marker and marker.kwargs.get("transaction")):
        request.getfixturevalue("transactional_db")
        yield
        unguard_journal()
    else:
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"  # CI has everything installed, so a skip hides a fault
        report.longrepr = str(report.longrepr)
    return report

from tests.conflicts.conftest import *  # noqa: F403

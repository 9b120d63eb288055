from tests.disciplines.conftest import *  # noqa: F403

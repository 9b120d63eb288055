from tests.disciplines.conftest import *  # noqa: F403
from tests.story.conftest import court  # noqa: F401

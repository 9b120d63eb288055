from tests.story.conftest import court  # noqa: F401

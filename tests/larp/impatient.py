"""Settings for a server whose deadline a test can wait out."""

from larp.settings import *  # noqa: F403

REQUEST_TIMEOUT = 2

"""Settings for a server whose deadline a test can wait out."""

from larp.settings import *  # noqa: F403

REQUEST_TIMEOUT = IDLE_TIMEOUT = 2
MAX_WAITING_BYTES = 1_000_000

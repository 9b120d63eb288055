"""The site's own settings, in a folder that is thrown away. DATABASE_URL selects PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["SENESCHAL_HOME"] = tempfile.mkdtemp(prefix="seneschal-tests-")
atexit.register(shutil.rmtree, os.environ["SENESCHAL_HOME"], ignore_errors=True)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the test's thread

from larp.settings import *  # noqa: E402, F403
from larp.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock it as they do in earnest.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
WHITENOISE_AUTOREFRESH = True  # otherwise every test client scans the static files

DISCORD_API = "http://127.0.0.1:9"  # no test may reach the real one

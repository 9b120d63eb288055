"""A page asks the server to start again, so that all its workers change at once.

The request is a file in the data folder, which `serve` watches.
"""

import json
import secrets
from pathlib import Path
from typing import Any

from django.conf import settings

FILE = "restart.json"
EXIT_STATUS = 75  # by which a laptop's server tells its launcher to start it again


def ask(demo: bool | None = None, phones: str | None = None) -> None:
    """On a laptop, it may come back as the demo or the club, and with an address for `phones`."""
    request = {
        "id": secrets.token_hex(),
        "demo": settings.DEMO if demo is None else demo,
        "phones": settings.PHONES_ADDRESS if phones is None else phones,
    }
    # In place, because Windows replaces no file that is being read.
    (settings.HOME / FILE).write_text(json.dumps(request))


def last_request(home: Path) -> dict[str, Any]:
    """Empty if there has been none, or it is being written."""
    try:
        return dict(json.loads((home / FILE).read_bytes()))
    except (OSError, ValueError):
        return {}

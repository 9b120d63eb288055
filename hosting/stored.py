"""The settings that the site's own forms keep, under the names of their environment variables.

They are in a file, since they are needed before the database is, and belong to this machine: a
backup that is opened on a laptop must not take on the server's address, or send its mail.
"""

import json
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks

from exchange.services.replacing import replacing

FILE = "site-settings.json"


def read(home: Path) -> dict[str, str]:
    try:
        return dict(json.loads((home / FILE).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        advice = "Delete it, and fill in the site’s settings again."
        raise ImproperlyConfigured(f"{home / FILE} is damaged. {advice}") from None


def write(home: Path, changes: dict[str, str]) -> None:
    """An empty value is forgotten."""
    with (home / "site-settings.lock").open("a") as lock:
        locks.lock(lock, locks.LOCK_EX)
        kept = {name: value for name, value in (read(home) | changes).items() if value}
        with replacing(home / FILE) as draft:
            draft.write_text(json.dumps(kept, indent=2))

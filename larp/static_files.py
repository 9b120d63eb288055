import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


@cache
def _version(name: str) -> str:
    found = finders.find(name)
    return hashlib.blake2s(Path(found).read_bytes(), digest_size=4).hexdigest() if found else ""


class VersionedStorage(StaticFilesStorage):
    """After an upgrade, a new address keeps browsers and the service worker from old files."""

    def url(self, name: str | None) -> str:
        url = super().url(name)
        # A font's address has to match the one in the stylesheet.
        return f"{url}?v={_version(name)}" if name and name.endswith((".css", ".js")) else url

import hashlib
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.utils.encoding import filepath_to_uri

VERSIONED = (".css", ".js", ".svg")


@cache  # every page asks for twenty
def _versioned(base_url: str, name: str) -> str:
    url = urljoin(base_url, filepath_to_uri(name))
    # A font's address has to match the one in the stylesheet.
    if not (name.endswith(VERSIONED) and (found := finders.find(name))):
        return url
    return f"{url}?v={hashlib.blake2s(Path(found).read_bytes(), digest_size=4).hexdigest()}"


class VersionedStorage(StaticFilesStorage):
    """After an upgrade, a new address keeps browsers and the service worker from old files."""

    def url(self, name: str | None) -> str:
        return _versioned(self.base_url, name or "")

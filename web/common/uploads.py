"""Which views read a file."""

from django.urls import Resolver404, resolve

# Reading a file is slow, and on SQLite a transaction keeps every other writer waiting. So these
# views start with none, and call `once.once` themselves when the file has been read.
READING_FILES = {
    "change-portrait",
    "visitor",
    "import-preview",  # it needs no call: a file that has been imported is no longer waiting
    "api:characters-set-portrait",
    "api:imports-list",
    "api:visitors-list",
}


def _view_at(path: str) -> str:
    try:
        return resolve(path).view_name
    except Resolver404:
        return ""


def reads_a_file(path: str) -> bool:
    return _view_at(path) in READING_FILES


def takes_a_backup(path: str) -> bool:
    return _view_at(path) in ("restore-upload", "restore-first")

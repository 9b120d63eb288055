"""A folder of backups that the site names by itself, and which of them are worth keeping."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

STAMP = "%Y%m%d-%H%M%S-%f"
NAME = re.compile(r"([a-z-]+)-(\d{8}-\d{6}-\d{6})\.zip")
NEWEST = 5  # of each occasion but the routine ones, which share as many
# Besides, the last of each of so many days, weeks and months. Those with no backup do not count,
# so a laptop that has been shut all summer loses none.
PERIODS = {"%Y-%m-%d": 7, "%G-%V": 5, "%Y-%m": 12}


class Occasion(models.TextChoices):
    START = "start", _("At a start")
    DAILY = "daily", _("Daily")
    NIGHTS_END = "nights-end", _("After the night’s end")
    ASKED = "asked", _("Asked for")
    MIGRATION = "before-migration", _("Before a database update")
    UPGRADE = "before-upgrade", _("Before an upgrade")
    RESTORE = "before-restore", _("Before a restore")


@dataclass(frozen=True)
class Backup:
    path: Path
    size: int
    made_at: datetime
    occasion: Occasion | None  # None for a file that somebody put there, which is never deleted


def folder() -> Path:
    home: Path = settings.HOME
    return home / "backups"


def new_path(occasion: Occasion) -> Path:
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder() / f"{occasion.value}-{timezone.now():{STAMP}}.zip"


def _described(path: Path) -> Backup:
    facts = path.stat()
    if named := NAME.fullmatch(path.name):
        with suppress(ValueError):
            made_at = datetime.strptime(named[2], STAMP).replace(tzinfo=UTC)
            return Backup(path, facts.st_size, made_at, Occasion(named[1]))
    return Backup(path, facts.st_size, datetime.fromtimestamp(facts.st_mtime, UTC), None)


def listed(within: Path | None = None) -> list[Backup]:
    """The newest first."""
    found = []
    for path in (within or folder()).glob("*.zip"):
        with suppress(FileNotFoundError):  # another worker has just thinned it
            found.append(_described(path))
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def newest() -> Backup | None:
    """Of the site's own. One from a clock that was ahead must not put off the next."""
    now = timezone.now()
    return next((x for x in listed() if x.occasion and x.made_at <= now), None)


def _last_of_each(period: str, backups: Iterable[Backup]) -> list[Backup]:
    last: dict[str, Backup] = {}
    for backup in backups:
        last.setdefault(backup.made_at.strftime(period), backup)
    return list(last.values())


def thin(within: Path) -> None:
    own = [x for x in listed(within) if x.occasion]
    routine = {Occasion.START, Occasion.DAILY}
    # What a restore replaced is in no later backup, and she may try many before the right one.
    kept = {x for x in own if x.occasion == Occasion.RESTORE}
    for occasions in (routine, *({x} for x in Occasion if x not in routine)):
        kept.update([x for x in own if x.occasion in occasions][:NEWEST])
    for period, count in PERIODS.items():
        kept.update(_last_of_each(period, own)[:count])
    for backup in set(own) - kept:
        with suppress(PermissionError):  # Windows deletes no file that is being downloaded
            backup.path.unlink(missing_ok=True)

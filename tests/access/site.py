from exchange.services import kept_backups
from tests.access.table import ANYBODY, OPERATOR, get, post

REFUSED = "in 403 403 403 403 400"


def rows(world):
    kept_backups.folder().mkdir(exist_ok=True)
    (kept_backups.folder() / "mine.zip").touch()
    yield from [
        get("site-run", ANYBODY),
        get("restore-first", ANYBODY, "a-wrong-key"),
        get("site-health", OPERATOR),
        get("site-backups", OPERATOR),
        get("site-backup", OPERATOR, "mine.zip"),
        post("site-backup", REFUSED, "mine.zip", password=""),
        post("check-backup", "in 403 403 403 403 404", "absent.zip"),
        get("back-up", "in 403 403 403 403 405"),
        get("restore-upload", OPERATOR),
        get("second-folder", OPERATOR),
        get("hand-over-site", OPERATOR),
        get("site-address", OPERATOR),
        get("site-mail", OPERATOR),
        get("site-discord", OPERATOR),
    ]

from tests.access.table import ANYBODY, MEMBERS, get


def rows(world):
    return [
        get("site-manual", ANYBODY),
        get("site-chapter", ANYBODY, "game-night"),
        get("manual", MEMBERS),
        get("chapter", MEMBERS, "game-night"),
    ]

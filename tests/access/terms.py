from tests.access.table import MEMBERS, STAFF, get, patch, post


def rows(world):
    word = {"name": "Soft call", "summary": "Asking to ease off."}
    yield from [
        get("terms", MEMBERS),
        get("new-term", STAFF),
        post("new-term", STAFF, **word),
        get("term", STAFF, "hunger"),
        post("term", STAFF, "hunger", summary="Ours."),
        get("api:terms-list", MEMBERS),
        post("api:terms-list", STAFF, **word),
        get("api:terms-detail", MEMBERS, "hunger"),
        patch("api:terms-detail", STAFF, "hunger", summary="Ours."),
    ]

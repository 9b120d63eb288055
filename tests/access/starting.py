from disciplines.services import gaps, shelf
from tests.access.table import MEMBERS, OWNER, OWNERS_ONLY, STAFF, get, patch, post

KNOWN_THEN_STAFF = "in 404 404 403 ok ok"


def _shelf(world):
    shelf.set_on_shelf(world.storyteller, "brujah", on_shelf=False)
    shelf.open_walk_in_code(world.storyteller)
    world.hero.may_rebuild = True
    world.hero.save(update_fields=["may_rebuild"])
    return [
        get("shelf", MEMBERS),
        get("ready-made", MEMBERS, "ventrue"),
        get("new-ready-made", STAFF),
        get("edit-ready-made", STAFF, "ventrue"),
        post("place-ready-made", STAFF, "ventrue", on_shelf="no"),
        get("walk-in-code", STAFF),
        post("rebuild", OWNER, world.hero),
        post("api:characters-rebuild", OWNER, world.hero),
        get("api:ready-made-list", MEMBERS),
        post("api:ready-made-list", STAFF, clan="ventrue", concept="A banker"),
        get("api:ready-made-detail", MEMBERS, "ventrue"),
        get("api:ready-made-detail", "in 404 404 404 ok ok", "brujah"),
        patch("api:ready-made-detail", STAFF, "ventrue", concept="A banker"),
        post("api:ready-made-take-off", STAFF, "ventrue"),
        post("api:ready-made-put-back", STAFF, "brujah"),
        # Both players have a character in play.
        post("api:ready-made-take", "in 404 409 409 ok ok", "ventrue", name="Anna"),
        get("api:walk-in-code-current", STAFF),
        post("api:walk-in-code-list", STAFF),
    ]


def _gaps(world):
    hero = world.hero
    gaps.send_gaps(world.player, hero, {"sect:anarch": 1}, {"sire": OWNERS_ONLY})
    return [
        get("gaps", OWNER, hero),
        get("waiting-gaps", STAFF),
        post("decide-gaps", OWNER, hero, do="withdraw"),
        post("decide-gaps", KNOWN_THEN_STAFF, hero, do="approve"),
        post("approve-gaps", STAFF),
        get("api:gaps-list", MEMBERS),
        get("api:gaps-detail", OWNER, hero),
        post("api:gaps-send", OWNER, hero, sect="camarilla"),
        post("api:gaps-withdraw", OWNER, hero),
        post("api:gaps-return", STAFF, hero, reason="Not that sect"),
        post("api:gaps-approve", STAFF, hero),
        post("api:gaps-approve-many", STAFF, sheets=[]),
    ]


def rows(world):
    return [*_shelf(world), *_gaps(world)]

from datetime import date

from characters.services import claims, games
from characters.services.portraits import upload_portrait
from conflicts.services.status import set_status
from tests.access.table import (
    ACCOUNTS,
    ADMIN,
    ANYBODY,
    MEMBERS,
    OWNER,
    OWNER_ACTS,
    OWNERS_ONLY,
    STAFF,
    STAFF_KNOW,
    STORYTELLERS_ONLY,
    delete,
    get,
    patch,
    post,
)
from tests.cast import picture
from tests.exchange.bring import upload


def rows(world):
    hero = world.hero
    hidden = world.hidden
    award = world.award(hero, 2, OWNERS_ONLY)
    game = games.schedule_game(world.storyteller, "Court", date(2030, 1, 1), 100)
    games.check_in(world.storyteller, game, hidden)
    mistake = games.schedule_game(world.storyteller, "Cuort", date(2030, 1, 2))
    invite = claims.invite(world.storyteller)
    staff_invite = claims.invite(world.admin, "admin")
    for character in (hero, hidden):
        upload_portrait(world.storyteller, character, picture())
    ghoul = world.creature(
        OWNERS_ONLY, "ghoul", fields={"domitor": hero, "notes": STORYTELLERS_ONLY}
    )
    dead = world.vampire("Tobias", "gangrel", world.player)
    set_status(world.storyteller, dead, "dead", cause_of_death=OWNERS_ONLY)
    return [
        get("sheet", MEMBERS, dead),
        post("heir", STAFF, dead, heir=hero),
        post("api:characters-heir", STAFF, dead, heir=hero),
        get("api:characters-detail", MEMBERS, dead),
        get("sheet", OWNER, ghoul),
        get("notes", "in 404 404 404 ok ok", ghoul),
        get("api:characters-detail", OWNER, ghoul),
        patch("api:characters-detail", "in 404 404 403 ok ok", ghoul, public_notes="Tall"),
        get("portrait", MEMBERS, hero),
        get("portrait", STAFF_KNOW, hidden),
        get("change-portrait", OWNER, hero),
        post("change-portrait", OWNER, hero, file=upload(picture())),
        post("change-portrait", OWNER, hero, remove="yes"),
        get("api:characters-portrait", MEMBERS, hero),
        get("api:characters-portrait", STAFF_KNOW, hidden),
        post("api:characters-set-portrait", OWNER, hero, file=upload(picture())),
        post("api:characters-remove-portrait", OWNER, hero),
        get("roster", MEMBERS, has="Brujah"),
        get("api:characters-list", MEMBERS, has="Celerity 1"),
        get("join", ANYBODY, invite.code),
        get("roster", MEMBERS),
        get("roster", MEMBERS, has="Celerity", has_dots=1),
        get("character-options", MEMBERS),
        get("new-character", STAFF),
        get("sheet", MEMBERS, hero),
        get("sheet", STAFF_KNOW, hidden),
        get("edit-character", STAFF, hero),
        get("notes", OWNER, hero),
        post("status", OWNER, hero, status="retired"),
        post("status", "in 404 404 403 ok ok", hero, status="dead"),
        get("ledger", OWNER, hero),
        post("reverse-entry", ADMIN, award, reason="A slip"),
        get("award", STAFF),
        get("games", MEMBERS),
        post("games", STAFF, name="Court", date="2030-02-01", xp=1),
        get("door", STAFF, game),
        get("door", STAFF, game, others=""),
        post("check-in", STAFF, game, hero),
        get("door-row", STAFF, game, hidden),
        get("door-row", STAFF, game, hero),
        post("remove-game", STAFF, mistake),
        get("invites", STAFF),
        get("invite", STAFF, invite),
        get("invite", "in 404 403 403 404 ok", staff_invite),
        post("revoke-invite", STAFF, invite),
        post("api:invites-accept", ACCOUNTS, invite.code),
        get("api:characters-list", MEMBERS),
        post("api:characters-list", STAFF, name="Anna"),
        get("api:characters-detail", MEMBERS, hero),
        get("api:characters-detail", STAFF_KNOW, hidden),
        patch("api:characters-detail", OWNER_ACTS, hero, public_notes="Tall"),
        patch("api:characters-detail", STAFF, hero, potency=5, reason="Diablerie"),
        get("api:characters-journal", OWNER, hero),
        get("api:characters-ledger", OWNER, hero),
        get("api:entries-detail", OWNER, award),
        post("api:entries-reverse", ADMIN, award, reason="A slip"),
        get("api:awards-list", MEMBERS),
        post("api:awards-list", STAFF, characters=[hero], amount=1, reason="Costume"),
        get("api:awards-detail", OWNER, award),
        get("api:games-list", MEMBERS),
        post("api:games-list", STAFF, name="Court", date="2030-02-01"),
        get("api:games-detail", MEMBERS, game),
        patch("api:games-detail", STAFF, game, xp=2),
        delete("api:games-detail", STAFF, mistake),
        get("api:games-attendance", MEMBERS, game),
        post("api:games-check-in", STAFF, game, character=hero),
        post("api:games-undo-check-in", STAFF, game, character=hidden),
        post("api:games-undo-check-in", STAFF, game, character=hero),
        get("api:invites-list", STAFF),
        post("api:invites-list", STAFF, role="player"),
        post("api:invites-list", ADMIN, role="storyteller"),
        get("api:invites-detail", STAFF, invite),
        post("api:invites-revoke", STAFF, invite),
    ]

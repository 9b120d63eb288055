from datetime import date

from characters.services import claims, games
from exchange.reading.values import Choices
from exchange.services import importing
from tests.access.table import (
    ADMIN,
    HIDDEN_NAME,
    MEMBERS,
    OWNER,
    OWNER_ALONE,
    OWNERS_ONLY,
    STAFF,
    STAFF_KNOW,
    get,
    post,
)
from tests.exchange.bring import upload

ONE = b"Name,Auspex\nAnn,1"


def imported(member, text):
    reading = importing.start_reading(member, Choices())
    return importing.import_file(member, "file.csv", text.encode(), reading)


def rows(world):
    hero = world.hero
    hidden = world.hidden
    world.award(hero, 2, OWNERS_ONLY)
    world.award(hidden, 2)
    staffs, plan = imported(world.storyteller, f"Name,Clan\n{HIDDEN_NAME} Two,Baali")
    _record, awaited = imported(world.storyteller, "Name,Player,Clan\nDi,Jo Reed,Brujah")
    claims.invite(world.storyteller, character=awaited.steps[0].character)
    provisional = plan.steps[0].character
    own, _plan = imported(world.player, f"Name,Clan\nCy,{OWNERS_ONLY}")
    waiting = importing.hold_for_preview(world.player, OWNERS_ONLY, ONE)
    game = games.schedule_game(world.storyteller, "Court", date(2030, 1, 1))
    return [
        get("paper", MEMBERS),
        post("paper", MEMBERS, document="sheets"),
        post("paper", STAFF, document="slips"),
        *(
            row
            for name in ("print", "api:paper-list")
            for row in (
                get(name, MEMBERS, document="badges", who="everyone", game=game),
                get(name, OWNER, document="sheets", characters=hero),
                get(name, STAFF_KNOW, document="cards", characters=hidden),
                *(get(name, STAFF, document=x) for x in ("sign-in", "slips", "pack")),
            )
        ),
        get("check-sheet", OWNER, hero, "1-abc"),
        get("check-sheet", STAFF_KNOW, hidden, "1-abc"),
        get("badge", STAFF, hidden),
        get("api:paper-check", OWNER, character=hero, stamp="1-abc"),
        post("api:paper-invites", STAFF),
        get("files", MEMBERS),
        post("files", MEMBERS, file=upload(ONE)),
        get("import-preview", OWNER_ALONE, waiting),
        get("import-progress", OWNER_ALONE, waiting),
        get("import", STAFF_KNOW, staffs),
        get("import", OWNER, own),
        get("opening-books", STAFF),
        post("open-books", ADMIN),
        post("withdraw-imported", STAFF, characters=provisional),
        get("export", ADMIN),
        get("export", MEMBERS, file="roster.csv"),
        get("export", MEMBERS, file="ledger.csv"),
        get("export-character", OWNER, hero),
        get("export-character", STAFF_KNOW, hidden),
        get("api:imports-list", MEMBERS),
        post("api:imports-list", MEMBERS, file=upload(ONE)),
        post("api:imports-list", STAFF, file=upload(ONE + b"\nBob,2")),
        post("api:imports-list", STAFF, file=upload(f"Date,Name,XP\n2025-01-01,{HIDDEN_NAME},1")),
        get("api:imports-detail", STAFF_KNOW, staffs),
        get("api:imports-detail", OWNER, own),
        get("api:books-list", STAFF),
        post("api:books-open", ADMIN),
        post("api:books-withdraw", STAFF, characters=[provisional]),
        get("api:exports-list", ADMIN),
        get("api:exports-list", MEMBERS, file="roster.csv"),
        get("api:characters-export", OWNER, hero),
        get("api:characters-export", STAFF_KNOW, hidden),
    ]

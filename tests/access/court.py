from datetime import date, time

from characters.services import claims, games
from chronicles.services.chronicles import write_introduction
from chronicles.services.members import describe_self
from story.services import boons, events, groups, standing
from tests.access.table import (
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
from tests.exchange.bring import upload

HARPY = "in 404 ok 403 ok ok"  # the other player keeps the court


def rows(world):
    return [*court(world), *event(world)]


def court(world):
    staff = world.storyteller
    hero = world.hero
    rival = world.rival
    hidden = world.hidden
    prince = world.vampire("Aurelian", "ventrue", fields={"listed": True})
    everyone = [hero.pk, rival.pk, hidden.pk]
    sect = groups.create_group(staff, name="Camarilla", kind="sect", members=everyone)
    groups.create_group(staff, name="Harpy", kind="office", members=everyone[1:], keeps_court=True)
    cabal = groups.create_group(
        staff, name=OWNERS_ONLY, secret=True, members=[hero.pk, hidden.pk], description=OWNERS_ONLY
    )
    unknown = groups.create_group(staff, name=STORYTELLERS_ONLY, secret=True, members=[hidden.pk])
    standing.set_standing(staff, hero, 2, ["Acknowledged"], "Presented")
    owed = boons.record_boon(staff, hero, prince, "minor", "A favour")
    secret = boons.record_boon(staff, hero, prince, "life", OWNERS_ONLY, secret=True)
    veiled = boons.record_boon(staff, hidden, hero, "major", OWNERS_ONLY)
    passed = boons.move_boon(
        staff, boons.record_boon(staff, hidden, hero, "minor"), "transfer", prince
    )
    theirs = boons.record_boon(staff, prince, hidden, "major", STORYTELLERS_ONLY)
    offered = boons.record_boon(world.player, hero, prince, "trivial")
    asked = boons.record_boon(world.other, rival, hero, "trivial", "For Elysium")
    repaid = boons.move_boon(staff, boons.record_boon(staff, hero, prince, "minor"), "repay")
    new = {"creditor": hero, "debtor": prince, "level": "minor"}
    return [
        *(get("court", MEMBERS, by=by) for by in ("office", "clan", "group")),
        get("courtier", MEMBERS, hero),
        get("courtier", MEMBERS, prince),
        get("courtier", STAFF_KNOW, hidden),
        post("courtier", HARPY, prince, court_status=5, titles="Prince"),
        post("declare-clan", OWNER_ACTS, hero, clan="brujah"),
        post("declare-clans", STAFF),
        get("print", MEMBERS, document="court"),
        get("print", MEMBERS, document="court", group=sect),
        get("print", "in 404 400 ok ok ok", document="court", group=cabal),
        get("print", "in 404 404 404 404 404", document="court", characters=hidden),
        get("roster", MEMBERS, group=sect),
        get("roster", MEMBERS, group=cabal),
        get("award", STAFF, group=sect),
        get("groups", MEMBERS),
        get("group", MEMBERS, sect),
        get("group", OWNER, cabal),
        get("group", STAFF_KNOW, unknown),
        get("new-group", STAFF),
        post("new-group", STAFF, name="The Choir", kind="coterie", members=[hero.pk]),
        get("edit-group", STAFF, sect),
        post("remove-group", STAFF, sect),
        post("groups-from-sheets", STAFF),
        get("home", MEMBERS),
        get("boons", MEMBERS),
        get("boons", MEMBERS, list="closed"),
        get("boons", MEMBERS, q="hidden"),
        get("record-boon", MEMBERS),
        post("record-boon", MEMBERS, **new),
        get("boon", MEMBERS, owed),
        get("boon", MEMBERS, passed),
        get("boon", OWNER, secret),
        get("boon", OWNER, veiled),
        get("boon", STAFF_KNOW, theirs),
        post("move-boon", OWNER, secret, move="repay"),
        post("move-boon", HARPY, owed, move="void", note="Never owed"),
        post("move-boon", "in 404 422 ok ok ok", asked, move="confirm"),
        get("api:characters-list", MEMBERS, group=sect),
        get("api:characters-list", OWNER, group=cabal),
        patch("api:characters-detail", HARPY, prince, court_status=5),
        patch("api:characters-detail", STAFF_KNOW, hidden, court_status=5),
        patch("api:characters-detail", STAFF, hero, visitor=True),
        get("api:characters-standing", MEMBERS, hero),
        get("api:characters-standing", STAFF_KNOW, hidden),
        post("api:awards-list", STAFF, group=sect, amount=1, reason="Loyalty"),
        get("api:paper-list", MEMBERS, document="court"),
        get("api:groups-list", MEMBERS),
        post("api:groups-list", STAFF, name="The Choir", kind="coterie", members=[hero]),
        get("api:groups-detail", MEMBERS, sect),
        get("api:groups-detail", OWNER, cabal),
        patch("api:groups-detail", STAFF, sect, secret=True),
        delete("api:groups-detail", STAFF, sect),
        get("api:boons-list", MEMBERS),
        get("api:boons-list", STAFF_KNOW, creditor=hidden),
        post("api:boons-list", MEMBERS, **new),
        post("api:boons-list", OWNER_ACTS, **new, secret=True),
        get("api:boons-detail", OWNER, veiled),
        get("api:boons-history", MEMBERS, passed),
        get("api:boons-history", OWNER, secret),
        post("api:boons-confirm", HARPY, offered),
        post("api:boons-decline", "in 404 422 ok ok ok", asked),
        post("api:boons-withdraw", MEMBERS, offered),
        post("api:boons-call", OWNER, secret),
        post("api:boons-repay", HARPY, passed),
        post("api:boons-transfer", OWNER, secret, to=rival),
        post("api:boons-void", HARPY, owed, note="Never owed"),
        post("api:boons-reopen", HARPY, repaid),
    ]


def event(world):
    staff = world.storyteller
    hero = world.hero
    about = {"venue": "The crypt", "description": "Formal", "staff_notes": STORYTELLERS_ONLY}
    times = {"start_time": time(19), "end_time": time(1)}
    coming = games.schedule_game(staff, "Court", date(2090, 1, 1), 100, **about, **times)
    past = games.schedule_game(staff, "Masque", date(2020, 1, 1), recap="Quiet", **about)
    games.check_in(staff, past, hero), games.check_in(staff, past, world.hidden)
    events.reply_to_game(world.player, coming, "yes")
    events.write_report(world.player, past, OWNERS_ONLY)
    events.note_for_door(staff, hero, STORYTELLERS_ONLY)
    note = events.note_for_door(staff, hero, "A letter", for_door=True)
    describe_self(world.player, preferred_name=OWNERS_ONLY, pronouns="she/her")
    write_introduction(staff, welcome="Hello", conduct="Be kind", rulings="None")
    file = upload(b"Name,Auspex\nAnn,1")
    pools = {"physical": 5, "social": 5, "mental": 5, "potency": 1}
    return [
        get("game", MEMBERS, coming),
        get("game", MEMBERS, past),
        post("game", MEMBERS, past, text="A good night"),
        get("edit-game", STAFF, past),
        post("rsvp", MEMBERS, coming, answer="maybe"),
        get("calendar", MEMBERS, coming),
        get("door", STAFF, past),
        get("door-row", STAFF, past, hero),
        post("door-fuel", STAFF, past, hero, level=3),
        get("door-notes", STAFF),
        post("door-notes", STAFF, character=hero, text="A letter"),
        post("tick-door-note", STAFF, note),
        get("visitor", STAFF, coming),
        post("visitor", STAFF, coming, name="Ann", **pools),
        post("visitor", STAFF, coming, file=file, upload=""),
        get("award", STAFF, game=past),
        get("print", STAFF, document="court", game=past, who="present"),
        get("introduction", MEMBERS),
        post("introduction", STAFF, welcome="Welcome"),
        get("join", ANYBODY, claims.invite(staff).code),
        get("profile", MEMBERS),
        post("profile", MEMBERS, pronouns="they/them"),
        get("api:games-detail", MEMBERS, past),
        get("api:games-calendar", MEMBERS, coming),
        get("api:games-rsvps", MEMBERS, coming),
        post("api:games-rsvp", MEMBERS, coming, answer="no"),
        get("api:games-reports", MEMBERS, past),
        post("api:games-report", MEMBERS, past, text="A good night"),
        get("api:door-notes-list", STAFF),
        post("api:door-notes-list", STAFF, character=hero, text="A letter"),
        post("api:door-notes-tick", STAFF, note),
        post("api:visitors-list", STAFF, game=coming, file=file),
        get("api:introduction", MEMBERS),
        patch("api:introduction", STAFF, conduct="Ask first"),
        post("api:members-profile", MEMBERS, pronouns="he/him"),
    ]

from chronicles.services import concerns
from chronicles.services.chronicles import write_introduction
from chronicles.services.members import change_member
from chronicles.services.safety import write_record
from conflicts.services import calls
from tests.access.table import MEMBERS, OWNERS_ONLY, STAFF, delete, get, patch, post

ITS_READER = "in 404 404 404 ok 404"  # the storyteller has the duty, and the admin is left out
WRITER_AND_READER = "in 404 404 ok ok 404"
WRITER = "in 404 404 ok 403 404"


def rows(world):
    pia = world.player
    reader = world.storyteller
    write_introduction(reader, conduct="Be kind")
    for holder in (reader, world.admin):
        change_member(world.admin, holder, duties=["safety"])
    write_record(pia, lines=[OWNERS_ONLY], read_by_safety=False, shared_with=[reader.pk])
    concern = concerns.raise_concern(pia, OWNERS_ONLY, not_for=[world.admin.pk])
    concerns.add_message(reader, concern, OWNERS_ONLY)
    call = calls.call_storyteller(pia, OWNERS_ONLY)
    taken = calls.take_call(reader, calls.call_storyteller(world.join("kim"), "The bar"))
    return [
        get("home", MEMBERS),
        get("tonight", MEMBERS),
        get("safety", MEMBERS),
        post("accept-conduct", MEMBERS),
        get("safety-record", MEMBERS),
        post("safety-record", MEMBERS, lines="Spiders"),
        get("club-limits", STAFF),
        post("reopen-record", ITS_READER, pia),
        get("new-concern", MEMBERS),
        post("new-concern", MEMBERS, text="It happened"),
        get("concern", WRITER_AND_READER, concern),
        post("concern", WRITER_AND_READER, concern, text="And more"),
        post("let-in", WRITER, concern, world.admin),
        post("leave-out", WRITER, concern, reader),
        post("reopen-concern", ITS_READER, concern),
        post("delete-concern", WRITER, concern),
        get("api:safety-readers", MEMBERS),
        get("api:safety-changes", MEMBERS),
        get("api:safety-conduct", MEMBERS),
        post("api:safety-conduct", MEMBERS),
        get("api:safety-record", MEMBERS),
        patch("api:safety-record", MEMBERS, veils=["Torture"]),
        get("api:safety-limits", STAFF),
        get("api:safety-records", STAFF),
        post("api:safety-reopen", ITS_READER, member=pia),
        get("api:concerns-list", MEMBERS),
        post("api:concerns-list", MEMBERS, text="It happened"),
        get("api:concerns-detail", WRITER_AND_READER, concern),
        delete("api:concerns-detail", WRITER, concern),
        get("api:concerns-messages", WRITER_AND_READER, concern),
        post("api:concerns-messages", WRITER_AND_READER, concern, text="And more"),
        post("api:concerns-let-in", WRITER, concern, member=world.admin),
        post("api:concerns-leave-out", WRITER, concern, member=reader),
        post("api:concerns-reopen", ITS_READER, concern),
        post("call-storyteller", MEMBERS, where="The stairs"),
        post("take-call", STAFF, call),
        post("give-back-call", STAFF, taken),
        post("close-call", "in 404 ok ok 403 403", call),
        get("api:calls-list", MEMBERS),
        post("api:calls-list", MEMBERS, where="The stairs"),
        get("api:calls-detail", "in 404 404 ok ok ok", call),
        delete("api:calls-detail", "in 404 404 ok 403 403", call),
        post("api:calls-take", STAFF, call),
        post("api:calls-give-back", "in 404 403 403 ok 404", taken),
    ]

from datetime import timedelta

from django.utils import timezone

from story.services import records
from story.services.phones import note_pack
from story.services.records import Sent
from tests.access.table import MEMBERS, OWNER, OWNERS_ONLY, STAFF, STORYTELLERS_ONLY, get, post


def _held(member, kind, /, **facts):
    at = timezone.now() - timedelta(minutes=1)
    sent = Sent(f"{kind}-{len(facts)}", kind, at, facts=facts)
    _phone, (record,) = records.take_in(member, "phone", records=[sent])
    assert record.outcome == "held"
    return record


def rows(world):
    hero = str(world.hero.pk)
    hidden = str(world.hidden.pk)
    action = _held(world.player, "action", character=hero, text=OWNERS_ONLY)  # no period is open
    guess = _held(world.player, "wound", character=hidden, amount=1, kind="normal")
    power = _held(world.storyteller, "power", character=hidden, power="awe", succeeded=True)
    unread = _held(world.storyteller, "prophecy", text=STORYTELLERS_ONLY)
    dropped = _held(world.player, "note", text=OWNERS_ONLY)
    records.drop(world.storyteller, dropped.pk, "Not this time")
    note_pack(world.storyteller, "phone")
    wound = {"character": hidden, "amount": 1, "kind": "normal"}
    batch = [{"key": "new", "kind": "wound", "at": timezone.now(), "facts": wound}]
    earlier = (timezone.now() - timedelta(hours=1)).astimezone(world.admin.chronicle.zone)
    return [
        get("phone-records", MEMBERS),
        *(get("change-record", STAFF, x) for x in (action, guess, power, unread)),
        post("change-record", STAFF, guess, **wound, at=f"{earlier:%Y-%m-%dT%H:%M}"),
        post("apply-record", STAFF, action),
        post("apply-records", STAFF, record=guess),
        post("drop-record", STAFF, unread),
        post("put-back-record", STAFF, dropped),
        post("api:night-records", MEMBERS, device="phone", records=batch),
        get("api:phone-records-list", MEMBERS),
        get("api:phone-records-detail", OWNER, action),
        get("api:phone-records-detail", OWNER, guess),
        post("api:phone-records-apply", STAFF, guess),
        post("api:phone-records-drop", STAFF, guess),
        post("api:phone-records-put-back", STAFF, dropped),
        get("api:silent-phones-list", STAFF),
    ]

"""A phone that has come up from the cellar, and another that is still down there."""

from datetime import timedelta

from django.utils import timezone

from demo.troupe import Troupe
from rulebook.character.sheet import known_powers
from story.services import phones, records
from story.services.records import Sent


def come_back(troupe: Troupe) -> None:
    """Her note is applied. The power is not on that sheet, so it waits for a storyteller."""
    rules = troupe.admin.rules
    user = troupe.played[-2]
    known = {x.slug for x in known_powers(rules, user.sheet)}
    power = next(x for x in rules.powers.values() if x.discipline and x.slug not in known)
    note = {"text": "Somebody has been asking questions in the cellar."}
    use = {"character": str(user.pk), "power": power.slug, "succeeded": True}
    at = timezone.now() - timedelta(minutes=20)
    sent = [Sent("note", "note", at, facts=note), Sent("power", "power", at, facts=use)]
    records.take_in(troupe.storyteller, "cellar", records=sent)
    phones.note_pack(troupe.admin, "cellar")

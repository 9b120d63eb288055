"""Puts phones' records into the night, so that it comes out the same whichever came back first.

A record may belong before others that have been applied. Those that it could alter are taken back,
newest first, and all are then applied in order of time. A deed that was made with signal is never
made again: `conflicts/services/backdating.py` fits the record in before it.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from datetime import datetime
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from characters.models import Character, News, Status
from characters.services import inbox
from chronicles.core.errors import Conflict, Refused
from chronicles.models import Member
from conflicts.models import Deed
from conflicts.services import chance
from conflicts.services.backdating import night_has_ended
from conflicts.services.redoing import take_back_unseen
from rulebook.play.bodies import DEAD
from story.models import PhoneRecord
from story.models import facts as kinds
from story.services.applying import apply

logger = logging.getLogger("seneschal.records")
Outcome = PhoneRecord.Outcome


def _parties(record: PhoneRecord) -> list[UUID]:
    facts = record.read()
    return facts.parties if facts and record.kind in kinds.DEEDS else []


def _actor(record: PhoneRecord) -> Member:
    """A narrator is at work in the deeds of her scenes, and a player in her own character's."""
    member = copy(record.decided_by or record.by)
    parties = _parties(record)
    if member.is_narrator and parties and not member.characters.filter(pk=parties[0]).exists():
        member.narrate()
    return member


def _hindrance(member: Member, record: PhoneRecord, facts: kinds.Facts) -> str:
    """What has happened since, of which a storyteller should know though no rule refuses it."""
    if member.left_at:
        return _("Whoever recorded this is no longer a member.")
    if not record.is_timed:
        return _("The phone’s clock was wrong, so nobody knows when this happened.")
    if record.kind not in kinds.DEEDS:
        return ""
    if night_has_ended(member, record.at):
        return _("The night had been ended before this arrived.")
    is_of_death = isinstance(facts, kinds.Condition | kinds.Lift) and facts.condition == DEAD
    named = Character.objects.open_to(member).filter(pk__in=facts.parties)
    gone = named.filter(status__in=(Status.DEAD, Status.RETIRED))
    if not is_of_death and (who := gone.first()):
        message = _("%(name)s has died.") if who.is_dead else _("%(name)s has retired.")
        return message % {"name": who}
    return ""


def _why_not(member: Member, record: PhoneRecord, override: str) -> str:
    """Applies it, or else changes nothing and says why not, as its member would have been told."""
    if not (facts := record.read()):
        return _("Seneschal cannot read this. It may come from an older or a newer page.")
    if not override and (reason := _hindrance(member, record, facts)):
        return reason
    try:
        with transaction.atomic(), chance.same_dice(record.pk):
            apply(member, facts, record.at, override)
    except (Refused, Conflict) as error:
        record.was_refused = isinstance(error, Refused)
        return str(error)
    except ValidationError as error:
        return " ".join(error.messages)
    except PermissionDenied as error:
        return str(error) or _("Whoever recorded this is not allowed to do it now.")
    except Http404:  # the same for absent and hidden
        return _("Something in it is gone, or is not open to whoever recorded it.")
    except Exception:  # or this one record would hold up all that follow it, for ever
        logger.exception("A phone's record could not be applied")
        return _("Something broke as this was applied.")
    return ""


def _apply(record: PhoneRecord) -> None:
    deeds = Deed.objects.filter(chronicle=record.chronicle_id)
    last = deeds.values_list("number", flat=True).first() or 0
    override = _("Recorded with no signal") if record.decided_by else ""
    record.was_refused = False
    if reason := _why_not(_actor(record), record, override):
        record.outcome = Outcome.HELD
        record.reason = reason
        record.deed = None
    else:
        made = deeds.filter(created_at__lte=record.at).first()
        record.outcome = Outcome.APPLIED
        record.deed = made if made and made.serial > last else None
    record.save()


def _following(member: Member, late: Sequence[PhoneRecord]) -> Iterator[PhoneRecord]:
    """The stored records that came after these, and that they may alter, directly or not."""
    since: dict[UUID, datetime] = {}
    for record in late:
        for pk in _parties(record):
            since[pk] = min(record.at, since.get(pk, record.at))
    if not since:
        return
    later = PhoneRecord.objects.filter(
        chronicle=member.chronicle_id, at__gt=min(since.values()), decided_by=None
    )
    for record in later.select_related("by", "deed"):
        parties = _parties(record)
        if any(since.get(pk, record.at) < record.at for pk in parties):
            record.by.chronicle = member.chronicle
            since |= {pk: min(record.at, since.get(pk, record.at)) for pk in parties}
            yield record


def _is_in_reach(member: Member, record: PhoneRecord) -> bool:
    """Whether she runs it. A narrator does while it is within a scene that she still has."""
    if not (narration := member.narration):
        return member.is_storyteller
    in_her_scenes = not record.deed or record.deed.scene_id in narration.scenes
    return in_her_scenes and narration.cast.issuperset(_parties(record))


def _take_back(sender: Member, record: PhoneRecord) -> bool:
    """Says whether it is now to be applied again."""
    member = _actor(record)
    if not (sender.is_storyteller or member.is_narrator):  # as with Undo
        return False
    if record.outcome == Outcome.HELD:
        return record.was_refused
    facts = record.read()
    if not (facts and _is_in_reach(member, record)) or _hindrance(member, record, facts):
        return False
    if not record.deed:  # a Condition that she had already, or had not
        return record.kind in ("condition", "lift")
    record.deed.by = member
    return take_back_unseen(record.deed)


def tell_makers(by: Member | None, records: Iterable[PhoneRecord]) -> None:
    """Each has one line of news for all of them, which leads to her list."""
    present = Member.objects.present().filter(pk__in={x.by_id for x in records})
    makers = set(present.values_list("pk", flat=True))
    News.objects.filter(kind=News.Kind.RECORDS, member__in=makers).unread().delete()
    inbox.tell(by, News.Kind.RECORDS, members=makers)


def replay(member: Member, late: Sequence[PhoneRecord]) -> None:
    """Under the lock. Each of `late` ends up applied or held."""
    # What a player tells afterwards changes no other record, or she would gain by hindsight.
    rulings = [x for x in late if _is_in_reach(_actor(x), x)]
    following = [x for x in _following(member, rulings) if x not in late]
    again = [x for x in reversed(following) if _take_back(member, x)]
    before = {x: x.outcome for x in again}
    for record in sorted([*late, *again], key=lambda x: (x.at, x.created_at, x.place)):
        _apply(record)
    if altered := [x for x in again if x.outcome != before[x]]:
        tell_makers(None, altered)

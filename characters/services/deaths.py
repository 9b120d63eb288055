"""A death's date and cause, and the successor's share. The callers hold the lock."""

from datetime import date

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Status
from characters.queries.successors import predecessor_for, share_from
from characters.services import journal
from characters.services.awards import OPENING_XP, award_entry
from chronicles.core.services import Overruling
from chronicles.models import Member

SHARE = OPENING_XP | {"carried": True}


def note_death(member: Member, character: Character) -> None:
    """If she has died before and been brought back, a successor who is still in play stays hers."""
    heirs = Character.objects.filter(predecessor=character)
    heirs.exclude(status=Status.ACTIVE).update(predecessor=None)
    character.died_on = timezone.localdate(timezone=member.chronicle.zone)
    character.cause_of_death, character.death_confirmed = "", False
    character.save(update_fields=["died_on", "cause_of_death", "death_confirmed"])


def describe_death(member: Member, dead: Character, day: date | None, cause: str | None) -> None:
    if day and day > timezone.localdate(timezone=member.chronicle.zone):
        raise ValidationError({"died_on": _("That day is yet to come.")})
    dead.died_on = day or dead.died_on
    dead.cause_of_death = dead.cause_of_death if cause is None else cause.strip()
    dead.save(update_fields=["died_on", "cause_of_death"])


def confirm_death(member: Member, dead: Character) -> None:
    if not dead.death_confirmed:
        dead.death_confirmed = True
        dead.save(update_fields=["death_confirmed"])
        if heir := Character.objects.filter(predecessor=dead).first():
            _give_share(member, dead, heir)


def undo_death(member: Member, character: Character) -> None:
    """The share goes back even if it has been spent. The audit then lists the successor."""
    character.death_confirmed = False
    character.save(update_fields=["death_confirmed"])
    given = Entry.objects.unreversed().filter(character__predecessor=character)
    for share in given.filter(facts__has_key="carried"):
        reason = _("“%(what)s” taken back: she is not dead") % {"what": share.reason}
        journal.write(member.rules, journal.reversal(member, share, reason, Overruling()))


def succeed(member: Member, heir: Character) -> None:
    """For a character who is coming into play."""
    if not heir.visitor and (dead := predecessor_for(heir)):
        heir.predecessor = dead
        heir.save(update_fields=["predecessor"])
        _give_share(member, dead, heir)


def _give_share(member: Member, dead: Character, heir: Character) -> None:
    if not heir.visitor and (share := share_from(member.rules, dead)):
        reason = _("Carried over from %(name)s") % {"name": dead}
        journal.write(member.rules, award_entry(member, heir, share, reason, facts=SHARE))

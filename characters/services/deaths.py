"""A death's date and cause, and the successor's share. Callers of the helpers hold the lock."""

from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Status
from characters.queries.successors import heir_of, possible_heirs, predecessor_for, share_from
from characters.services import journal
from characters.services.awards import OPENING_XP, award_entry
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, log, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role

SHARE = OPENING_XP | {"carried": True}


def note_death(member: Member, character: Character, at: datetime | None = None) -> None:
    """If she has died before and been brought back, a successor who is still in play stays hers."""
    heirs = Character.objects.filter(predecessor=character)
    heirs.exclude(status=Status.ACTIVE).update(predecessor=None)
    character.died_on = timezone.localdate(at, timezone=member.chronicle.zone)
    character.cause_of_death = ""
    character.death_confirmed = False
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
        if (heir := heir_of(dead)) and not heir.is_unapproved:
            _give_share(member, dead, heir)


def undo_death(member: Member, character: Character) -> None:
    """The share goes back even if it has been spent. The audit then lists the successor."""
    character.death_confirmed = False
    character.save(update_fields=["death_confirmed"])
    _take_share_back(member, character, _("she is not dead"))


def _take_share_back(member: Member, dead: Character, why: str) -> None:
    given = Entry.objects.unreversed().filter(character__predecessor=dead)
    for share in given.filter(facts__has_key="carried"):
        reason = _("“%(what)s” taken back: %(why)s") % {"what": share.reason, "why": why}
        journal.write(member.rules, journal.reversal(member, share, reason, Overruling()))


@service(Role.STORYTELLER)
def choose_heir(
    member: Member, dead: Character, heir: Character | None, shown: str | None = None
) -> Character:
    """The share moves to her, at once or when her draft is approved.

    With no heir, it waits for the player's next character.
    """
    dead = reload_visible(Character.objects.open_to(member), dead)
    if not dead.is_dead:
        raise Conflict(_("Only a dead character has a successor."))
    former = heir_of(dead)
    check_shown(shown, [former] if former else [])
    if heir == former:
        return dead
    if heir and not (heir := possible_heirs(member, dead).filter(pk=heir.pk).first()):
        message = _("Choose a player’s character, in play or a draft, who follows nobody else.")
        raise ValidationError({"heir": message})
    _take_share_back(member, dead, _("she is not the successor"))
    Character.objects.filter(predecessor=dead).update(predecessor=None)
    if heir:
        heir.predecessor = dead
        heir.save(update_fields=["predecessor"])
        if not heir.is_unapproved:
            _give_share(member, dead, heir)
    log(member, _("chose %(heir)s to succeed %(name)s"), heir=heir or _("nobody"), name=dead)
    return dead


def succeed(member: Member, heir: Character, **facts: str) -> None:
    """For a character who is coming into play."""
    if not heir.visitor and (dead := predecessor_for(heir)):
        heir.predecessor = dead
        heir.save(update_fields=["predecessor"])
        _give_share(member, dead, heir, **facts)


def _give_share(member: Member, dead: Character, heir: Character, **facts: str) -> None:
    if not heir.visitor and (share := share_from(member.rules, dead)):
        reason = _("Carried over from %(name)s") % {"name": dead}
        journal.write(member.rules, award_entry(member, heir, share, reason, facts=SHARE | facts))

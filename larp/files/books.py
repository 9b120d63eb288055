"""Between an import and the opening of the books, characters are provisional."""

from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from chronicles.errors import Conflict
from chronicles.models import Invite, Member, Role
from chronicles.shown import check_shown
from chronicles.writing import log, service
from conflicts.models import Deed
from conflicts.services.deeds import note
from conflicts.services.status import leave_play
from disciplines.models import Request
from disciplines.services.leaving import end_pending
from larp.models import Import


def provisional(member: Member) -> CharacterQuerySet:
    found = Character.objects.open_to(member).filter(provisional=True)
    return found.exclude(status=Status.WITHDRAWN)


def summary(member: Member) -> list[str]:
    """What opening the books would settle: how many, and from which imports."""
    if not (count := provisional(member).count()):
        return []
    last = Import.objects.visible_to(member).filter(as_draft=False).first()
    lines = [_("Provisional characters: %(count)d") % {"count": count}]
    if last:
        at = timezone.localtime(last.created_at, member.chronicle.zone)
        lines.append(_("Last import: %(name)s, %(at)s") % {"name": last.name, "at": f"{at:%F %T}"})
    return lines


@service(Role.ADMIN)
def open_books(member: Member, shown: str | None = None) -> int:
    """From here on, a change to these sheets takes a reason and shows in the audit."""
    if waiting := summary(member):  # a second tap finds nobody, and does no harm
        check_shown(shown, waiting)
    if count := provisional(member).update(provisional=False):
        log(member, _("opened the books (characters: %(count)d)"), count=count)
    return count


@service(Role.STORYTELLER)
def withdraw(member: Member, characters: Iterable[UUID]) -> int:
    """Their journals stay, but no roster, audit or later import takes any notice of them."""
    if not (wanted := set(characters)):
        raise ValidationError({"characters": _("Choose at least one character.")})
    found = Character.objects.open_to(member).filter(pk__in=wanted)
    if found.count() < len(wanted):
        raise Http404
    if settled := found.filter(provisional=False).first():
        raise Conflict(_("The books are open for %(name)s. Retire them.") % {"name": settled})
    # Otherwise withdrawing would hide what was bought or overruled here from the audit.
    if request := Request.objects.live().filter(character__in=found).first():
        message = _("%(name)s has requests here. Withdraw or undo those first.")
        raise Conflict(message % {"name": request.character})
    Invite.objects.usable().filter(claim__character__in=found).update(revoked_at=timezone.now())
    found = found.exclude(status=Status.WITHDRAWN)
    if names := ", ".join(found.values_list("name", flat=True)):
        log(member, _("withdrew %(names)s"), names=names)
    # An empty night's log stays empty, so that a whole chronicle can still be imported.
    played = names and Deed.objects.visible_to(member).exists()
    deed = note(member, _("Withdrawn: %(names)s") % {"names": names}) if played else None
    for character in found:
        if deed:
            leave_play(deed, character)
        else:
            end_pending(member, character)
    return found.update(status=Status.WITHDRAWN, listed=False, player=None)

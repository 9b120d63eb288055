"""Settling imported characters: opening their books, or withdrawing them."""

from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.services.handover import stop_waiting
from chronicles.core.errors import Conflict
from chronicles.core.services import log, service
from chronicles.core.shown import check_shown
from chronicles.models import Invite, Member, Role
from conflicts.models import Deed
from conflicts.services.deeds import note
from conflicts.services.status import leave_play
from disciplines.models import Drink, Request
from disciplines.services.leaving import end_pending
from exchange.queries.provisional import opening_summary, provisional
from story.services.boons import void_boons_of


@service(Role.ADMIN)
def open_books(member: Member, shown: str | None = None) -> int:
    """From here on, a change to these sheets takes a reason and shows in the audit."""
    if waiting := opening_summary(member):  # a second tap finds nobody, and does no harm
        check_shown(shown, waiting)
    if count := provisional(member).update(provisional=False):
        log(member, _("finished the import (characters: %(count)d)"), count=count)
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
        raise Conflict(_("The import of %(name)s is finished. Retire them.") % {"name": settled})
    # Otherwise withdrawing would hide what was bought or overruled here from the audit.
    if request := Request.objects.live().filter(character__in=found).first():
        message = _("%(name)s has requests here. Withdraw or undo those first.")
        raise Conflict(message % {"name": request.character})
    Invite.objects.usable().filter(promise__character__in=found).update(revoked_at=timezone.now())
    stop_waiting(wanted)
    found = found.exclude(status=Status.WITHDRAWN)
    if names := ", ".join(found.values_list("name", flat=True)):
        log(member, _("withdrew %(names)s"), names=names)
    drinks = Drink.objects.unused().filter(Q(drinker__in=found) | Q(donor__in=found))
    drinks.update(status=Drink.Status.WITHDRAWN)  # or her bonds would outlast her
    # An empty night's log stays empty, so that a whole chronicle can still be imported.
    played = names and Deed.objects.visible_to(member).exists()
    deed = note(member, _("Withdrawn: %(names)s") % {"names": names}) if played else None
    for character in found:
        void_boons_of(member, character)
        if deed:
            leave_play(deed, character)
        else:
            end_pending(member, character)
    return found.update(status=Status.WITHDRAWN, listed=False, player=None)

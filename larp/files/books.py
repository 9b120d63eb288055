"""Between an import and the opening of the books, characters are provisional."""

from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from chronicles import live
from chronicles.errors import Conflict
from chronicles.models import Invite, Member, Role
from chronicles.writing import log, service
from disciplines.models import Request
from disciplines.services.leaving import end_pending


def provisional(member: Member) -> CharacterQuerySet:
    found = Character.objects.open_to(member).filter(provisional=True)
    return found.exclude(status=Status.WITHDRAWN)


@service(Role.ADMIN)
def open_books(member: Member) -> int:
    """From here on, a change to these sheets takes a reason and shows in the audit."""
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
        live.stir(member.chronicle_id)  # anybody may be in a scene with them
    for character in found:
        end_pending(member, character)
    return found.update(status=Status.WITHDRAWN, listed=False, player=None)

"""Inviting by mail the players whose addresses came with a roster."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Promise, RosterAddress
from characters.queries.claims import unclaimed, uninvited
from chronicles.core import throttle
from chronicles.core.errors import Conflict
from chronicles.core.services import log, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Invite, Member, Message, Role
from chronicles.services.invites import invite_mail

AT_ONCE = 200
BATCHES_AN_HOUR = 10
LASTS = timedelta(days=45)  # games are a month apart


@service(Role.STORYTELLER)
def set_address(member: Member, character: Character, address: str) -> None:
    """A blank address forgets the one that she has."""
    character = reload_visible(Character.objects.open_to(member), character)
    if not unclaimed(member).filter(pk=character.pk).exists():
        message = _("%(name)s is not waiting for a player.") % {"name": character}
        raise ValidationError({"character": message})
    keep_addresses(member, {character.pk: address})


def _revoke_links_to(addresses: Iterable[RosterAddress]) -> None:
    mailed = Invite.objects.usable().filter(promise__mailed_to__in=addresses)
    mailed.update(revoked_at=timezone.now())


def keep_addresses(member: Member, addresses: Mapping[UUID, str]) -> None:
    """Under the lock. A link that went to a former address is revoked: a stranger may have it."""
    kept = RosterAddress.objects.filter(character__chronicle=member.chronicle_id)
    known = dict(kept.values_list("character", "address"))
    changed = {pk: x for pk, x in addresses.items() if x.lower() != known.get(pk, "").lower()}
    former = kept.filter(character__in=changed.keys() & known.keys())
    _revoke_links_to(former)
    former.delete()
    RosterAddress.objects.bulk_create(
        (RosterAddress(character_id=pk, address=x) for pk, x in changed.items() if x),
        batch_size=500,
    )


def next_batch(member: Member) -> list[RosterAddress]:
    return list(uninvited(member).select_related("character")[:AT_ONCE])


def batch_lines(batch: list[RosterAddress]) -> list[str]:
    return [f"{x.character}: {x.address}" for x in batch]


@service(Role.STORYTELLER)
def invite_roster(member: Member, shown: str | None = None) -> int:
    """Mails each sheet's own link, unless one that still works has gone there. Gives how many."""
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail. Print slips, or share one link for all."))
    if not (batch := next_batch(member)):
        return 0
    check_shown(shown, batch_lines(batch))
    throttle.attempt(f"roster-mail:{member.user_id}", BATCHES_AN_HOUR, throttle.HOUR)
    _revoke_links_to(batch)  # or an admin could still send an undelivered one as well
    chronicle = member.chronicle
    until = timezone.now() + LASTS
    invites = Invite.objects.bulk_create(
        Invite(chronicle=chronicle, by=member, role=Role.PLAYER, uses_left=1, expires_at=until)
        for _row in batch
    )
    pairs = list(zip(invites, batch, strict=True))
    Promise.objects.bulk_create(
        Promise(invite=invite, character=row.character, mailed_to=row) for invite, row in pairs
    )
    Message.objects.bulk_create(invite_mail(member, invite, row.address) for invite, row in pairs)
    log(member, _("mailed invites for unclaimed sheets (%(n)d)"), n=len(batch))
    return len(batch)

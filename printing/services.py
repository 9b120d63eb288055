"""The invites that slips carry."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from characters.models import Character
from characters.services import claims
from chronicles.core.services import service
from chronicles.models import Member, Role
from printing.queries.selection import claimable, open_invites

DAYS = 60  # slips are printed before one game, and some wait for the next
WORTH_PRINTING = timedelta(days=7)


@service(Role.STORYTELLER)
def invite_unclaimed(member: Member, characters: Sequence[Character]) -> int:
    """Printing again reuses the invites, so the slips already handed out still work."""
    invites = open_invites(member, characters)
    soon = timezone.now() + WORTH_PRINTING
    unclaimed = claimable(characters)
    for character in unclaimed:
        if character.pk not in invites or invites[character.pk].expires_at < soon:
            claims.invite(member, days=DAYS, character=character)
    return len(unclaimed)

"""The invites that slips carry."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from characters.models import Character, Claim
from characters.models.character import CharacterQuerySet
from characters.services import claims
from chronicles.models import Invite, Member, Role
from chronicles.writing import service

DAYS = 60  # slips are printed before one game, and some wait for the next
WORTH_PRINTING = timedelta(days=7)


def _claimable(characters: Sequence[Character]) -> CharacterQuerySet:
    return Character.objects.claimable().filter(pk__in=[x.pk for x in characters])


def open_invites(member: Member, characters: Sequence[Character]) -> dict[UUID, Invite]:
    """For each who has no player, the invite that lasts longest."""
    unclaimed = _claimable(characters)
    usable = Invite.objects.visible_to(member).usable().filter(role=Role.PLAYER)
    found = Claim.objects.filter(character__in=unclaimed, invite__in=usable)
    by_expiry = found.select_related("invite").order_by("invite__expires_at")
    return {x.character_id: x.invite for x in by_expiry if x.character_id}


@service(Role.STORYTELLER)
def invite_unclaimed(member: Member, characters: Sequence[Character]) -> int:
    """Printing again reuses the invites, so the slips already handed out still work."""
    invites, soon = open_invites(member, characters), timezone.now() + WORTH_PRINTING
    unclaimed = _claimable(characters)
    for character in unclaimed:
        if character.pk not in invites or invites[character.pk].expires_at < soon:
            claims.invite(member, days=DAYS, character=character)
    return len(unclaimed)

"""What goes with a character when she changes hands, and what ends."""

from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from characters.models import Character, Claim, News, Ownership, Promise, RosterAddress
from characters.models.claims import ClaimQuerySet
from characters.services import inbox
from chronicles.models import Invite, Member, User


def hand_over(character: Character, player: Member | None, *, claimed: bool = False) -> None:
    """Call it under the lock, and save the character.

    `claimed` is by an invite made for her, or by a claim that a storyteller has confirmed.
    """
    if player == character.player:
        return
    if character.notes and not _may_read_notes(character, player, claimed):
        heading = _("Private notes of a former player:")
        kept = (character.storyteller_notes, f"{heading}\n{character.notes}")
        character.storyteller_notes = "\n\n".join(filter(None, kept))
        character.notes = ""
    was_unclaimed = character.ownership == Ownership.UNCLAIMED
    character.player = player
    for rewrite in Character.objects.filter(rewrite_of=character.pk):  # it shows her whole sheet
        hand_over(rewrite, player, claimed=claimed)
        rewrite.save(update_fields=["player", "notes", "storyteller_notes"])
    Promise.objects.filter(character=character, invite__in=Invite.objects.usable()).update(
        character=None
    )
    if character.ownership == Ownership.UNCLAIMED:  # she waits for somebody else now
        RosterAddress.objects.filter(character=character).delete()
    elif was_unclaimed:
        hers = Claim.objects.filter(character=character, member=player)
        close_claims(hers, Claim.Status.CONFIRMED)
        stop_waiting([character.pk])


def stop_waiting(characters: Collection[UUID]) -> None:
    """They are unclaimed no longer."""
    RosterAddress.objects.filter(character__in=characters).delete()
    close_claims(Claim.objects.filter(character__in=characters), Claim.Status.DECLINED)


def close_claims(claims: ClaimQuerySet, status: Claim.Status) -> None:
    for claim in claims.pending():
        inbox.settle(claim.pk, News.Kind.CLAIM)
        inbox.tell(None, News.Kind.CLAIM_DECIDED, claim.pk, members=[claim.member_id])
    claims.pending().update(status=status)


def _may_read_notes(character: Character, player: Member | None, claimed: bool) -> bool:
    """A player's notes are hers alone. Staff write theirs for whoever will play the character."""
    if character.ownership == Ownership.UNCLAIMED:
        return claimed or awaits(character, player)
    return character.ownership == Ownership.STORYTELLERS


def awaits(character: Character, player: Member | None) -> bool:
    """Whether she is unclaimed, and this player has the name that she waits for."""
    if character.ownership != Ownership.UNCLAIMED or not (player and player.user):
        return False
    return player.user.handle == User.handle_of(str(character.player))

"""How a character changes hands: by an edit, or by an invite that carries it."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Claim, Ownership, Status
from chronicles.core.services import lock, log, reload_visible, service
from chronicles.models import Invite, Member, Role, User
from chronicles.services import accounts, invites


def hand_over(character: Character, player: Member | None, *, claimed: bool = False) -> None:
    """Call it under the lock, and save the character. `claimed` is by an invite made for it."""
    if player == character.player:
        return
    if character.notes and not _may_read_notes(character, player, claimed):
        heading = _("Private notes of a former player:")
        kept = (character.storyteller_notes, f"{heading}\n{character.notes}")
        character.storyteller_notes = "\n\n".join(filter(None, kept))
        character.notes = ""
    character.player = player
    for rewrite in Character.objects.filter(rewrite_of=character.pk):  # it shows her whole sheet
        hand_over(rewrite, player, claimed=claimed)
        rewrite.save(update_fields=["player", "notes", "storyteller_notes"])
    Claim.objects.filter(character=character, invite__in=Invite.objects.usable()).update(
        character=None
    )


def _may_read_notes(character: Character, player: Member | None, claimed: bool) -> bool:
    """A player's notes are hers alone. Staff write theirs for whoever will play the character."""
    if character.ownership == Ownership.UNCLAIMED:
        return claimed or _awaits(character, player)
    return character.ownership == Ownership.STORYTELLERS


def _awaits(character: Character, player: Member | None) -> bool:
    """Whether she is unclaimed, and this player has the name that she waits for."""
    if character.ownership != Ownership.UNCLAIMED or not (player and player.user):
        return False
    return player.user.handle == User.handle_of(str(character.player))


def promised(invite: Invite) -> Character | None:
    """The character that the invite can still deliver."""
    return Character.objects.claimable().filter(claims__invite=invite).first()


@service(Role.STORYTELLER)
def invite(
    member: Member,
    role: str = Role.PLAYER,
    days: int = invites.DAYS,
    uses: int | None = None,
    character: Character | None = None,
    duties: Collection[str] = (),
) -> Invite:
    if not character:
        return invites.create_invite(member, role, days, uses, duties)
    character = reload_visible(Character.objects.open_to(member), character)
    if not Character.objects.claimable().filter(pk=character.pk).exists():
        played = _("%(name)s already has a player. Take them off the sheet first.")
        message = (
            played if character.ownership == Ownership.PLAYED else _("%(name)s is out of play.")
        )
        raise ValidationError({"character": message % {"name": character}})
    made = invites.create_invite(member, role, days, uses=1, duties=duties)
    Claim.objects.create(invite=made, character=character)
    return made


@transaction.atomic
def accept_invite(user: User, invite: Invite) -> Member:
    lock(invite.chronicle_id)
    character = promised(invite)  # read first: rejoining ends a claim on her old sheet
    member = invites.join(user, invite)
    Invite.objects.filter(pk=invite.pk, claim__isnull=False).update(uses_left=0)
    if character:
        others = Invite.objects.usable().filter(claim__character=character)
        others.update(revoked_at=timezone.now())
        if _awaits(character, member):  # or her next character would miss their share
            hers = Character.objects.filter(player=character.player, status=Status.DEAD)
            for dead in hers.exclude(pk=character.pk):
                _claim(member, dead)
        _claim(member, character)
    return member


def _claim(member: Member, character: Character) -> None:
    character.listed |= character.ownership == Ownership.STORYTELLERS
    hand_over(character, member, claimed=True)
    character.save(update_fields=["player", "listed", "notes", "storyteller_notes"])
    log(member, _("claimed %(name)s"), name=character)


@transaction.atomic
def sign_up(user: User, invite: Invite) -> Member:
    return accept_invite(accounts.save_account(user), invite)

"""Invites, which may carry a character."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Claim
from chronicles import live
from chronicles.models import Invite, Member, Role, User
from chronicles.services import accounts, invites
from chronicles.writing import fresh, log, service


@service(Role.STORYTELLER)
def invite(
    member: Member,
    role: str = Role.PLAYER,
    days: int = invites.DAYS,
    uses: int | None = None,
    character: Character | None = None,
) -> Invite:
    if not character:
        return invites.create_invite(member, role, days, uses)
    character = fresh(Character.objects.open_to(member), character)
    if character.player and Member.objects.present().filter(pk=character.player.pk).exists():
        message = _("%(name)s already has a player. Take them off the sheet first.")
        raise ValidationError({"character": message % {"name": character}})
    made = invites.create_invite(member, role, days, uses=1)
    Claim.objects.create(invite=made, character=character)
    return made


@transaction.atomic
def accept_invite(user: User, invite: Invite) -> Member:
    member = invites.join(user, invite)
    if claim := Claim.objects.filter(invite=invite).select_related("character").first():
        character = claim.character
        # A storyteller may have given the sheet to somebody else since the invite was made.
        if not Member.objects.present().filter(characters=character).exists():
            character.player, character.listed = member, True
            character.save(update_fields=["player", "listed"])
            live.stir(member.chronicle_id, [member.pk])
            log(member, _("claimed %(name)s"), name=character)
        Invite.objects.filter(pk=invite.pk).update(uses_left=0)
        others = Invite.objects.usable().filter(claim__character=character)
        others.update(revoked_at=timezone.now())
    return member


@transaction.atomic
def sign_up(user: User, invite: Invite) -> Member:
    return accept_invite(accounts.save_account(user), invite)

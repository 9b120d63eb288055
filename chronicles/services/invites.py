from collections.abc import Collection
from datetime import timedelta

from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import mail, throttle
from chronicles.core.errors import Conflict
from chronicles.core.services import lock, log, reload_visible, service
from chronicles.models import Invite, Member, Message, Role, User
from chronicles.models.permissions import rank
from chronicles.models.watched import note_keys
from chronicles.services.duties import checked_duties, set_duties

DAYS = 14
WRONG_CODES_A_MINUTE = 20
MAILS_AN_HOUR = 100


@service(Role.STORYTELLER)
def create_invite(
    member: Member,
    role: str = Role.PLAYER,
    days: int = DAYS,
    uses: int | None = None,
    duties: Collection[str] = (),
) -> Invite:
    """One code can let a whole room of players in; staff and helpers come one at a time."""
    if role != Role.PLAYER or duties:
        member.require(Role.ADMIN)
        uses = uses or 1
    log(member, _("made an invite for the role of %(role)s"), role=role)
    return Invite.objects.create(
        chronicle=member.chronicle,
        by=member,
        role=role,
        duties=[duty.value for duty in checked_duties(duties)],
        uses_left=uses,
        expires_at=timezone.now() + timedelta(days=days),
    )


@service(Role.STORYTELLER)
def revoke_invite(member: Member, invite: Invite) -> Invite:
    invite = reload_visible(Invite.objects.visible_to(member), invite)
    if not invite.revoked_at:
        invite.revoked_at = timezone.now()
        invite.save()
        log(member, _("revoked an invite for the role of %(role)s"), role=invite.role)
    return invite


def mail_invite(member: Member, invite: Invite, address: str) -> None:
    """The address is not kept."""
    member.require(Role.STORYTELLER)
    mail.require_mail(address)
    _mail_invite(member, invite, address)


@service(Role.STORYTELLER)
def _mail_invite(member: Member, invite: Invite, address: str) -> None:
    invite = reload_visible(Invite.objects.visible_to(member), invite)
    if not invite.is_usable:
        raise Conflict(_("This invite is used, expired or revoked."))
    throttle.attempt(f"invite-mail:{member.user_id}", MAILS_AN_HOUR, throttle.HOUR)
    invite_mail(member, invite, address).save()
    log(member, _("mailed an invite for the role of %(role)s"), role=invite.role)


def invite_mail(member: Member, invite: Invite, address: str) -> Message:
    """Saving it sends it."""
    path = reverse("join", args=[invite.code])
    with timezone.override(member.chronicle.zone):
        message = mail.compose(address, "invite", path, invite=invite, by=member)
    message.chronicle = member.chronicle
    message.invite = invite
    return message


def find_invite(code: str, asker: str) -> Invite:
    """Only made-up codes count against the asker, since a whole venue shares one address."""
    invite = Invite.objects.select_related("chronicle").filter(code=code).first()
    if not invite:
        throttle.attempt(f"invite:{asker}", WRONG_CODES_A_MINUTE)
        raise Http404
    return invite


def join(user: User, invite: Invite) -> Member:
    """Runs inside the caller's transaction. An invite never lowers a role, or takes a duty."""
    chronicle = lock(invite.chronicle_id)
    invite = reload_visible(Invite.objects.usable(), invite)
    member = Member.objects.filter(chronicle=chronicle, user=user).first()
    if member and member.left_at and member.left_at > invite.created_at:
        raise Http404  # somebody who was removed needs a new invite
    if not member or member.left_at or rank(invite.role) > rank(member.role):
        member = member or Member(chronicle=chronicle, user=user)
        member.role = invite.role
        member.left_at = None
        member.save()
        note_keys(chronicle.pk, [member.pk])  # her old sheets are played again, in cached pages too
        log(member, _("joined as %(role)s"), role=invite.role)
    elif set(invite.duties) <= set(member.duties):
        return member
    set_duties(invite.by, member, [*member.duties, *invite.duties])
    Invite.objects.filter(pk=invite.pk, uses_left__gt=0).update(
        uses_left=(invite.uses_left or 1) - 1
    )
    return member

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.passwords import reset_path
from chronicles.core.services import log, reload_visible, service
from chronicles.core.signals import rights_changed
from chronicles.models import Duty, Invite, Member, Role
from chronicles.models.permissions import rank
from chronicles.models.watched import note_keys
from chronicles.services.duties import set_duties


def _step_down(member: Member, role: str = Role.PLAYER) -> None:
    if member.is_only_admin:
        raise Conflict(_("A chronicle needs an admin. Make somebody else one first."))
    # She may have kept copies of her reset links and invites, and could use them to get back in.
    member.stepped_down_at = timezone.now()
    member.save(update_fields=["stepped_down_at"])
    made = Invite.objects.usable().filter(by=member)
    if role == Role.STORYTELLER:  # she may still invite players, and their slips are printed
        made = made.exclude(pk__in=made.for_players())
    made.update(revoked_at=member.stepped_down_at)


@service(Role.ADMIN)
def change_member(
    member: Member,
    other: Member,
    role: str | None = None,
    duties: Collection[str] | None = None,
    auditor: bool | None = None,
) -> Member:
    """`duties` replace those that she has. A change to `auditor` gives or takes that one alone."""
    other = reload_visible(Member.objects.visible_to(member), other)
    if role and role != other.role:
        if rank(role) < rank(other.role):
            _step_down(other, role)
        other.role = role
        other.playing = other.playing and other.may_switch_to_playing
        other.save(update_fields=["role", "playing"])
        log(member, _("changed the role of %(who)s to %(role)s"), who=other, role=role)
    wanted = set(other.duties if duties is None else duties)
    if auditor is not None and auditor != other.auditor:
        wanted = wanted | {Duty.AUDITOR} if auditor else wanted - {Duty.AUDITOR}
    set_duties(member, other, wanted)
    rights_changed.send(Member, member=other)
    return other


@service(Role.PLAYER)
def describe_self(member: Member, /, **fields: str) -> Member:
    """A preferred name and pronouns, which nobody gives for another."""
    for field, text in fields.items():
        setattr(member, field, " ".join(text.split()))
    member.save(update_fields=list(fields))
    return member


@service(Role.STORYTELLER)
def hide_first_steps(member: Member, hidden: bool) -> None:
    member.hides_first_steps = hidden
    member.save(update_fields=["hides_first_steps"])


@service(Role.PLAYER)
def remove_member(member: Member, other: Member) -> None:
    """An admin removes anybody, and anybody may leave. Their characters and history stay."""
    other = reload_visible(Member.objects.visible_to(member), other)
    if other != member:
        member.require(Role.ADMIN)
    _step_down(other)
    set_duties(member, other, ())
    other.left_at = timezone.now()
    other.role = Role.PLAYER
    other.playing = False
    other.save(update_fields=["left_at", "role", "playing"])
    rights_changed.send(Member, member=other)
    note_keys(other.chronicle_id, [other.pk])  # a call of hers goes from the boards
    log(member, _("left the chronicle") if other == member else _("removed %(who)s"), who=other)


@service(Role.PLAYER)
def switch_playing(member: Member, playing: bool) -> Member:
    if not member.may_switch_to_playing:
        raise PermissionDenied
    if playing != member.playing:
        member.playing = playing
        member.save(update_fields=["playing"])
        back = (
            _("switched to narrating")
            if member.role == Role.PLAYER
            else _("switched back to staff")
        )
        log(member, _("switched to playing") if playing else back)
    return member


def may_be_reset(other: Member) -> bool:
    """Whoever holds a link can become that account, so it must reach no further than an admin."""
    user = other.user
    if not user or user.runs_site or user.may_create_chronicles:
        return False
    return not user.memberships.exclude(pk=other.pk).exists()


@service(Role.ADMIN)
def issue_reset_link(member: Member, other: Member) -> str:
    other = reload_visible(Member.objects.visible_to(member), other)
    user = other.user
    if not (user and may_be_reset(other)):
        raise PermissionDenied(
            _("This account is used outside this chronicle. Ask whoever runs the site.")
        )
    log(member, _("issued a password reset link for %(who)s"), who=other)
    return reset_path(user, issuer=reload_visible(Member.objects.all(), member))

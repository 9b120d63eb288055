"""What a password reset must not open, and what a new password closes."""

from django.db import transaction
from django.utils.translation import gettext as _

from chronicles.core.services import locked
from chronicles.core.signals import account_reclaimed
from chronicles.models import (
    DiscordAccount,
    Duty,
    Message,
    Pairing,
    SafetyChange,
    SafetyRecord,
    User,
)
from chronicles.services.duties import set_duties


@transaction.atomic
def seal_confidences(user: User) -> None:
    """Before a link that somebody else issued sets her password.

    Nothing can tell whether she used the link or its issuer did. So the account loses whatever
    was confided in it or by it, until the other party to each confidence gives it back.
    """
    user.reset_by_another = True
    user.save(update_fields=["reset_by_another"])
    for member in user.memberships.order_by("chronicle_id"):  # as `delete_account` locks them
        with locked(member):
            member.concerns.update(sealed=True)
            SafetyRecord.objects.filter(member=member).update(sealed=True)
            member.shared_records.clear()
            others = [duty for duty in member.duties if duty != Duty.SAFETY]
            set_duties(member, member, others, ending=SafetyChange.Kind.RESET)


@transaction.atomic
def close_other_ways_in(user: User, is_reset: bool) -> list[str]:
    """Before a new password is set. Returns what to tell her of it.

    Whoever knew the old one may have linked Discord, turned on push or made tokens. An admin who
    once used her reset link may also have put in his own address, and then have told her the
    password. Nothing shows which later password is hers alone, so on such an account each one
    closes them all.
    """
    user.sign_in_links.all().delete()
    Pairing.objects.filter(user=user).delete()
    told = []
    if is_reset or user.reset_by_another:
        if user.tokens.update(revoked=True):
            told.append(_("To be safe, your API tokens are revoked."))
        told += [said for _receiver, said in account_reclaimed.send(User, user=user) if said]
    if user.devices.exists():  # a push outlasts the session that a new password ends
        user.devices.all().delete()
        told.append(_("To be safe, notifications are off. Turn them on again on each device."))
    linked = DiscordAccount.objects.filter(user=user)
    if (is_reset or user.has_usable_password()) and linked.exists():
        linked.delete()
        told.append(_("To be safe, Discord is unlinked. Link it again on your account page."))
    if user.reset_by_another and user.email:
        user.messages.filter(channel=Message.Channel.MAIL).delete()
        user.email = ""
        user.confirmed_email = ""
        user.save(update_fields=["email", "confirmed_email"])
        told.append(_("To be safe, your address is removed. Give it again on your account page."))
    elif user.has_confirmed_email:
        told.append(_("Whoever reads mail to %s can still sign in as you.") % user.email)
    return told

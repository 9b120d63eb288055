"""How an account is reached: its address, which she must confirm, and her browsers' push."""

from base64 import urlsafe_b64decode
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from chronicles.core import mail, push, throttle
from chronicles.core.errors import Conflict
from chronicles.models import Device, Message, User
from chronicles.services.accounts import confirm_password

CONFIRM_WITHIN = timedelta(days=14)
CONFIRMATIONS_AN_HOUR = 3
MAX_DEVICES = 10
# The sizes of a subscription's two keys, by RFC 8291.
POINT_BYTES = 65
AUTH_BYTES = 16


def _confirmation_signer(user: User) -> signing.TimestampSigner:
    """Its links work for this account and this address alone."""
    return signing.TimestampSigner(salt=f"confirm-address:{user.pk}:{user.email}", sep=".")


def confirmation_token(user: User) -> str:
    return _confirmation_signer(user).sign("a")


def _mail_confirmation(user: User) -> None:
    path = reverse("confirm-address", args=[confirmation_token(user)])
    mail.send(user.email, "confirm", path, user=user)


@transaction.atomic
def ask_to_confirm(user: User) -> None:
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail."))
    if not user.email or user.has_confirmed_email:
        raise Conflict(_("You have no address that waits to be confirmed."))
    throttle.attempt(f"confirm-address:{user.pk}", CONFIRMATIONS_AN_HOUR, throttle.HOUR)
    User.objects.filter(pk=user.pk).update(asked_to_confirm=True)
    _mail_confirmation(user)


def ask_once_to_confirm(user: User) -> None:
    """For an address that was stored while the site sent no mail, or by an older release."""
    if User.objects.filter(pk=user.pk, asked_to_confirm=False).update(asked_to_confirm=True):
        _mail_confirmation(user)


def is_confirmation(user: User, token: str) -> bool:
    try:
        _confirmation_signer(user).unsign(token, CONFIRM_WITHIN)
    except signing.BadSignature:
        return False
    return True


def confirm_address(user: User, token: str) -> None:
    """She must be signed in, or a stranger who got it by a typing slip could take the account."""
    if not is_confirmation(user, token):
        raise Http404
    User.objects.filter(pk=user.pk).update(confirmed_email=user.email)


def _drop_waiting_news(user: User) -> None:
    user.messages.exclude(unsubscribe="").delete()


def set_mail(
    user: User, email: str | None = None, wants_mail: bool | None = None, password: str = ""
) -> User:
    is_new = email is not None and email != user.email
    if is_new:
        confirm_password(user, password)  # whoever reads that mailbox can reset the password
    with transaction.atomic():
        if wants_mail is not None:
            user.wants_mail = wants_mail
            user.save(update_fields=["wants_mail"])
        if not user.wants_mail:
            _drop_waiting_news(user)
        if is_new:
            _change_address(user, email or "")
    return user


def _change_address(user: User, email: str) -> None:
    user.messages.filter(channel=Message.Channel.MAIL).delete()
    user.email = email
    user.confirmed_email = ""
    user.asked_to_confirm = False
    user.save(update_fields=["email", "confirmed_email", "asked_to_confirm"])
    if email and settings.SENDS_MAIL:
        ask_to_confirm(user)


def _unsubscribe_key(user: User) -> str:
    return salted_hmac("unsubscribe", str(user.pk), algorithm="sha256").hexdigest()[:32]


def unsubscribe_link(user: User) -> str:
    return settings.PUBLIC_URL + reverse("unsubscribe", args=[user.pk, _unsubscribe_key(user)])


def subscriber(pk: UUID, key: str) -> User:
    user = get_object_or_404(User, pk=pk)
    if not constant_time_compare(key, _unsubscribe_key(user)):
        raise Http404
    return user


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "=" * (-len(text) % 4))


def _check_keys(p256dh: str, auth: str) -> None:
    from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey

    try:
        point = _decoded(p256dh)
        EllipticCurvePublicKey.from_encoded_point(SECP256R1(), point)
        are_sound = len(point) == POINT_BYTES and len(_decoded(auth)) == AUTH_BYTES
    except ValueError:
        are_sound = False
    if not are_sound:
        raise ValidationError({"keys": _("Those are not a subscription’s keys.")})


@transaction.atomic
def add_device(user: User, endpoint: str, p256dh: str, auth: str) -> Device:
    """A browser belongs to whoever subscribed it last. Beyond the limit, her oldest goes."""
    if settings.DEMO:  # anybody may sign in as anybody
        raise Conflict(_("The demo sends no notifications."))
    if not push.is_push_service(endpoint):
        message = _("Only the push services of Google, Mozilla, Apple and Microsoft are used.")
        raise ValidationError({"endpoint": message})
    _check_keys(p256dh, auth)
    Device.objects.filter(endpoint=endpoint).exclude(user=user).delete()
    fields = {"user": user, "p256dh": p256dh, "auth": auth, "site": push.site_address()}
    device, _is_new = Device.objects.update_or_create(fields, endpoint=endpoint)
    surplus = list(user.devices.reverse().values_list("pk", flat=True)[MAX_DEVICES:])
    user.devices.filter(pk__in=surplus).delete()
    return device


def remove_device(user: User, device: Device) -> None:
    user.devices.filter(pk=device.pk).delete()

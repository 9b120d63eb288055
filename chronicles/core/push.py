"""Web push, to the browsers that members have subscribed."""

import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import delivery
from chronicles.models import Chronicle, Device, Message, PushKey

TIMEOUT = 10
URGENT_FOR = timedelta(minutes=30)  # later, a call for a storyteller would only mislead
GONE = (404, 410)  # RFC 8030: the subscription has ended
# A browser says where to post, so anything but Google's, Mozilla's, Apple's and Microsoft's
# services would let a member aim this server at any address.
ENDPOINT = re.compile(
    r"https://(fcm\.googleapis\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com)/[!-~]+"
)


def is_push_service(endpoint: str) -> bool:
    return bool(ENDPOINT.fullmatch(endpoint)) or endpoint.startswith(settings.MOCK_PUSH_SERVICES)


def site_address() -> str:
    """Empty without https, when only this computer's own browser can subscribe."""
    return settings.PUBLIC_URL if settings.PUBLIC_URL.startswith("https://") else ""


def own_devices() -> QuerySet[Device]:
    """A server's backup that is opened on a laptop must not ping the club's phones too."""
    return Device.objects.filter(site=site_address())


def _text(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")


def site_key() -> PushKey:
    if key := PushKey.objects.first():
        return key
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    made = ec.generate_private_key(ec.SECP256R1())
    halves = {
        "private": _text(made.private_numbers().private_value.to_bytes(32)),
        "public": _text(
            made.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        ),
    }
    return PushKey.objects.get_or_create(halves, pk=1)[0]


def compose(device: Device, chronicle: Chronicle, text: str, path: str, is_urgent: bool) -> Message:
    """Not yet saved. `static/service-worker.js` shows it."""
    message = Message(
        channel=Message.Channel.PUSH,
        chronicle=chronicle,
        user_id=device.user_id,
        device=device,
        subject=text,
        body=json.dumps({"title": chronicle.name, "body": text, "url": path}),
    )
    if is_urgent:
        message.expires = True
        message.give_up_at = timezone.now() + URGENT_FOR
    return message


def _post(message: Message, device: Device) -> Any:
    """The service's reply."""
    # Late, because they add to every worker's memory, and many clubs use no push.
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    keys = {"p256dh": device.p256dh, "auth": device.auth}
    host = urlsplit(settings.PUBLIC_URL).hostname or ""
    with requests.Session() as session:
        session.max_redirects = 0  # one could lead anywhere
        try:
            return webpush(
                {"endpoint": device.endpoint, "keys": keys},
                message.body,
                vapid_private_key=Vapid.from_raw(site_key().private.encode()),
                vapid_claims={"sub": f"https://{host if '.' in host else 'localhost'}"},
                timeout=TIMEOUT,
                ttl=max(int((message.give_up_at - timezone.now()).total_seconds()), 0),
                headers={"Urgency": "high"},  # or a dozing Android phone holds it back
                requests_session=session,
            )
        except WebPushException as refusal:
            return refusal.response


def _send(message: Message, device: Device) -> None:
    try:
        reply = _post(message, device)
    except OSError:
        why = _("The push service could not be reached.")
        delivery.failed(message, why)
        service = f"https://{urlsplit(device.endpoint).netloc}/"
        delivery.hold_back(Message.objects.filter(device__endpoint__startswith=service), why)
        return
    status = reply.status_code
    if 200 <= status < 300:
        delivery.sent(message)
    elif status in GONE:
        device.delete()
    else:
        asked = reply.headers.get("Retry-After", "")
        delivery.failed(
            message,
            _("The push service refused it, with status %d.") % status,
            for_good=status < 500 and status not in (408, 429),
            wait=timedelta(seconds=int(asked)) if re.fullmatch("[0-9]{1,6}", asked) else None,
        )


def deliver() -> Iterator[None]:
    waiting = Message.objects.filter(channel=Message.Channel.PUSH).select_related("device")
    for message in delivery.claimed(waiting):
        assert message.device
        _send(message, message.device)
        yield

"""Announcements in a Discord channel, by the webhook that a chronicle's admin has given."""

import json
import re
import ssl
from collections.abc import Iterator
from datetime import timedelta
from http.client import HTTPException, HTTPMessage
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

import truststore
from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import delivery
from chronicles.models import Member, Message, Webhook

MAX_LENGTH = 2000  # Discord's, of a message's content
TIMEOUT = 10
# A wrong token, or a deleted webhook. A 403 may pass: it comes of a locked thread or a firewall.
GONE = (401, 404)
ADDRESS = re.compile(
    r"https://(?:(?:canary|ptb)\.)?discord(?:app)?\.com/api(?:/v[0-9]{1,2})?/webhooks/"
    r"(?P<key>[0-9]{1,20}/[A-Za-z0-9_-]{1,200})/?"
    r"(?:\?(?:wait=\w+&)?thread_id=(?P<thread>[0-9]{1,20})(?:&wait=\w+)?)?"
)
# A link, which is left as it is; a mark of Markdown; or the start of a mention.
MARKUP = re.compile(r"https?://[^\s<]+|([\\*_~`|>#\[\]-])|(@(?=everyone|here)|<)")


def as_content(text: str, link: str = "") -> str:
    """Plain text for Discord, cut to its limit."""

    def plain(found: re.Match[str]) -> str:
        if found[1]:
            return f"\\{found[1]}"
        return found[0] + "\N{ZERO WIDTH SPACE}" if found[2] else found[0]

    text = MARKUP.sub(plain, text)
    tail = link and f"\n<{link}>"
    # an emoji may count as two
    units = text.encode("utf-16-le")
    room = 2 * (MAX_LENGTH - len(tail))
    if len(units) > room:
        text = units[: room - 2].decode("utf-16-le", "ignore").rstrip("\\") + "…"
    return text + tail


def announce(member: Member, text: str, path: str) -> None:
    """Queues a post, unless the last that waits says the same."""
    if Webhook.objects.filter(chronicle_id=member.chronicle_id, gone=False).exists():
        body = as_content(text, settings.PUBLIC_URL and settings.PUBLIC_URL + path)
        here = {"channel": Message.Channel.DISCORD, "chronicle_id": member.chronicle_id}
        last = Message.objects.filter(**here).waiting().last()
        if not (last and last.body == body):
            Message.objects.create(subject=text, body=body, **here)


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *args: object) -> None:
        return None


def _asked_to_wait(headers: HTTPMessage, name: str) -> timedelta | None:
    asked = headers.get(name, "")
    if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", asked):
        return timedelta(seconds=float(asked))
    return None


def _post(webhook: Webhook, content: str) -> tuple[int, HTTPMessage]:
    """The status is 0 if there was no answer."""
    query = {"wait": "true"}
    if webhook.thread:
        query["thread_id"] = webhook.thread
    # The system's own certificates: python.org's Python for the Mac comes with none.
    https = HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    request = Request(
        f"{settings.DISCORD_API}/webhooks/{webhook.key}?{urlencode(query)}",
        json.dumps({"content": content, "allowed_mentions": {"parse": []}}).encode(),
        {"Content-Type": "application/json", "User-Agent": "DiscordBot (seneschal, 1)"},
    )
    try:
        reply = build_opener(_NoRedirects, https).open(request, timeout=TIMEOUT)
    except HTTPError as error:
        reply = error
    except (OSError, HTTPException):
        return 0, HTTPMessage()
    with reply:
        return int(reply.status), reply.headers


def _send(message: Message, webhook: Webhook) -> None:
    """Discord's limits vary, so its replies say how long to wait."""
    status, headers = _post(webhook, message.body)
    stored = Webhook.objects.filter(pk=webhook.pk)
    if 200 <= status < 300:
        wait = _asked_to_wait(headers, "X-RateLimit-Reset-After")
        if wait and headers.get("X-RateLimit-Remaining") == "0":
            posts = Message.objects.filter(channel=message.channel, chronicle=webhook.chronicle_id)
            posts.waiting().exclude(pk=message.pk).update(due_at=timezone.now() + wait)
        delivery.sent(message)
        stored.exclude(failed_at=None).update(failed_at=None)
        return
    webhook.failed_at = timezone.now()
    webhook.last_status = status
    webhook.gone = status in GONE
    stored.update(failed_at=webhook.failed_at, last_status=status, gone=webhook.gone)
    may_pass = status in (0, 403, 408, 429) or status >= 500
    delivery.failed(message, webhook.failure, not may_pass, _asked_to_wait(headers, "Retry-After"))


def deliver() -> Iterator[None]:
    """Each chronicle's in the order in which they were written."""
    posts = Message.objects.filter(channel=Message.Channel.DISCORD)
    earlier = posts.waiting().filter(
        chronicle=OuterRef("chronicle"), created_at__lt=OuterRef("created_at")
    )
    for message in delivery.claimed(posts.filter(~Exists(earlier))):
        webhook = Webhook.objects.filter(chronicle=message.chronicle_id).first()
        if webhook and not webhook.gone:
            _send(message, webhook)
        else:
            why = webhook.failure if webhook else _("The chronicle has no webhook.")
            delivery.failed(message, why, for_good=True)
        yield

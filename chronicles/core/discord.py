"""Announcements in a Discord channel, by the webhook that a chronicle's admin has given."""

import json
import re
import ssl
from email.message import Message
from functools import partial
from http.client import HTTPException
from time import sleep
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

import truststore
from django.conf import settings
from django.db import connection
from django.utils import timezone

from chronicles.core.outbox import post
from chronicles.models import Member, Webhook

OUTBOX = "Discord message"
MAX_LENGTH = 2000  # Discord's, of a message's content
TIMEOUT = 10
TRIES = 3
MAX_WAIT = 60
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
    if webhook := Webhook.objects.filter(chronicle_id=member.chronicle_id, gone=False).first():
        link = settings.PUBLIC_URL and settings.PUBLIC_URL + path
        post(OUTBOX, partial(_deliver, webhook, as_content(text, link)))


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *args: object) -> None:
        return None


def _wait(headers: Message, name: str) -> bool:
    """False if Discord asks for so long that every chronicle's messages would be held up."""
    asked = headers.get(name, "")
    seconds = float(asked) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked) else 1
    if seconds <= MAX_WAIT:
        sleep(seconds)
    return seconds <= MAX_WAIT


def _send(webhook: Webhook, content: str, tries: int = TRIES) -> int:
    """Discord's limits vary, so its replies say how long to wait."""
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
    with reply:
        status = int(reply.status)
        headers = reply.headers
    if status == 429:
        again = _wait(headers, "Retry-After") and tries > 1
        return _send(webhook, content, tries - 1) if again else status
    if headers.get("X-RateLimit-Remaining") == "0":
        _wait(headers, "X-RateLimit-Reset-After")
    return status


def _deliver(webhook: Webhook, content: str) -> None:
    current = Webhook.objects.filter(pk=webhook.pk, key=webhook.key, gone=False)
    try:
        if not current.exists():  # it was removed or refused while this waited
            return
        try:
            status = _send(webhook, content)
        except (OSError, HTTPException):
            status = 0
        if 200 <= status < 300:
            current.exclude(failed_at=None).update(failed_at=None)
        else:
            current.update(failed_at=timezone.now(), last_status=status, gone=status in GONE)
    finally:
        connection.close()

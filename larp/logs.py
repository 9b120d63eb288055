"""Logs that say what happened, and hold no secret.

An address may hold an invite's code or a reset token, and a query a character's name. So a request
is logged by its route, with only the ids filled in.
"""

import logging
import re
import time
from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from web.common import ACCOUNT_ID
from web.common.safety import is_for_safety

Handler = Callable[[HttpRequest], HttpResponse]  # logging is set up before the apps can be imported
logger = logging.getLogger("seneschal.requests")
SLOW_SECONDS = 2


def route_of(request: HttpRequest) -> str:
    if not (match := request.resolver_match):
        return "(no route)"
    if is_for_safety(request):
        return "(safety)"

    def fill(part: re.Match[str]) -> str:
        value = match.kwargs.get(part[1])
        return str(value) if isinstance(value, UUID) else f"<{part[1]}>"

    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", fill, match.route)


class WithoutAddresses(logging.Filter):
    """Django's own report of a failure names the whole path."""

    def filter(self, record: logging.LogRecord) -> bool:
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            if record.name == "django.request":
                record.msg = "%s failed"
                record.args = (route_of(request),)
            else:
                record.exc_info = None  # a suspicious request is no fault in the code
            if record.name == "django.security.DisallowedHost":
                advice = "A request came for %r. If that is this site's name, set SENESCHAL_URL."
                record.msg = advice
                record.args = (request.META.get("HTTP_HOST", "")[:100],)
        return True


def request_log(handler: Handler) -> Handler:
    """Reads that go well are left out, or polls would drown the rest."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = handler(request)
        took = time.monotonic() - began
        status = response.status_code
        amiss = status >= 500 or took > SLOW_SECONDS
        if is_for_safety(request):  # that somebody has sent a report is itself a secret
            if amiss:
                logger.warning("%s %d %dms", route_of(request), status, took * 1000)
        elif amiss or status >= 400 or request.method not in ("GET", "HEAD"):
            account = request.META.get(ACCOUNT_ID) or "-"  # `request.user` might make a query
            facts = (request.method, route_of(request), status, took * 1000, account)
            logger.log(logging.WARNING if amiss else logging.INFO, "%s %s %d %dms %s", *facts)
        return response

    return middleware

"""Answers for `static/send.js`, which sends a page's forms and then shows what came of them."""

from typing import cast

from django.contrib import messages
from django.contrib.messages.storage.base import BaseStorage
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from web.common.middleware import Handler

REDIRECTS = (302, 303)


def was_refused(request: HttpRequest) -> bool:
    """A button says no by leading back, with a message. An earlier tap's may still be unread."""
    waiting = cast(BaseStorage, messages.get_messages(request))
    if not waiting.added_new:
        return False
    *_earlier, last = waiting
    waiting.used = False  # they are still to be shown
    return last.level == messages.ERROR


def redirects_as_headers(handler: Handler) -> Handler:
    """A script sees where a redirect leads only by following it, which spends its messages."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        if "HTTP_X_TAP" not in request.META or response.status_code not in REDIRECTS:
            return response
        response.status_code = 200
        response["X-Location"] = location = response["Location"]
        del response["Location"]
        if was_refused(request) or location.startswith(reverse("sign-in")):
            response["X-Refused"] = "yes"
        return response

    return middleware

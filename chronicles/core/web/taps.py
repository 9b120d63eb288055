"""Answers for `static/send.js`, which sends a page's forms and then shows what came of them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from chronicles.core.web.middleware import Handler

REDIRECTS = (302, 303)


def was_refused(request: HttpRequest) -> bool:
    """A button says no by leading back, with a message."""
    waiting = messages.get_messages(request)
    refused = any(message.level == messages.ERROR for message in waiting)
    waiting.used = False  # type: ignore[union-attr]  # they are still to be shown
    return refused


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

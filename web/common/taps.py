"""Answers for `static/send.js`, which sends a page's forms and then shows what came of them."""

from typing import cast

from django.contrib import messages
from django.contrib.messages.storage.base import BaseStorage
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from web.common.errors import error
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


def only_as_its_author(handler: Handler) -> Handler:
    """What waited on a phone names its account, since another may have signed in since."""

    def middleware(request: HttpRequest) -> HttpResponse:
        author = request.META.get("HTTP_X_ACCOUNT")
        if author is not None and author != str(request.user.pk):
            return error(request, 401, _("You are signed out"), _("Sign in again."))
        return handler(request)

    return middleware

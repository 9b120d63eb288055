"""A request is answered in the language that its account has chosen, or else in its browser's."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from chronicles.models import User
from chronicles.services.accounts import remember_browser_language
from web.common.middleware import Handler
from web.common.pages import is_htmx


def _language_of(request: HttpRequest) -> str:
    asked = translation.get_language_from_request(request)
    user = request.user
    if not isinstance(user, User):
        return asked
    # Not for a poll: two open devices that differ would write by turns, every few seconds.
    # Nor for a program, which asks for no language or for any.
    if request.headers.get("Accept-Language", "*") != "*" and not is_htmx(request):
        remember_browser_language(user, asked)
    return user.chosen_language or asked


def readers_language(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with translation.override(_language_of(request)):
            return handler(request)

    return middleware

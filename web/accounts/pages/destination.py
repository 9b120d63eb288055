"""Where she was going, kept while she is away in her mail or at Discord."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

KEY = "after_sign_in"


def keep_destination(request: HttpRequest) -> None:
    asked = request.GET.get("next", "")
    if asked.isprintable() and url_has_allowed_host_and_scheme(asked, None):
        request.session[KEY] = asked
    else:
        request.session.pop(KEY, None)


def take_destination(request: HttpRequest, usual: str = "start") -> str:
    return request.session.pop(KEY, None) or reverse(usual)

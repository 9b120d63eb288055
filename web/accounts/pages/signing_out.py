"""Signing out, and what that takes off the browser. Its other half is in `static/send.js`."""

from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from chronicles.models import User
from story.services.phones import forget_phone
from web.accounts.pages import guesses
from web.common.middleware import Handler

ASKED = "signing-out"  # a cookie that the button sets, since its form may not get through


def wiping(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Has the browser delete all that it stores, if it has found nothing there to be sent.

    Otherwise its scripts wipe the rest.
    """
    if "all-sent" in request.POST:
        response["Clear-Site-Data"] = '"storage"'
    return response


class SignOut(LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = request.user
        if isinstance(user, User) and "all-sent" in request.POST:
            forget_phone(user, request.POST.get("device", ""))
        username = user.get_username()
        response = super().post(request, *args, **kwargs)
        if username:  # one who came by an invite or a reset link has never signed in here
            guesses.remember_browser(response, username)
        return wiping(request, response)


def finish_signing_out(handler: Handler) -> Handler:
    """One who signed out with no signal is signed out by her browser's next request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if ASKED not in request.COOKIES:
            return handler(request)
        if request.path != reverse("sign-out") or request.method != "POST":
            logout(request)
        response = handler(request)
        response.delete_cookie(ASKED)
        return response

    return middleware

"""How guesses at a password are counted, so that a guesser does not keep its owner out."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from chronicles.models import User
from chronicles.services.accounts import GUESSES_A_MINUTE
from web.common.middleware import client_address

COOKIE = "known_browser"
REMEMBERED_SECONDS = 365 * 24 * 3600
GUESSES_FROM_EVERYWHERE = 30  # a minute, for one account


def _mark(username: str) -> str:
    handle = User.handle_of(username.strip()[:200])
    return salted_hmac(COOKIE, handle, algorithm="sha256").hexdigest()


def remember_browser(response: HttpResponse, username: str) -> None:
    response.set_cookie(
        COOKIE,
        _mark(username),
        REMEMBERED_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def limits(request: HttpRequest, username: str) -> dict[str, int]:
    """The tries a minute that each count allows. None is by address alone: a venue shares one."""
    account = _mark(username)
    if constant_time_compare(request.COOKIES.get(COOKIE, ""), account):
        return {f"sign-in:{account}:known": GUESSES_A_MINUTE}
    return {
        f"sign-in:{account}:{client_address(request)}": GUESSES_A_MINUTE,
        f"sign-in:{account}": GUESSES_FROM_EVERYWHERE,
    }

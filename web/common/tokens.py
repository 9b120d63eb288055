from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from chronicles.models import User
from chronicles.models.accounts import token_digest


class TokenAuthentication(authentication.TokenAuthentication):
    """DRF's header, checked against digests: a stolen database holds no usable token."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        holders = User.objects.filter(tokens__digest=token_digest(key), tokens__revoked=False)
        if not (user := holders.first()):
            raise exceptions.AuthenticationFailed(_("Invalid token."))
        return user, None


def caller(request: HttpRequest) -> User | None:
    """Who is asking, for middleware, which runs before DRF has looked."""
    try:
        found = TokenAuthentication().authenticate(request)  # type: ignore[arg-type]
    except exceptions.AuthenticationFailed:
        return None
    user = found[0] if found else request.user
    return user if isinstance(user, User) else None

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from chronicles.models import User
from chronicles.models.accounts import token_digest
from chronicles.queries.prepared import prepared


@prepared()
def _holder(digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest, tokens__revoked=False)


class TokenAuthentication(authentication.TokenAuthentication):
    """DRF's header, checked against digests: a stolen database holds no usable token."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (found := _holder(token_digest(key))):
            raise exceptions.AuthenticationFailed(_("Invalid token."))
        return found[0], None


def caller(request: HttpRequest) -> User | None:
    """Who is asking, for middleware, which runs before DRF has looked."""
    try:
        found = TokenAuthentication().authenticate(request)  # type: ignore[arg-type]
    except exceptions.AuthenticationFailed:
        return None
    user = found[0] if found else request.user
    return user if isinstance(user, User) else None

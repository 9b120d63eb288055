from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from chronicles.models import Member, Role, User


class Hasher(Argon2PasswordHasher):
    """OWASP's Argon2id settings. Django's take 100 MB a sign-in, and sixty arrive at once."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


def _tokens(user: User, issuer: Member | User | None) -> PasswordResetTokenGenerator:
    """One issuer's links for one account. Those from mail or a command have no issuer."""
    tokens = PasswordResetTokenGenerator()
    # A link that an admin holds must stop working when the account gains rights elsewhere.
    chronicles = sorted(user.memberships.values_list("chronicle_id", flat=True))
    tokens.key_salt += f"{chronicles}{user.runs_site}{user.may_create_chronicles}"
    if issuer:
        tokens.key_salt += f"{issuer.pk}{getattr(issuer, 'stepped_down_at', '')}"
    return tokens


class ResetTokens(PasswordResetTokenGenerator):
    """A link works only while whoever issued it may still issue it, and has never stepped down."""

    def check_token(self, user: Any, token: str | None) -> bool:
        admins = Member.objects.present().filter(role=Role.ADMIN, chronicle__members__user=user)
        issuers = (None, *admins, *User.objects.filter(runs_site=True))
        return bool(user) and any(
            _tokens(user, issuer).check_token(user, token) for issuer in issuers
        )


def has_no_issuer(user: User, token: str | None) -> bool:
    """It came by mail or from the server's command line, so no admin has held it."""
    return _tokens(user, None).check_token(user, token)


def reset_path(user: User, issuer: Member | User | None = None) -> str:
    uidb64 = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[uidb64, _tokens(user, issuer).make_token(user)])

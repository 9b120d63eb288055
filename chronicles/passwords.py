from django.contrib.auth.hashers import Argon2PasswordHasher
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from chronicles.models import User


class Hasher(Argon2PasswordHasher):
    """OWASP's Argon2id settings. Django's take 100 MB a sign-in, and sixty arrive at once."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1


class ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # A link that an admin holds must die when the account gains a life outside their chronicle.
        chronicles = sorted(user.memberships.values_list("chronicle_id", flat=True))
        standing = (chronicles, user.runs_site, user.may_create_chronicles)
        return f"{super()._make_hash_value(user, timestamp)}{standing}"


def reset_path(user: User) -> str:
    uidb64 = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[uidb64, ResetTokens().make_token(user)])

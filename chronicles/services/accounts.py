import secrets
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from chronicles.core import discord_oauth, mail, throttle
from chronicles.core.errors import Conflict, Throttled
from chronicles.core.passwords import reset_path
from chronicles.models import ApiToken, DiscordAccount, User
from chronicles.models.accounts import token_digest

GUESSES_A_MINUTE = 5
RESETS_AN_HOUR = 3
PROOF_LASTS = timedelta(minutes=10)


def new_account(username: str, password: str | None) -> User:
    """Not yet saved: hashing is slow, and must not happen under a lock."""
    user = User(username=User.normalize_username(username), browser_language=get_language())
    user.set_password(password)
    user.clean_fields(exclude=["handle"])
    return user


def save_account(user: User) -> User:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise ValidationError({"username": _("That name is taken. Choose another.")}) from None
    return user


def _first_account_key() -> str:
    return salted_hmac("first-account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    if User.objects.filter(runs_site=True).exists():
        return None
    return reverse("first-account", args=[_first_account_key()])


def check_first_account_key(key: str) -> None:
    if not (first_account_path() and constant_time_compare(key, _first_account_key())):
        raise Http404


@transaction.atomic
def create_first_account(key: str, user: User) -> User:
    check_first_account_key(key)
    user.runs_site = user.may_create_chronicles = True
    return save_account(user)


@transaction.atomic
def ensure_founder(username: str) -> User:
    """For the command line, whose user is trusted to create chronicles."""
    user = User.objects.named(username).first() or new_account(username, None)
    user.may_create_chronicles = True
    return save_account(user)


def choose_language(user: User, language: str) -> User:
    """With none, she gets her browser's."""
    if language and language not in dict(settings.LANGUAGES):
        raise ValidationError({"language": _("Seneschal does not speak that language.")})
    user.language = language
    user.save(update_fields=["language"])
    return user


def remember_browser_language(user: User, language: str) -> None:
    if language != user.browser_language:
        user.browser_language = language
        user.save(update_fields=["browser_language"])


def require_operator(user: User) -> None:
    if not user.runs_site:
        raise PermissionDenied


def allow_chronicles(operator: User, user: User, allowed: bool) -> User:
    require_operator(operator)
    user.may_create_chronicles = allowed or user.runs_site
    user.save(update_fields=["may_create_chronicles"])
    return user


def share_site(operator: User, user: User, password: str = "") -> User:
    """It cannot be undone: an operator can already reset any account's password."""
    require_operator(operator)
    confirm_password(operator, password)  # that account's own would then open the backups
    return make_operator(user)


def make_operator(user: User) -> User:
    user.runs_site = user.may_create_chronicles = True
    user.save(update_fields=["runs_site", "may_create_chronicles"])
    return user


def needs_discord(user: User) -> bool:
    """Whether she has no password, and Discord has not just vouched for her in its place."""
    if user.has_usable_password() or not discord_oauth.is_set_up():
        return False
    long_ago = timezone.now() - PROOF_LASTS
    return DiscordAccount.objects.filter(user=user, proved_at__lt=long_ago).exists()


def confirm_password(user: User, password: str) -> None:
    """An account from the command line has none, and its token is all the proof there is."""
    if needs_discord(user):
        raise ValidationError(_("Confirm with Discord first, and then try again."))
    if user.has_usable_password():
        subject = f"confirm-password:{user.pk}"
        throttle.attempt(subject, GUESSES_A_MINUTE)
        if not user.check_password(password):
            raise ValidationError({"password": _("That is not your password.")})
        throttle.forgive(subject)


def mail_reset_link(name: str) -> None:
    """`name` is a username or an address. The caller cannot tell whether it is known."""
    handle = User.handle_of(name)
    throttle.attempt(f"reset:{handle}", RESETS_AN_HOUR, throttle.HOUR)
    mail.require_mail()
    lasts = timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    for user in User.objects.with_confirmed_email().filter(
        Q(handle=handle) | Q(email__iexact=name)
    ):
        # Many spellings reach one mailbox, and each has a count of its own above. This limit is
        # silent, so it leaves room for every try at both the name and the address.
        with suppress(Throttled):
            throttle.attempt(f"reset-mail:{user.pk}", 2 * RESETS_AN_HOUR, throttle.HOUR)
            mail.send(user.email, "reset", reset_path(user), user=user, lasts=lasts)


def operator_reset_link(operator: User, user: User, password: str = "") -> str:
    require_operator(operator)
    if user.runs_site:  # the password that it sets opens the backups
        confirm_password(operator, password)
    return reset_path(user, issuer=operator)


def make_token(user: User, name: str, seed: str = "") -> ApiToken:
    """The same `seed` gives the same token, so a repeat makes no second and no key is stored."""
    material = f"{user.pk}:{seed or secrets.token_hex()}"
    key = salted_hmac("api-token", material, algorithm="sha256").hexdigest()[:40]
    token, _made = ApiToken.ever_made.get_or_create(
        {"name": name}, digest=token_digest(key), user=user
    )
    if token.revoked or token.name != name:
        raise Conflict(_("That request has made a token already. Send a new one."))
    token.key = key
    return token


def revoke_token(user: User, token: ApiToken) -> None:
    user.tokens.filter(pk=token.pk).update(revoked=True)

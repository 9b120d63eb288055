import hashlib
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from chronicles.models.base import Record


def _if_offered(language: str) -> str:
    return language if language in dict(settings.LANGUAGES) else ""


def message_language(chosen: str, of_browser: str) -> str:
    return _if_offered(chosen) or _if_offered(of_browser) or settings.LANGUAGE_CODE


class UserManager(BaseUserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        return self.filter(handle=User.handle_of(username))

    def with_confirmed_email(self) -> models.QuerySet["User"]:
        return self.exclude(email="").filter(email=models.F("confirmed_email"))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser, Record):
    username = models.CharField(
        _("username"), max_length=60, unique=True, validators=[UnicodeUsernameValidator()]
    )
    # Phones capitalise as they please, and SQLite folds only ASCII.
    handle = models.CharField(max_length=180, unique=True, editable=False)
    email = models.EmailField(_("email"), blank=True)
    confirmed_email = models.EmailField(blank=True, default="")  # the last that she proved hers
    asked_to_confirm = models.BooleanField(default=False)  # by a mail to `email`
    wants_mail = models.BooleanField(default=True)  # when something needs them
    # Somebody else's link has once set her password, so she may not have been alone in here.
    reset_by_another = models.BooleanField(default=False)
    runs_site = models.BooleanField(default=False)
    may_create_chronicles = models.BooleanField(default=False)
    language = models.CharField(max_length=20, blank=True, default="")  # her choice, if any
    # What her browser last asked for. Mail and push have no browser to ask.
    browser_language = models.CharField(max_length=20, default="en-gb")

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.handle = self.handle_of(self.username)
        super().save(*args, **kwargs)

    @property
    def has_confirmed_email(self) -> bool:
        """No other address gets mail, or may stand for the account."""
        return bool(self.email) and self.email == self.confirmed_email

    @property
    def chosen_language(self) -> str:
        """Empty too if the site no longer offers it."""
        return _if_offered(self.language)

    @property
    def message_language(self) -> str:
        return message_language(self.language, self.browser_language)

    @classmethod
    def handle_of(cls, username: str) -> str:
        return cls.normalize_username(username).casefold()


class LiveTokens(models.Manager["ApiToken"]):
    def get_queryset(self) -> models.QuerySet["ApiToken"]:
        return super().get_queryset().filter(revoked=False)


class ApiToken(Record):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)

    revoked = models.BooleanField(default=False)  # kept, or a repeated POST would make it again

    objects = LiveTokens()
    ever_made = models.Manager["ApiToken"]()

    key = ""  # known only to the request that made the token

    class Meta:
        ordering = ["-created_at"]


class Receipt(Record):
    """The first answer to a POST, kept so that a repeat has no second effect."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    body = models.BinaryField(default=b"")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_receipt_a_key")]
        indexes = [models.Index(fields=["created_at"])]


class Attempt(Record):
    """One rate-limited try. In the database, so that every server counts the same."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)


def token_digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()

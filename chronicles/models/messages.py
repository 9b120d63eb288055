"""What waits to leave the site, and the phones that take push."""

from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from chronicles.models.accounts import User
from chronicles.models.base import Record
from chronicles.models.chronicle import Chronicle
from chronicles.models.members import Invite, Member

TRIED_FOR = timedelta(days=1)
BROWSERS = {
    "googleapis.com": "Chrome",
    "mozilla.com": "Firefox",
    "apple.com": "Safari",
    "windows.com": "Edge",
}


class PushKey(models.Model):
    """The site's one VAPID key. Every subscription is tied to it, so all servers share it."""

    private = models.CharField(max_length=64)
    public = models.CharField(max_length=128)


class Device(Record):
    """A browser's subscription to push."""

    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    site = models.TextField(blank=True, default="")  # its https address when she subscribed, if any

    class Meta:
        ordering = ["created_at", "id"]

    @property
    def service(self) -> str:
        host = urlsplit(self.endpoint).hostname or ""
        return next((name for end, name in BROWSERS.items() if host.endswith(end)), host)


class MessageQuerySet(models.QuerySet["Message"]):
    def waiting(self) -> "MessageQuerySet":
        return self.exclude(due_at=None)

    def failed(self) -> "MessageQuerySet":
        """At the last try. Those that still wait are tried again by themselves."""
        return self.wanted().exclude(failed_at=None)

    def given_up(self) -> "MessageQuerySet":
        return self.filter(due_at=None)

    def wanted(self) -> "MessageQuerySet":
        """Not one whose invite has since been used or revoked, or whose reader has left."""
        has_left = Member.objects.filter(
            user=models.OuterRef("user"),
            chronicle=models.OuterRef("chronicle"),
            left_at__isnull=False,
        )
        invite_works = Invite.objects.usable().filter(pk=models.OuterRef("invite"))
        return self.filter(
            models.Q(invite=None) | models.Exists(invite_works), ~models.Exists(has_left)
        )

    def visible_to(self, member: Member) -> "MessageQuerySet":
        """An admin's chronicle's. Mail about accounts is for whoever also runs the site."""
        if not member.is_admin:
            return self.none()
        hers = models.Q(chronicle_id=member.chronicle_id)
        if member.user and member.user.runs_site:
            hers |= models.Q(chronicle=None)
        return self.filter(hers)


def last_try() -> datetime:
    return timezone.now() + TRIED_FOR


class Message(Record):
    """One mail, push or post to Discord. It is deleted once it has been taken."""

    class Channel(models.TextChoices):
        MAIL = "mail", _("Mail")
        PUSH = "push", _("Push")
        DISCORD = "discord", _("Discord")

    channel = models.CharField(max_length=10, choices=Channel)
    chronicle = models.ForeignKey(Chronicle, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="messages")
    device = models.ForeignKey(Device, models.CASCADE, null=True, related_name="+")
    invite = models.ForeignKey(Invite, models.CASCADE, null=True, related_name="+")
    address = models.CharField(max_length=254, blank=True)
    subject = models.TextField(blank=True)
    body = models.TextField()
    unsubscribe = models.TextField(blank=True)  # the link that stops mail of its kind

    due_at = models.DateTimeField(null=True, default=timezone.now)  # null once it is given up
    give_up_at = models.DateTimeField(default=last_try)
    expires = models.BooleanField(default=False)  # it is of no use after that, so is never resent
    tries = models.PositiveSmallIntegerField(default=0)
    failed_at = models.DateTimeField(null=True)
    failure = models.TextField(blank=True)

    objects = MessageQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [models.Index(fields=["channel", "due_at"])]

    @property
    def recipient(self) -> str:
        """No member sees another's address. An invite's was typed by staff."""
        return str(self.user or self.address)

    @property
    def can_be_resent(self) -> bool:
        return not self.expires or self.give_up_at > timezone.now()

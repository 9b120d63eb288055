from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.management.commands import sendtestemail

from larp.management.common import PlainCommand


class Command(PlainCommand, sendtestemail.Command):
    help = "Tries the mail server, and shows any error."
    migrates = False

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.SENDS_MAIL:  # Django would try port 25 of this machine
            raise CommandError("Mail is off. Set SENESCHAL_SMTP_URL to turn it on.")
        super().handle(*args, **options)

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from chronicles.core.passwords import reset_path
from chronicles.models import User
from larp.management.common import PlainCommand


class Command(PlainCommand):
    help = "Prints a link with which an account sets a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> str:
        user = User.objects.named(name).first()
        if not user:
            raise CommandError(f"There is no account called {name}.")
        if not settings.PUBLIC_URL:
            self.stderr.write("If the site has another address, put that first.", style_func=str)
        return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + reset_path(user)

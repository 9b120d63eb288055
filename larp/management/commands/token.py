from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from chronicles.services import accounts
from larp.server import migrate_if_needed


class Command(BaseCommand):
    help = "Prints an API token for an account, which is created if absent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> str:
        migrate_if_needed()
        try:
            user = accounts.ensure_founder(name)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        return accounts.make_token(user, "command line").key

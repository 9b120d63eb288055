from argparse import ArgumentParser
from typing import Any

from chronicles.services import accounts
from larp.management.common import PlainCommand


class Command(PlainCommand):
    help = "Prints an API token for an account, which is created if absent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> str:
        return accounts.make_token(accounts.ensure_founder(name), "command line").key

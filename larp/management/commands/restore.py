from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chronicles.models import Chronicle, User
from exchange.services.backup import restore
from larp.management.common import PlainCommand, using_folder
from larp.server import check_encoding, migrate_if_needed


class Command(PlainCommand):
    help = "Brings a backup into an empty installation."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        with using_folder(alone=True):
            check_encoding()
            restore(file)
            migrate_if_needed()
        return (
            f"Restored. Chronicles: {Chronicle.objects.count()}. Accounts: {User.objects.count()}."
        )

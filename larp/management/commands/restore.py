from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chronicles.core import delivery
from chronicles.models import Chronicle, User
from exchange.services.backup import restore
from hosting.restoring import replace_data
from larp.management.common import PlainCommand, using_folder
from larp.server import check_encoding, migrate_if_needed


class Command(PlainCommand):
    help = "Brings a backup into an empty installation, or with --replace into any."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="keep a backup of what is there")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> str:
        with using_folder(alone=True):
            check_encoding()
            if replace:
                replace_data(file)
            else:
                restore(file)
                migrate_if_needed()
            delivery.give_up_after_restore()
        return (
            f"Restored. Chronicles: {Chronicle.objects.count()}. Accounts: {User.objects.count()}."
        )

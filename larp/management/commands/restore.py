from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from chronicles.models import Chronicle, User
from exchange.services.backup import restore
from larp.management.common import plain_errors, using_folder
from larp.server import check_encoding, migrate_if_needed


class Command(BaseCommand):
    help = "Brings a backup into an empty installation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        with plain_errors(), using_folder(alone=True):
            check_encoding()
            restore(file)
            migrate_if_needed()
        return (
            f"Restored. Chronicles: {Chronicle.objects.count()}. Accounts: {User.objects.count()}."
        )

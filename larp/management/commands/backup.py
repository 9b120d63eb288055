from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from exchange.services.backup import back_up
from larp.management.common import plain_errors


class Command(BaseCommand):
    help = "Copies the whole installation to one file. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        with plain_errors():
            back_up(file)
        return f"Backed up to {file}."

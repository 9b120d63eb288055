from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from exchange.services.backup import back_up
from larp.management.common import PlainCommand


class Command(PlainCommand):
    help = "Copies the whole installation to one file. The server may be running."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        back_up(file)
        return f"Backed up to {file}."

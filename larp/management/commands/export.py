from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from exchange.services.replacing import replacing
from larp.management.common import PlainCommand, first_admin
from web.files.downloads import EXPORTS, export


class Command(PlainCommand):
    help = "Writes a chronicle's complete export, or its roster or ledger."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("chronicle_id")
        parser.add_argument("file", type=Path)
        parser.add_argument("--as", dest="what", choices=EXPORTS, default="chronicle.json")

    def handle(self, *, chronicle_id: str, file: Path, what: str, **options: Any) -> str:
        content = export(first_admin(chronicle_id), what, every_plot=True).content
        with replacing(file) as draft:
            draft.write_bytes(content)
        return f"Exported to {file}."

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from chronicles.models import Chronicle
from demo.history import build
from hosting import network
from larp import server
from larp.management.common import using_folder


class Command(BaseCommand):
    help = "Serves sample chronicles, which are kept apart from real data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_arguments(parser)
        parser.add_argument("--fresh", action="store_true", help="start the samples over")

    def handle(self, *, port: int, lan: bool, workers: int, fresh: bool, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("Run this as `seneschal demo`, which gives it a folder of its own.")
        network.check_port(port, lan)
        if fresh:
            with using_folder(alone=True):
                for file in settings.HOME.glob("seneschal.sqlite3*"):
                    file.unlink()
        server.migrate_if_needed()
        if not Chronicle.objects.exists():
            self.stdout.write("Setting up the demo…")
            self.stdout.flush()
            build()
        server.announce(port, lan)
        with using_folder():
            server.serve(port, lan, workers)

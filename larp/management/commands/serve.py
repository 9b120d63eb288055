from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from chronicles.core import push
from chronicles.services import accounts
from hosting import network, restarts, restoring
from larp import server
from larp.management.common import using_folder
from larp.restart import Restart


class Command(BaseCommand):
    help = "Migrates if needed, then serves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_arguments(parser)

    def handle(self, *, port: int, lan: bool, workers: int, **options: Any) -> None:
        if restoring.waiting_file().exists():
            self.restore()
        with using_folder():
            self.serve(port, lan, workers)

    def restore(self) -> None:
        self.stdout.write("Restoring a backup…")
        self.stdout.flush()
        with ExitStack() as held:
            try:
                held.enter_context(using_folder(alone=True))
            except CommandError as error:
                restoring.give_up(error)
            else:
                restoring.restore_waiting()
        server.close_connections()
        restarts.ask()
        raise Restart  # to read the backup's secret key

    def serve(self, port: int, lan: bool, workers: int) -> None:
        network.check_port(port, lan)
        server.migrate_if_needed()
        push.site_key()
        address = server.announce(port, lan)
        if path := accounts.first_account_path():
            self.stdout.write(f"Create the first account with this one-time link:\n{address}{path}")
        self.stdout.flush()
        server.serve(port, lan, workers)

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from chronicles.core import push
from chronicles.services import accounts
from larp import network, server
from larp.management.common import using_folder


class Command(BaseCommand):
    help = "Migrates if needed, then serves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_arguments(parser)

    @using_folder()
    def handle(self, *, port: int, lan: bool, workers: int, **options: Any) -> None:
        network.check_port(port, lan)
        server.migrate_if_needed()
        push.site_key()
        address = server.announce(port, lan)
        if path := accounts.first_account_path():
            self.stdout.write(f"Create the first account with this one-time link:\n{address}{path}")
        self.stdout.flush()
        server.serve(port, lan, workers)

"""The `seneschal` command: Django's own, with this site's settings."""

import os
import sys

from django.core.management import execute_from_command_line

from larp.home_folder import home_folder


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "larp.settings"
    command, flags = sys.argv[1:2], sys.argv[2:]
    # Settings are read before a command's own arguments, so what they depend on is settled here.
    if command == ["demo"]:
        os.environ["SENESCHAL_HOME"] = str(home_folder() / "demo")
        os.environ["SENESCHAL_DEMO"] = "1"
        os.environ.pop("DATABASE_URL", None)
    if command in (["demo"], ["serve"]) and "--lan" in flags:
        os.environ["SENESCHAL_LAN"] = "1"
    execute_from_command_line(["seneschal", *sys.argv[1:]])

"""The `seneschal` command: Django's own, with this site's settings."""

import gc
import io
import os
import sys
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from larp import __version__, launcher
from larp.home_folder import home_folder
from larp.restart import Restart, own_program, start_again


def _usage() -> str:
    django.setup()
    own = sorted(name for name, app in get_commands().items() if app == "larp")
    lines = [f"  {name:15}{load_command_class('larp', name).help}" for name in own]
    lines.append(f"  {'start':15}Serves on a laptop, and opens the browser.")
    more = "`seneschal COMMAND --help` says more. `seneschal help` lists Django's commands too."
    return "\n".join(["Usage: seneschal COMMAND", "", *lines, "", more])


def main() -> None:
    os.environ.pop("SENESCHAL_RUN", None)  # only a server's workers inherit it
    environment = dict(os.environ)  # before the settings add to it
    os.environ["DJANGO_SETTINGS_MODULE"] = "larp.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe or a file a code page, which has no “Ł” and no blocks for a QR code.
        sys.stdout.reconfigure(encoding="utf-8")
    command = sys.argv[1:2]
    flags = sys.argv[2:]
    if command == ["--version"]:
        print(f"Seneschal {__version__}")
        return
    if command == ["start"]:
        sys.exit("`seneschal start` takes no options." if flags else launcher.start(own_program()))
    # Settings are read before a command's own arguments, so what they depend on is settled here.
    if command == ["demo"]:
        os.environ["SENESCHAL_HOME"] = str(home_folder() / "demo")
        os.environ["SENESCHAL_DEMO"] = "1"
        os.environ.pop("DATABASE_URL", None)
    if command == ["import"]:
        # It keeps nearly all that it makes. Looking for garbage makes it over a quarter slower,
        # and players' taps wait meanwhile (`scripts/bench files`).
        gc.disable()
    if command in (["demo"], ["serve"]) and "--lan" in flags:
        os.environ["SENESCHAL_LAN"] = "1"
    try:
        import_module("larp.settings")
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))
    if command in ([], ["--help"], ["-h"]):
        print(_usage())
        return
    try:
        execute_from_command_line(["seneschal", *sys.argv[1:]])
    except Restart:
        start_again(environment)

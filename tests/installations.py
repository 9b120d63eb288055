"""Real installations, outside the tests' own process."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from functools import cache
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import settings

POSTGRES = os.environ.get("DATABASE_URL", "")
# Starting Django costs more than most commands do, so one process runs several in turn.
COMMANDS = """
import json, sys
from django.db import connections
from larp.cli import main
for words in json.loads(sys.argv[1]):
    sys.argv[1:] = words
    main()
    connections.close_all()
"""


def shell(code):
    return "shell", "-v0", "-c", code


class Installation:
    def __init__(self, home, url=""):
        self.home = home
        self.env = os.environ | {"SENESCHAL_HOME": str(home), "DATABASE_URL": url}

    def start(self, *commands):
        command = [sys.executable, "-c", COMMANDS, json.dumps(commands, default=str)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            command, cwd=settings.PACKAGE.parent, env=self.env, text=True, **pipes
        )

    def run(self, *commands, status=0):
        """Stops at the first command that fails."""
        process = self.start(*commands)
        output = process.communicate(timeout=120)[0]
        assert process.returncode == status, output
        assert "Traceback" not in output
        return output


@cache
def _home_after(*command):
    site = Installation(settings.HOME / uuid.uuid4().hex)
    site.run(command)
    return site.home


def copy_after(home, *command):
    """An installation on SQLite that has run that command. Migrating is slow, so it runs once."""
    shutil.copytree(_home_after(*command), home, dirs_exist_ok=True)
    return Installation(home)


def migrated(home):
    """The address of an empty SQLite database, for a server whose first start is not the point."""
    copy_after(home, "migrate", "-v0")
    return f"sqlite:///{home}/seneschal.sqlite3"


@pytest.fixture
def install(tmp_path):
    """Makes an empty installation, on the database that the tests run on."""
    names = []

    def execute(statement):
        with psycopg.connect(POSTGRES, autocommit=True) as server:
            server.execute(statement)

    def make():
        names.append(name := f"backup_{uuid.uuid4().hex}")
        if not POSTGRES:
            return Installation(tmp_path / name)
        execute(f"CREATE DATABASE {name}")
        return Installation(tmp_path / name, urlsplit(POSTGRES)._replace(path=f"/{name}").geturl())

    yield make
    for name in names if POSTGRES else ():
        execute(f"DROP DATABASE {name} WITH (FORCE)")

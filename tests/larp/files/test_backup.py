"""Each installation here is a real one, outside the tests' own process."""

import json
import os
import subprocess
import sys
import uuid
import zipfile
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from tests.larp.files.bring import FROZEN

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
NO_BACKUPS = """
import os
assert not os.path.exists(os.path.join(os.environ["SENESCHAL_HOME"], "backups"))
"""
WRITER = """
from tests.cast import Cast
cast = Cast()
pair = [cast.vampire(name, "brujah").pk for name in ("Ann", "Bob")]
from characters.services.awards import award_xp
while True:
    award_xp(cast.admin, pair, 100, "Both or neither")
    print(flush=True)
"""
READER = """
from characters.ledger import balances
from characters.models import Character, Entry
from django.db import IntegrityError
try:
    Entry.objects.update(xp=0)
except IntegrityError:
    print([x.earned for x in balances(Character.objects.all()).values()])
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


def test_a_backup_taken_during_writes_restores_whole(install, tmp_path):
    old, new, file = install(), install(), tmp_path / "night.zip"
    with old.start(("migrate", "-v0"), shell(WRITER)) as writer:
        try:
            assert [writer.stdout.readline() for _award in range(5)] == ["\n"] * 5
            old.run(("backup", file))
            assert writer.poll() is None
        finally:
            writer.kill()
    assert file.stat().st_mode & 0o077 == 0
    output = new.run(("restore", file), shell(READER), ("restore", file), status=1)
    restored, earned, refused = output.splitlines()
    assert "Chronicles: 1. Accounts: 4." in restored
    ann, bob = json.loads(earned)
    assert ann == bob >= 500
    assert (new.home / "secret-key").read_text() == (old.home / "secret-key").read_text()
    assert "not empty" in refused


def test_sqlite_backs_itself_up_before_a_migration_and_the_backup_opens_later(tmp_path):
    old, new = Installation(tmp_path / "old"), Installation(tmp_path / "new")
    old.run(("migrate", "chronicles"), shell(NO_BACKUPS), ("token", "ada"))
    (file,) = (old.home / "backups").iterdir()
    with zipfile.ZipFile(file) as archive:
        assert {app for app, _name in json.loads(archive.read("manifest.json"))["migrations"]} == {
            "chronicles"
        }
    assert "Restored" in new.run(("restore", file))


def test_the_first_releases_backup_still_opens(tmp_path):
    new = Installation(tmp_path)
    chronicle = json.loads((FROZEN / "chronicle-1.json").read_bytes())["chronicle"]["id"]
    export = "export", chronicle, tmp_path / "export"  # which reads every table
    assert "Chronicles: 1. Accounts: 4." in new.run(("restore", FROZEN / "backup-1.zip"), export)
    assert b"Isolde" in (tmp_path / "export").read_bytes()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"format": "other"}, "not a Seneschal backup"),
        ({"version": 2}, "later release"),
        ({"migrations": [["larp", "9999_future"]]}, "later release"),
        ({"database": "oracle"}, "export each chronicle"),
        ({}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_restored_says_why(db, tmp_path, manifest, cause):
    sound = {"format": "seneschal-backup", "version": 1, "migrations": []}
    with zipfile.ZipFile(file := tmp_path / "backup.zip", "w") as archive:
        facts = sound | {"database": connection.vendor} | manifest
        archive.writestr("manifest.json", json.dumps(facts))
    with pytest.raises(CommandError, match=cause):
        call_command("restore", file)


def test_a_backup_overwrites_nothing_but_a_backup(db, tmp_path):
    (file := tmp_path / "thesis.txt").write_text("Chapter one")
    with pytest.raises(CommandError, match="left alone"):
        call_command("backup", file)
    assert file.read_text() == "Chapter one"

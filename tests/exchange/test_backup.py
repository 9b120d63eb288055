"""Each installation here is a real one, outside the tests' own process."""

import json
import os
import signal
import zipfile

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.exchange.bring import FROZEN
from tests.installations import Installation, copy_after, migrated, shell
from tests.larp.processes import Server, own_postgres, running

pytestmark = pytest.mark.slow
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
from characters.queries.ledger import balances
from characters.models import Character, Entry
from django.db import IntegrityError
try:
    Entry.objects.update(xp=0)
except IntegrityError:
    print([x.earned for x in balances(Character.objects.all()).values()])
"""
# No file may grow past a size, which is how a full disk looks to the program.
FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (%d, resource.RLIM_INFINITY))
"""
SIGNAL_WHILE_PACKING = """
import os, zipfile
zipfile.ZipFile.write = lambda *args, os=os: os.kill(os.getpid(), %d)
"""


def test_a_backup_taken_during_writes_restores_whole(install, tmp_path):
    old = install()
    new = install()
    file = tmp_path / "night.zip"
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


@pytest.mark.sqlite_only
def test_sqlite_backs_itself_up_before_a_migration_and_the_backup_opens_later(tmp_path):
    old = Installation(tmp_path / "old")
    new = Installation(tmp_path / "new")
    old.run(("migrate", "chronicles"), shell(NO_BACKUPS), ("token", "ada"))
    (file,) = (old.home / "backups").iterdir()
    with zipfile.ZipFile(file) as archive:
        assert {app for app, _name in json.loads(archive.read("manifest.json"))["migrations"]} == {
            "chronicles"
        }
    assert "Restored" in new.run(("restore", file))


@pytest.mark.sqlite_only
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
        ({"version": 99}, "later release"),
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


@pytest.fixture
def club(tmp_path):
    site = copy_after(tmp_path / "home", "restore", FROZEN / "backup-1.zip")
    site.chronicle = json.loads((FROZEN / "chronicle-1.json").read_bytes())["chronicle"]["id"]
    site.shelf = tmp_path / "shelf"
    site.shelf.mkdir()
    return site


@pytest.mark.sqlite_only
def test_a_full_disk_is_named_and_costs_no_earlier_file(club, tmp_path):
    backup = club.shelf / "backup.zip"
    export = club.shelf / "export.json"
    club.run(("backup", backup), ("export", club.chronicle, export))
    before = {x: x.read_bytes() for x in club.shelf.iterdir()}
    assert "disk has room" in club.run(shell(FULL_DISK % 100_000), ("backup", backup), status=1)
    opened = "token", "ada"  # so that SQLite's own files are there already
    club.run(opened, shell(FULL_DISK % 1000), ("export", club.chronicle, export), status=1)
    assert {x: x.read_bytes() for x in club.shelf.iterdir()} == before

    new = Installation(tmp_path / "new")
    refusal = new.run(shell(FULL_DISK % 100_000), ("restore", backup), status=1)
    assert "disk has room" in refusal
    assert "damaged" not in refusal
    assert "Restored" in new.run(("restore", backup))


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
@pytest.mark.sqlite_only
def test_an_interrupted_backup_leaves_nothing_beside_its_target(club, ending, status):
    club.run(shell(SIGNAL_WHILE_PACKING % ending), ("backup", club.shelf / "x.zip"), status=status)
    assert list(club.shelf.iterdir()) == []


@pytest.mark.sqlite_only
def test_nothing_is_restored_under_a_running_server(tmp_path):
    with running(Server(tmp_path, migrated(tmp_path))) as (server,):
        assert "Stop it first" in server.refusal("restore", FROZEN / "backup-1.zip")


@pytest.mark.sqlite_only
def test_the_database_may_be_named_in_the_query(tmp_path):
    with own_postgres() as postgres:
        with psycopg.connect(postgres.url, autocommit=True) as server:
            for name in ("old", "new"):
                server.execute(f"CREATE DATABASE {name}")
        query = f"?host={postgres.folder}&port={postgres.port}&user=postgres"
        old, new = (Installation(tmp_path / x, f"postgres:///{x}{query}") for x in ("old", "new"))
        for site in (old, new):
            site.env["PATH"] = f"{postgres.programs}{os.pathsep}{site.env['PATH']}"
            site.env["PGHOST"] = str(tmp_path)  # where no server is, should the query be ignored
        old.run(("token", "ada"), ("backup", tmp_path / "backup.zip"))
        assert "Accounts: 1." in new.run(("restore", tmp_path / "backup.zip"))


# What pg_dump 17 writes first, whatever the server, here with a setting that no server has.
NEWER_PG_DUMP = """#!/bin/sh
"%s" "$@" || exit
for argument; do case "$argument" in --file=*) file="${argument#--file=}";; esac; done
{ printf '%%s\\n' '\\restrict abc' 'SET later_timeout = 0;'; cat "$file"; } > "$file.new"
mv "$file.new" "$file"
"""


@pytest.mark.sqlite_only
def test_a_backup_by_a_newer_pg_dump_restores(tmp_path):
    with own_postgres() as postgres:
        with psycopg.connect(postgres.url, autocommit=True) as server:
            for name in ("old", "new"):
                server.execute(f"CREATE DATABASE {name}")
        address = postgres.url.removesuffix("postgres")
        old, new = (Installation(tmp_path / x, address + x) for x in ("old", "new"))
        (newer := tmp_path / "pg_dump").write_text(NEWER_PG_DUMP % (postgres.programs / "pg_dump"))
        newer.chmod(0o700)
        old.env["PATH"] = f"{tmp_path}{os.pathsep}{old.env['PATH']}"
        new.env["PATH"] = f"{postgres.programs}{os.pathsep}{new.env['PATH']}"
        old.run(("token", "ada"), ("backup", tmp_path / "backup.zip"))
        assert "Accounts: 1." in new.run(("restore", tmp_path / "backup.zip"))


FAT_STICK = """
import os
def refuse(*args, **more):
    raise PermissionError(1, "Operation not permitted")
os.link = os.chmod = refuse
"""


@pytest.mark.sqlite_only
def test_a_disk_with_no_links_or_permissions_takes_a_backup_and_a_restore(club, tmp_path):
    new = Installation(tmp_path / "new")
    file = club.shelf / "backup.zip"
    club.run(shell(FAT_STICK), ("backup", file), ("backup", file))
    assert "Accounts: 4." in new.run(shell(FAT_STICK), ("restore", file))
    assert (new.home / "secret-key").read_bytes() == (club.home / "secret-key").read_bytes()

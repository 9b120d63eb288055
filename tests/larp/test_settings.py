import sqlite3
import zoneinfo
from contextlib import closing
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from hosting import addresses
from tests.installations import migrated
from tests.larp.processes import Person, Server, running

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]


def test_a_secret_key_may_start_with_a_dollar(tmp_path):
    site = Server(tmp_path, f"sqlite:///{tmp_path}/site", SENESCHAL_SECRET_KEY="$ecret")
    code = "from django.conf import settings; print(settings.SECRET_KEY)"
    assert site.run("shell", "-v0", "-c", code) == "$ecret"


@pytest.mark.parametrize(
    "password",
    [
        "a/b",
        "12/b",
        "a#b",
        "a?b",
        "p@s/s",
        "[a",
        "e/+=",
        "p@ss",
        "12?b",
        "?",
        "p@s?s",
        "pa$word9",
        "1?a=b",
    ],
)
def test_a_password_may_be_pasted_as_it_is(password):
    found = addresses.database(f"postgres://ada:{password}@db.example:5433/larp?sslmode=require")
    read = [found[x] for x in ("USER", "PASSWORD", "HOST", "PORT", "NAME", "OPTIONS")]
    assert read == ["ada", password, "db.example", 5433, "larp", {"sslmode": "require"}]
    found = addresses.mail_server(f"smtp+tls://ada@example.org:{password}@mail.example:587")
    read = [found[f"EMAIL_{x}"] for x in ("HOST_USER", "HOST_PASSWORD", "HOST")]
    assert read == ["ada@example.org", password, "mail.example"]


def test_a_databases_password_need_not_be_ascii():
    assert addresses.database("postgres://ada:é/+=@db.example/larp")["PASSWORD"] == "é/+="


def test_the_settings_file_is_read_as_it_is_typed(tmp_path):
    (tmp_path / "settings.env").write_text(
        "SENESCHAL_URL=https://larp.example.org\n"
        "SENESCHAL_SMTP_URL=smtp+tls://ada:pa$word9@mail.example:587\n"
        "SENESCHAL_MAIL_FROM=Night Court <st@example.org>\n"
    )
    site = Server(tmp_path, f"sqlite:///{tmp_path}/site")
    code = (
        "from django.conf import settings as s; print(s.EMAIL_HOST_PASSWORD, s.DEFAULT_FROM_EMAIL)"
    )
    assert site.run("shell", "-v0", "-c", code) == "pa$word9 Night Court <st@example.org>"


def test_behind_a_proxy_the_server_never_hangs_up_first(tmp_path):
    caddys_patience = 120
    site = Server(tmp_path, f"sqlite:///{tmp_path}/site", SENESCHAL_URL="https://larp.example.org")
    code = (
        "from unittest.mock import patch; from larp import server\n"
        "with patch.object(server, 'Granian') as granian: server.serve(8000, False, 1)\n"
        "print(granian.call_args.kwargs['http1_settings'].header_read_timeout)"
    )
    assert int(site.run("shell", "-v0", "-c", code)) > caddys_patience * 1000


def test_an_address_that_was_sound_keeps_its_meaning():
    found = addresses.database("postgres://ada:a%2Fb@db.example:5433/larp?user=ada@club")
    assert (found["PASSWORD"], found["OPTIONS"]) == ("a/b", {"user": "ada@club"})
    assert addresses.mail_server("smtps://mail.example:587")["EMAIL_USE_TLS"]


@pytest.mark.parametrize(
    "url", ["postgres://ada:hunter2@db:port/x", "hunter2", "x://a:hunter2@b/c"]
)
@pytest.mark.parametrize("read", [addresses.database, addresses.mail_server])
def test_an_address_that_makes_no_sense_is_refused_without_its_password(read, url):
    with pytest.raises(ImproperlyConfigured, match="_URL") as refused:
        read(url)
    assert "hunter2" not in str(refused.value)


def test_time_zones_come_from_the_pinned_package_alone():
    assert zoneinfo.TZPATH == ()
    assert "America/Vancouver" in zoneinfo.available_timezones()


def test_sqlites_log_is_moved_by_the_server_and_never_by_a_commit(tmp_path, settings):
    site = Server(tmp_path, migrated(tmp_path))
    database = tmp_path / "seneschal.sqlite3"
    log = Path(f"{database}-wal")
    ask = "from django.db import connection as c; print(*c.cursor().execute(%r).fetchone())"
    assert site.run("shell", "-v0", "-c", ask % "PRAGMA wal_autocheckpoint") == "0"
    with running(site), closing(sqlite3.connect(database, isolation_level=None)) as other:
        ada = Person(site, token=site.run("token", "ada"))
        other.execute("PRAGMA wal_autocheckpoint=0")
        other.execute(f"CREATE TABLE ballast AS SELECT zeroblob({2 * settings.MAX_WAL_SIZE})")
        assert log.stat().st_size > 2 * settings.MAX_WAL_SIZE
        for name in ("Graz", "Linz"):
            assert ada.post("/api/v1/chronicles/", name=name, time_zone="UTC").ok
        assert log.stat().st_size <= settings.MAX_WAL_SIZE
        assert other.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

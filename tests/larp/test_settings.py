import sqlite3
import zoneinfo
from contextlib import closing
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from larp import addresses
from tests.larp.processes import Person, Server, running

pytestmark = pytest.mark.slow


def test_a_secret_key_may_start_with_a_dollar(tmp_path):
    site = Server(tmp_path, f"sqlite:///{tmp_path}/site", SENESCHAL_SECRET_KEY="$ecret")
    code = "from django.conf import settings; print(settings.SECRET_KEY)"
    assert site.run("shell", "-v0", "-c", code) == "$ecret"


@pytest.mark.parametrize("password", ["a/b", "12/b", "a#b", "a?b", "p@s/s", "[a", "é/+=", "p@ss"])
def test_a_password_may_be_pasted_as_it_is(password):
    found = addresses.database(f"postgres://ada:{password}@db.example:5433/larp?sslmode=require")
    read = [found[x] for x in ("USER", "PASSWORD", "HOST", "PORT", "NAME", "OPTIONS")]
    assert read == ["ada", password, "db.example", 5433, "larp", {"sslmode": "require"}]
    found = addresses.mail_server(f"smtp+tls://ada@example.org:{password}@mail.example:587")
    read = [found[f"EMAIL_{x}"] for x in ("HOST_USER", "HOST_PASSWORD", "HOST")]
    assert read == ["ada@example.org", password, "mail.example"]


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
    site, log = Server(tmp_path, f"sqlite:///{tmp_path}/site"), Path(tmp_path, "site-wal")
    ask = "from django.db import connection as c; print(*c.cursor().execute(%r).fetchone())"
    assert site.run("shell", "-v0", "-c", ask % "PRAGMA wal_autocheckpoint") == "0"
    with running(site), closing(sqlite3.connect(tmp_path / "site", isolation_level=None)) as other:
        ada = Person(site, token=site.run("token", "ada"))
        other.execute("PRAGMA wal_autocheckpoint=0")
        other.execute(f"CREATE TABLE ballast AS SELECT zeroblob({2 * settings.MAX_WAL_SIZE})")
        assert log.stat().st_size > 2 * settings.MAX_WAL_SIZE
        for name in ("Graz", "Linz"):
            assert ada.post("/api/v1/chronicles/", name=name, time_zone="UTC").ok
        assert log.stat().st_size <= settings.MAX_WAL_SIZE
        assert other.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

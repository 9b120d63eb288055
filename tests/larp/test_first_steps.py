"""What somebody who has just installed it is told."""

import psycopg
import pytest
from django.test import Client

from chronicles.models import User
from chronicles.services.accounts import first_account_path
from tests.cast import account, signed_in
from tests.larp.processes import Server, free_port, own_postgres

pytestmark = pytest.mark.slow


def test_sign_in_points_to_the_first_link_until_somebody_runs_the_site(db):
    assert "the server printed" in Client().get("/sign-in/").text
    account("ada", runs_site=True)
    assert "the server printed" not in Client().get("/sign-in/").text


def test_a_bad_name_and_a_bad_password_are_reported_together(db):
    page = Client().post(first_account_path(), {"username": "Ada Admin", "password": "short"}).text
    assert "with no spaces" in page
    assert "too short" in page


def test_a_link_that_no_phone_could_open_says_so(cast, settings):
    staff = signed_in(cast.storyteller)
    page = staff.post(cast.url("invites"), {"role": "player", "days": 7}).url
    settings.ALLOWED_HOSTS = ["*"]
    assert "only on this computer" in staff.get(page, headers={"Host": "127.0.0.1:8000"}).text
    assert "only on this computer" not in staff.get(page, headers={"Host": "192.168.1.2"}).text


def test_a_mistyped_invite_says_whom_to_ask(db):
    reply = Client().get("/join/abc/")
    assert reply.status_code == 404
    assert "ask your storyteller" in reply.text


def test_a_request_for_another_name_logs_the_setting_to_change(db, caplog):
    Client().get("/", headers={"Host": "larp.example.org"})
    assert "SENESCHAL_URL" in caplog.text
    assert "ALLOWED_HOSTS" not in caplog.text


def test_a_name_typed_with_a_combining_accent_is_accepted(db):
    typed = {"username": "Zoe\N{COMBINING DIAERESIS}", "password": "a long dark night"}
    assert Client().post(first_account_path(), typed).status_code == 302
    assert User.objects.get().username == "Zo\N{LATIN SMALL LETTER E WITH DIAERESIS}"


@pytest.mark.sqlite_only
def test_a_database_that_cannot_hold_every_name_is_refused(tmp_path):
    with own_postgres() as cluster:
        with psycopg.connect(cluster.url, autocommit=True) as admin:
            admin.execute("CREATE DATABASE plain ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0")
        server = Server(tmp_path, cluster.url.removesuffix("postgres") + "plain")
        for command in (("serve", "--port", str(free_port())), ("restore", "backup.zip")):
            assert "must be UTF8, and this one is SQL_ASCII" in server.refusal(*command)

import hashlib
import logging
import os
import re
import subprocess
import sys

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from characters.services import claims
from chronicles.services.accounts import make_token
from larp import server
from tests.access.test_every_url import TABLES
from tests.access.tour import Tour, is_page
from tests.cast import Api, signed_in
from tests.chronicles.test_deletion import tables_holding

STRICT = {
    "default-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
}


def test_check_deploy_is_clean_with_the_recipes_settings(tmp_path):
    script = (settings.ASSETS / "scripts" / "install-server").read_text()
    (address,) = re.findall(r"SENESCHAL_URL=(\S+)%s", script)
    recipe = {"SENESCHAL_URL": f"{address}larp.example.org"}
    assert recipe["SENESCHAL_URL"].startswith("https://")
    env = os.environ | recipe | {"SENESCHAL_HOME": str(tmp_path)}
    del env["DJANGO_ALLOW_ASYNC_UNSAFE"]  # the tests' own
    check = [sys.executable, settings.ASSETS / "manage.py", "check", "--deploy"]
    checked = subprocess.run(check, env=env, capture_output=True, text=True)
    assert checked.stdout + checked.stderr == "System check identified no issues (0 silenced).\n"


def test_the_reference_lists_every_variable():
    read = re.findall(r"env\w*\.\w+\(\"(\w+)", (settings.PACKAGE / "settings.py").read_text())
    page = (settings.ASSETS / "docs" / "api.md").read_text()
    set_by_the_command = {f"SENESCHAL_{x}" for x in ("DEMO", "LAN", "RUN", "LAPTOP_PORT", "PHONES")}
    assert {name for name in read if f"| `{name}`" not in page} == set_by_the_command


@pytest.mark.parametrize("table", TABLES)
def test_every_answer_has_a_strict_csp_and_is_kept_by_no_proxy(db, table):
    tour = Tour(table)
    for row in (row for row in tour.rows if row.method == "get"):
        reply = tour.visit(row, "admin")
        policy = set(reply["Content-Security-Policy"].split("; "))
        # Some browsers count their PDF viewer as an object.
        if (row.name, reply["Content-Type"]) == ("print", "application/pdf"):
            policy ^= {"object-src 'self'", "object-src 'none'"}
        assert policy == STRICT, row.name
        if is_page(reply):  # the policy would silently drop these
            assert not re.search(r"<script(?![^>]* src=)|<style|<[^<>]* (style|on\w+)=", reply.text)
        assert {"private", "no-store"} <= set(reply["Cache-Control"].split(", ")), row.name


def test_a_token_is_stored_only_as_its_hash(cast):
    keys = [
        make_token(cast.player.user, "bot").key,
        Api(cast.player).post("/api/v1/tokens/", name="bot", key="once").json()["key"],
    ]
    for key in keys:
        assert tables_holding(key) == set()
        assert tables_holding(hashlib.sha256(key.encode()).hexdigest()) == {"ApiToken"}


def test_what_is_too_large_gets_413(cast, settings):
    settings.UPLOAD_MAX_SIZE = 2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    text = "x" * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    sam = signed_in(cast.storyteller)
    replies = [
        Api(cast.storyteller).post("characters/", name=text),
        Client().post("/sign-in/", f"username={text}", "application/x-www-form-urlencoded"),
        Client().post("/sign-in/", {"username": text}),
        sam.post(cast.url("files"), {"file": SimpleUploadedFile("big.csv", text.encode() * 3)}),
    ]
    assert [reply.status_code for reply in replies] == [413] * 4
    assert all("That is too large" in reply.text for reply in replies)


def test_error_pages_are_styled(cast):
    pia = signed_in(cast.player)
    replies = {
        400: pia.get("/", headers={"Host": "elsewhere.example"}),
        403: pia.get(cast.url("settings")),
        404: pia.get("/nowhere/"),
        405: pia.get("/sign-out/"),
    }
    for status, reply in replies.items():
        assert reply.status_code == status
        assert "/static/seneschal" in reply.text
        assert "Back to the start" in reply.text


def test_a_fault_is_logged_without_its_address_and_shown_without_its_cause(cast, monkeypatch):
    def broken(*args):
        raise RuntimeError("the cause")

    code = claims.invite(cast.admin).code
    lines = []
    handler = logging.getLogger("django").handlers[0]
    monkeypatch.setattr(handler, "emit", lambda record: lines.append(handler.format(record)))
    monkeypatch.setattr("web.people.pages.invites.find_invite", broken)
    reply = Client(raise_request_exception=False).get(f"/join/{code}/")

    assert reply.status_code == 500
    assert "Something broke" in reply.text
    assert "the cause" not in reply.text
    log = "\n".join(lines)
    assert "RuntimeError: the cause" in log
    assert "GET /join/<code>/ 500" in log
    assert code not in log


def test_lan_prints_an_address_and_a_qr_code_for_phones(settings, monkeypatch, capsys):
    settings.PUBLIC_URL = ""
    monkeypatch.setenv("SENESCHAL_URL", "")
    monkeypatch.setattr("hosting.network.lan_addresses", lambda: ["192.168.1.20"])
    server.announce(8000, lan=True)
    printed = capsys.readouterr().out
    assert "http://192.168.1.20:8000/" in printed
    assert "█" in printed

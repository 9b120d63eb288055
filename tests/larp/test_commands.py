"""The real command, in a process and a data folder of its own."""

import os
import re
import resource
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection

import pytest
import requests
from django.conf import settings
from django.core.management import CommandError, call_command

from larp import __version__
from tests.installations import migrated

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]


def command(folder, *args):
    env = {k: v for k, v in os.environ.items() if k != "DATABASE_URL"} | {
        "SENESCHAL_HOME": str(folder)
    }
    return {
        "args": [sys.executable, settings.ASSETS / "manage.py", *args],
        "env": env,
        "cwd": folder,
        "text": True,
    }


@contextmanager
def serving(folder, verb):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    web = requests.Session()
    base = f"http://127.0.0.1:{port}"
    web.trust_env = False
    with (folder / "out").open("w") as out:
        server = subprocess.Popen(
            **command(folder, verb, "--port", str(port), "--workers", "1"), stdout=out
        )
    try:
        while server.poll() is None:
            with suppress(requests.ConnectionError):
                web.get(f"{base}/healthz").raise_for_status()
                break
            time.sleep(0.2)
        yield web, base, (folder / "out").read_text()
    finally:
        web.close()
        server.terminate()
        server.wait()


def test_serve_starts_from_nothing_and_token_opens_the_api(tmp_path):
    with serving(tmp_path, "serve") as (web, base, printed):
        assert (
            web.get(re.search(r"http\S+/first/\S+", printed)[0], allow_redirects=False).status_code
            == 200
        )
        assert "Who will you be" not in web.get(base).text
        assert "Traceback" not in web.get(f"{base}/nowhere/").text
        token = subprocess.check_output(**command(tmp_path, "token", "ada"))
        web.headers["Authorization"] = f"Token {token.strip()}"
        made = web.post(f"{base}/api/v1/chronicles/", json={"name": "Graz", "time_zone": "UTC"})
    assert "No findings" in subprocess.check_output(**command(tmp_path, "audit", made.json()["id"]))


def test_the_demo_signs_in_with_one_click_and_keeps_apart_from_real_data(tmp_path):
    with serving(tmp_path, "demo") as (web, base, _printed):
        seats = re.findall(r'name="seat" value="(.+?)">(\w+)', web.get(base).text)
        staff = ["Storyteller", "Admin"]
        assert [role for _seat, role in seats] == [
            "Player",
            *staff,
            "Narrator",
            "Door",
            "Safety",
        ] * 2
        for seat, role in seats:
            home = web.post(base, {"seat": seat, "csrfmiddlewaretoken": web.cookies["csrftoken"]})
            name = "Robin" if role == "Player" else role.lower()  # who has a preferred name
            assert f"Good evening, {name}" in home.text
            assert ("Requests to decide" in home.text) == (role in staff)
            if role == "Admin":
                found = re.findall(r'data-finding="(.+?)"', web.get(f"{home.url}audit/").text)
                assert sorted(found) == ["duplicate-award", "override"]
    assert [path.parent.name for path in tmp_path.rglob("seneschal.sqlite3")] == ["demo"]


def refusal(folder, *args, **variables):
    asked = command(folder, *args)
    asked["env"] |= variables
    ran = subprocess.run(**asked, capture_output=True, timeout=60)
    assert ran.returncode == 1
    assert "Traceback" not in ran.stderr
    return ran.stderr


def test_a_second_server_does_not_share_the_firsts_port(tmp_path):
    migrated(tmp_path)
    with serving(tmp_path, "serve") as (_web, base, printed):
        assert f"data folder is {tmp_path}" in printed
        for verb in ("serve", "demo"):
            assert "cannot be used" in refusal(tmp_path, verb, "--port", base.rpartition(":")[2])


@pytest.mark.parametrize(
    ("name", "value"), [("SENESCHAL_URL", "larp.example.org"), ("SENESCHAL_LOG", "verbose")]
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    assert refusal(tmp_path, "check", **{name: value}).startswith(f"{name} must")


def test_a_test_mail_with_mail_off_says_so(mailoutbox):
    with pytest.raises(CommandError, match="Mail is off"):
        call_command("sendtestemail", "ada@example.org")
    assert mailoutbox == []


def test_help_and_version_are_seneschals(tmp_path):
    usage = subprocess.check_output(**command(tmp_path, "--help"))
    assert "Migrates if needed, then serves." in usage
    assert "flush" not in usage
    assert subprocess.check_output(**command(tmp_path, "--version")) == f"Seneschal {__version__}\n"


def test_idle_connections_do_not_keep_the_next_phone_out(tmp_path):
    migrated(tmp_path)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))  # what a server usually inherits
        _web, base, _printed = stack.enter_context(serving(tmp_path, "serve"))
        resource.setrlimit(resource.RLIMIT_NOFILE, (2048, hard))
        for _phone in range(1200):
            phone = HTTPConnection(base.removeprefix("http://"), timeout=20)
            stack.callback(phone.close)
            phone.request("GET", "/healthz")
            reply = phone.getresponse()
            reply.read()
            assert reply.status == 200

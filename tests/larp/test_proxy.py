"""The reference's Caddyfiles, with HTTPS on loopback, in front of real servers."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from email import message_from_string
from http.cookies import SimpleCookie
from types import SimpleNamespace

import pytest
from django.conf import settings

from characters.services import claims
from chronicles.services.invites import WRONG_CODES_A_MINUTE
from tests.larp.processes import Person, Server, free_port, running, suites_database

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only, pytest.mark.django_db(transaction=True)]

NAME = "larp.example.org"
PASSWORD = "a long passphrase"
SITE = f"https://{NAME}"
GUIDE = (settings.ASSETS / "docs" / "api.md").read_text()
ONE_SERVER, SEVERAL = re.findall(rf"^{NAME} {{$.*?^}}$", GUIDE, re.MULTILINE | re.DOTALL)
# All that is added to the guide's file. It keeps Caddy to this machine and to one folder.
CONFINED = """{{
    admin off
    local_certs
    skip_install_trust
    default_bind 127.0.0.1
    http_port {http}
    https_port {https}
    storage file_system {folder}
}}
"""


class Visitor:
    """curl, which checks the certificate and keeps Secure cookies as a browser does."""

    def __init__(self, folder, http, https):
        self.https = https
        jar = folder / "cookies"
        authority = folder / "pki/authorities/local/root.crt"
        self.curl = [
            "curl",
            "-q",
            "-sSi",
            "--noproxy",
            "*",
            "--max-time",
            "60",
            "-b",
            jar,
            "-c",
            jar,
        ]
        self.curl += ["--cacert", authority, "--connect-to", f":80:127.0.0.1:{http}"]
        self.curl += ["--connect-to", f":443:127.0.0.1:{https}"]

    def is_answered(self):
        check = [*self.curl, "--fail", f"{SITE}/healthz"]
        return subprocess.run(check, capture_output=True).returncode == 0

    def get(self, path, *options, site=SITE):
        answer = subprocess.check_output([*self.curl, *options, site + path], text=True)
        status, rest = answer.split("\n", 1)
        headers, text = rest.split("\n\n", 1)
        return SimpleNamespace(
            status=int(status.split()[1]), headers=message_from_string(headers), text=text
        )

    def submit(self, path, origin=SITE, **fields):
        hidden = re.findall(r'name="(csrfmiddlewaretoken|once)" value="(\w+)"', self.get(path).text)
        data = [f"{name}={x}" for name, x in (dict(hidden) | fields).items()]
        options = [word for x in data for word in ("--data-urlencode", x)]
        return self.get(path, "-H", f"Origin: {origin}", *options)


@contextmanager
def caddy(recipe, servers, folder):
    if not (shutil.which("caddy") and shutil.which("curl")):
        pytest.skip("Caddy or curl is not installed, so the guide's proxy cannot be run.")
    places = iter(servers)
    recipe = re.sub(r"[\w.]+:\d+", lambda _: f"127.0.0.1:{next(places).port}", recipe)
    ports = {"http": free_port(), "https": free_port()}
    file = folder / "Caddyfile"
    log = folder / "log"
    file.write_text(CONFINED.format(folder=folder, **ports) + recipe)
    env = os.environ | {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    command = ["caddy", "run", "--config", file]
    visitor = Visitor(folder, **ports)
    with log.open("w") as out, subprocess.Popen(command, env=env, stderr=out) as process:
        try:
            deadline = time.monotonic() + 60
            while not visitor.is_answered():
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield visitor
        finally:
            process.kill()


@pytest.fixture(scope="module")
def servers(django_db_setup, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("server") for _ in range(2)]
    with running(*(Server(x, suites_database(), SENESCHAL_URL=SITE) for x in folders)) as started:
        yield started


@pytest.fixture(params=[ONE_SERVER, SEVERAL], ids=["one", "several"])
def visitor(request, servers, tmp_path):
    with caddy(request.param, servers, tmp_path) as visitor:
        yield visitor


def test_an_admin_signs_in_and_makes_a_change_over_https(visitor, cast):
    cast.admin.user.set_password(PASSWORD)
    cast.admin.user.save()
    entered = visitor.submit("/sign-in/", username="ada", password=PASSWORD)
    assert entered.status == 302
    cookies = SimpleCookie("; ".join(entered.headers.get_all("Set-Cookie")))
    assert {name: x["secure"] for name, x in cookies.items()} == {
        "csrftoken": True,
        "known_browser": True,
        settings.SESSION_COOKIE_NAME: True,
    }
    assert (
        entered.headers["Strict-Transport-Security"]
        == "max-age=31536000; includeSubDomains; preload"
    )

    invites = cast.url("invites")
    fields = {"role": "player", "days": 7}
    assert visitor.submit(invites, origin=f"http://{NAME}", **fields).status == 403
    made = visitor.submit(invites, **fields)
    assert made.status == 302
    assert f"{SITE}/join/" in visitor.get(made.headers["Location"]).text


def test_plain_http_is_sent_to_https_with_or_without_the_proxy(visitor, servers):
    claim = ("-H", "X-Forwarded-Proto: https")
    moved = visitor.get("/sign-in/?next=/", *claim, site=f"http://{NAME}")
    assert (moved.status, moved.headers["Location"]) == (308, f"{SITE}/sign-in/?next=/")
    direct = Person(*servers).send("GET", "/sign-in/", headers={"Host": NAME})
    assert (direct.status_code, direct.headers["Location"]) == (301, f"{SITE}/sign-in/")
    assert visitor.get("/sign-in/", "-H", "X-Forwarded-Proto: http").status == 200


def test_wrong_invite_codes_have_a_limit_for_each_address_which_stops_no_real_invite(visitor, cast):
    def guess(n):
        return visitor.get(f"/join/wrong{n}/", "-H", f"X-Forwarded-For: 192.0.2.{n}").status

    statuses = [guess(n) for n in range(WRONG_CODES_A_MINUTE + 1)]
    assert statuses == [404] * WRONG_CODES_A_MINUTE + [429]
    # The address that counts is the one that the proxy saw, whatever the guesser claims.
    assert visitor.get("/join/wrong/", "--interface", "127.0.0.2").status == 404
    invite = f"/join/{claims.invite(cast.admin).code}/"
    assert visitor.submit(invite, username="anna", password=PASSWORD).status == 302

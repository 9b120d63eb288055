import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from django.urls import reverse
from django.utils import timezone

from chronicles.core import mail
from chronicles.models import Message, User
from hosting import addresses, options, restarts, stored
from tests.hosting.conftest import PASSWORD
from tests.larp.processes import free_port
from tests.smtp import SITE, Inbox
from web.common.middleware import is_at_the_laptop

SECRET = "p@ss/w%rd $1#"
PROOF = {"password": PASSWORD}
MAIL = PROOF | {"host": "127.0.0.1", "port": 2525, "security": "smtp", "login": "ada@club"}


@pytest.fixture
def public(home):
    stored.write(home, {options.URL: SITE})


@contextmanager
def answering(status, body=b"", **headers):
    """Yields its address, and the requests that it has had."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_mail_password_is_kept_and_never_shown_or_sent_elsewhere(operator, public, home):
    page = reverse("site-mail")
    assert "Starting again" in operator.post(page, MAIL | {"secret": SECRET}).text
    assert restarts.last_request(home)
    assert (home / stored.FILE).stat().st_mode & 0o077 == 0
    shown = operator.get(page).text
    assert "One is stored" in shown
    assert "w%" not in shown

    operator.post(page, MAIL | {"sender": "Night Court <court@example.org>"})
    kept = stored.read(home)
    assert kept[options.MAIL_FROM] == "Night Court <court@example.org>"
    assert addresses.mail_server(kept[options.SMTP_URL])["EMAIL_HOST_PASSWORD"] == SECRET
    elsewhere = MAIL | {"port": free_port(), "to": "ada@example.org", "test": "yes"}
    assert "Type the password" in operator.post(page, elsewhere).text


def test_the_mail_test_sends_one_mail_and_saves_nothing(operator, home):
    typed = {"host": "127.0.0.1", "port": free_port(), "security": "smtp", "test": "yes"}
    typed["to"] = "ada@example.org"
    assert "could not be reached" in operator.post(reverse("site-mail"), typed).text
    server = Controller(inbox := Inbox(), "127.0.0.1", typed["port"])
    server.start()
    try:
        assert "took a test mail" in operator.post(reverse("site-mail"), typed).text
        refused = operator.post(reverse("site-mail"), typed | {"to": "nobody@example.org"})
    finally:
        server.stop()
    assert "550 No such mailbox" in refused.text
    assert [x["To"] for x in inbox.received] == ["ada@example.org"]
    assert (stored.read(home), restarts.last_request(home)) == ({}, {})


def test_only_with_her_password_is_mail_sent_another_way(operator, public, home):
    reply = operator.post(reverse("site-mail"), MAIL | {"secret": SECRET, "password": ""})
    assert "not your password" in reply.text
    assert (stored.read(home), restarts.last_request(home)) == ({options.URL: SITE}, {})


@pytest.mark.parametrize(
    ("share", "reset", "as_sent"),
    [
        ("share-site", "site-reset-link", {}),
        (
            "api:accounts-share-site",
            "api:accounts-reset-link",
            {"content_type": "application/json"},
        ),
    ],
)
def test_an_open_laptop_gets_no_password_that_opens_the_backups(operator, share, reset, as_sent):
    bea = User.objects.create(username="bea")
    sharing = reverse(share, args=[bea.pk])
    resetting = reverse(reset, args=[User.objects.get(username="ada").pk])
    for page in (sharing, resetting):
        assert "not your password" in operator.post(page, {}, **as_sent).text
    assert User.objects.filter(runs_site=True).count() == 1
    assert "/reset/" in operator.post(reverse(reset, args=[bea.pk]), {}, **as_sent).text
    assert "/reset/" in operator.post(resetting, PROOF, **as_sent).text
    operator.post(sharing, PROOF, **as_sent)
    assert User.objects.filter(runs_site=True).count() == 2


def test_mail_needs_a_public_address(operator, home):
    reply = operator.post(reverse("site-mail"), MAIL | {"secret": SECRET})
    assert "need the site to have a public address" in reply.text
    assert stored.read(home) == {}


def test_a_variable_wins_and_the_form_says_so(operator, public, settings, home):
    settings.GIVEN = {options.SMTP_URL: "smtp://ada:hunter2@127.0.0.1:9"}
    shown = operator.get(reverse("site-mail")).text
    assert "Set by SENESCHAL_SMTP_URL" in shown
    assert "hunter2" not in shown
    operator.post(reverse("site-mail"), MAIL | {"secret": SECRET, "sender": "a@example.org"})
    assert stored.read(home) == {options.URL: SITE, options.MAIL_FROM: "a@example.org"}


def test_an_address_is_saved_only_if_it_leads_here(operator, settings, home):
    page = reverse("site-address")
    closed = PROOF | {"url": f"http://127.0.0.1:{free_port()}"}
    assert "Nothing answers" in operator.post(page, closed).text
    with answering(200, settings.RUN.encode()) as (ours, asked):
        with answering(302, Location=ours) as (other, _asked):
            assert "not this site" in operator.post(page, PROOF | {"url": other}).text
        assert "only the start" in operator.post(page, {"url": f"{ours}/larp?x"}).text
        assert (stored.read(home), asked) == ({}, [])
        operator.post(page, PROOF | {"url": f"{ours}/"})
    assert stored.read(home) == {options.URL: ours}


@pytest.mark.parametrize(("status", "said"), [(200, "Discord knows"), (401, "does not know")])
def test_discord_is_asked_about_the_stored_secret(operator, public, settings, status, said):
    page = reverse("site-discord")
    operator.post(page, PROOF | {"client_id": "42", "secret": "qq-secret"})
    with answering(status) as (settings.DISCORD_API, asked):
        shown = operator.post(page, {"client_id": "42", "test": "yes"}).text
    assert said in shown
    assert "qq-secret" not in shown
    assert asked[0].headers["Authorization"] == f"Basic {b64encode(b'42:qq-secret').decode()}"


def test_health_names_waiting_mail_and_a_full_disk(operator, monkeypatch):
    mail.send("pia@example.org", "reset", "/")
    Message.objects.update(failed_at=timezone.now(), failure="It said 535.")
    monkeypatch.setattr("hosting.health.LITTLE_ROOM", 2**60)
    shown = operator.get(reverse("site-health")).text
    for said in ("1 waiting", "It said 535.", "Make room", "None yet", "Seneschal 1."):
        assert said in shown


def test_she_hands_the_site_over_with_her_password(operator):
    User.objects.create(username="Bea")
    page = reverse("hand-over-site")
    for name, password in (("bea", "a guess"), ("ada", PASSWORD), ("nobody", PASSWORD)):
        assert operator.post(page, {"username": name, "password": password}).status_code == 400
    operator.post(page, {"username": "bea", "password": PASSWORD})
    assert [x.username for x in User.objects.filter(runs_site=True)] == ["Bea"]
    assert operator.get(reverse("site-health")).status_code == 403


def test_a_phone_is_not_at_the_laptop(rf, settings):
    assert not is_at_the_laptop(rf.get("/"))
    settings.LAPTOP_PORT = "8000"
    assert is_at_the_laptop(rf.get("/"))
    assert not is_at_the_laptop(rf.get("/", REMOTE_ADDR="192.168.1.7"))

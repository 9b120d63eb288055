"""Against a mock on loopback."""

import json
import ssl
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import truststore
from django.utils import timezone

from characters.services import games
from chronicles.core import discord
from disciplines.services.periods import change_period
from story.services.boons import record_boon
from story.services.notices import release_notice, write_notice
from tests.cast import Api, signed_in
from tests.disciplines.downtime import open_period
from tests.smtp import deliver, later
from tests.story.conftest import Court

URL = "https://discord.com/api/webhooks/123/s3cr3t-T_k"


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.got.append((self.path, body))
        status, headers = self.server.replies.pop(0) if self.server.replies else (200, {})
        self.send_response(status)
        for header in (headers | {"Content-Length": "0"}).items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def channel(db, settings, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mock)
    server.got = []
    server.replies = []
    settings.DISCORD_API = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    server.court = Court()
    assert Api(server.court.admin).patch("discord/", url=URL).json()["connected"]
    yield server
    server.shutdown()
    server.server_close()


def contents(channel):
    deliver(discord)
    return [body["content"] for _path, body in channel.got]


def tell(channel, text="Hear ye"):
    discord.announce(channel.court.storyteller, text, channel.court.url("notices"))


def failure(channel):
    contents(channel)
    return Api(channel.court.admin).get("discord/").json()["failure"]


@pytest.mark.parametrize(
    "url",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.example.org/api/webhooks/1/a",
        "https://discord.com@example.org/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/a/../../users",
        "https://discord.com:8443/api/webhooks/1/a",
    ],
)
def test_only_discords_own_addresses_are_taken(cast, url):
    assert Api(cast.admin).patch("discord/", url=url).status_code == 400


def test_it_gets_word_of_notices_for_everybody_games_and_deadlines_and_nothing_else(channel):
    court = channel.court
    today = timezone.localdate()
    staff = court.storyteller
    held = write_notice(staff, {"everyone": True}, text="Holt is here", truth="Not", hold=True)
    write_notice(staff, {"characters": [court.isolde.pk]}, text="For her alone")
    games.schedule_game(staff, "Typed up late", today - timedelta(9))
    record_boon(staff, court.isolde, court.mateo, "life")
    assert contents(channel) == []
    release_notice(staff, held)
    game = games.schedule_game(staff, "Court", today + timedelta(9), staff_notes="A trap")
    games.change_game(staff, game, date=today + timedelta(10))
    games.remove_game(staff, game)
    period = open_period(court)
    change_period(staff, period, actions=5)
    change_period(staff, period, closes_at=period.closes_at + timedelta(1))
    told = contents(channel)
    openings = ["There is", "New game:", "Game moved:", "Game cancelled:", *["Deadline for"] * 2]
    assert [" ".join(x.split()[:2]) for x in told] == openings
    assert not any(secret in "".join(told) for secret in ("Holt", "Not", "A trap"))
    assert {path for path, _body in channel.got} == {"/webhooks/123/s3cr3t-T_k?wait=true"}
    kept = [Api(court.admin).get(x).text for x in ("discord/", "exports/", "log/")]
    assert "s3cr3t" not in "".join([*kept, signed_in(court.admin).get(court.url("settings")).text])


def test_no_text_becomes_a_mention_or_passes_the_limit(channel, settings):
    settings.PUBLIC_URL = "https://club.example"
    tell(channel, "@everyone <@&1> <#2> **hi** @here https://a.example/a_b")
    tell(channel, "🦇*" * 5000)
    plain, long = contents(channel)
    assert not any(x in plain for x in ("@everyone", "@here", "<@", "<#", "**"))
    assert "https://a.example/a_b" in plain
    assert (1990 < len(long.encode("utf-16-le")) / 2 <= 2000, long[-10:]) == (True, "/notices/>")
    assert [body["allowed_mentions"] for _path, body in channel.got] == [{"parse": []}] * 2


def test_links_and_mail_addresses_arrive_whole(channel):
    text = "At https://www.google.com/maps/place/Old_Mill/@48.2,-16.37,17z or ask st@club.example"
    tell(channel, text)
    assert contents(channel) == [text]


def test_a_forum_is_reached_by_the_id_of_a_post(channel):
    admin = Api(channel.court.admin)
    assert admin.patch("discord/", url=f"{URL}?thread_id=77&x=1").status_code == 400
    assert admin.patch("discord/", url=f"{URL}?thread_id=77").json()["connected"]
    tell(channel)
    assert contents(channel) == ["Hear ye"]
    assert channel.got[0][0] == "/webhooks/123/s3cr3t-T_k?wait=true&thread_id=77"


def test_a_refusal_with_403_does_not_stop_later_messages(channel):
    channel.replies = [(403, {})]
    tell(channel, "One")
    assert "status 403" in failure(channel)
    tell(channel, "Two")
    with later(minutes=1):
        assert (contents(channel), failure(channel)) == (["One", "One", "Two"], "")


def test_certificates_are_checked_against_the_systems_own(channel, settings, monkeypatch):
    """The mock speaks no TLS, so it is the handshake that fails."""
    contexts = []
    wrap_socket = truststore.SSLContext.wrap_socket

    def noting(context, *args, **options):
        contexts.append((context.verify_mode, context.check_hostname))
        return wrap_socket(context, *args, **options)

    monkeypatch.setattr(truststore.SSLContext, "wrap_socket", noting)
    monkeypatch.setattr(discord, "TIMEOUT", 0.5)
    settings.DISCORD_API = settings.DISCORD_API.replace("http:", "https:")
    tell(channel)
    assert "could not be reached" in failure(channel)
    assert contexts == [(ssl.CERT_REQUIRED, True)]


def test_it_waits_as_long_as_discord_asks(channel):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "60.5"}
    channel.replies = [(429, {"Retry-After": "600"}), (200, spent)]
    tell(channel, "One")
    tell(channel, "Two")
    assert contents(channel) == ["One"]
    with later(seconds=590):
        assert contents(channel) == ["One"]
    with later(seconds=601):
        assert contents(channel) == ["One", "One"]
    with later(seconds=700):
        assert (contents(channel), failure(channel)) == (["One", "One", "Two"], "")


def test_notices_that_go_out_together_are_one_post(channel):
    for text in ("One", "Two"):
        write_notice(channel.court.storyteller, {"everyone": True}, text=text)
    assert len(contents(channel)) == 1


def test_no_request_waits_for_it(channel):
    reply = Api(channel.court.storyteller).post("notices/", text="Hear ye", to={"everyone": True})
    assert (reply.status_code, channel.got) == (201, [])
    assert contents(channel) == ["There is something new for everybody to read."]


def test_the_admin_is_shown_a_failure_and_a_dead_webhook_is_left_alone(channel):
    court = channel.court
    channel.replies = [(302, {"Location": "/elsewhere"}), (200, {}), (404, {})]
    tell(channel)
    assert "status 302" in failure(channel)
    assert "status 302" in signed_in(court.admin).get(court.url("home")).text
    tell(channel)
    assert failure(channel) == ""
    tell(channel), tell(channel)
    assert ("no longer knows" in failure(channel), len(channel.got)) == (True, 3)

"""The main journeys in Firefox and WebKit, at a phone's width, over a venue's plain http."""

import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

import pytest
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.utils import timezone

from characters.services import games
from conflicts.services import effects
from disciplines.models import DowntimeAction
from story.models import Boon
from story.services.events import note_for_door
from tests.browser.conftest import VENUE
from tests.browser.engines import SITE, eventually, firefox, webkit
from tests.cast import signed_in, xp_of
from tests.conflicts.night import Night
from tests.disciplines.downtime import open_period, scheme
from tests.story.conftest import Court

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

# Neither driver reports a page's errors, so each page is given this before its own scripts.
WATCHER = b"""
const tell = (fault) => navigator.sendBeacon("/watcher", `${location.pathname}: ${fault}`);
addEventListener("error", (x) => tell(x.message));
addEventListener("unhandledrejection", (x) => tell(x.reason));
addEventListener("securitypolicyviolation", (x) => tell(x.violatedDirective));
"""


class Venue(ThreadingMixIn, WSGIServer):
    """The browsers' proxy. It answers for the venue's name itself, and passes nothing on."""

    daemon_threads = True
    request_queue_size = 64

    def answer(self, environ, respond):
        address = environ["PATH_INFO"]
        if not address.startswith(SITE + "/"):
            respond("403 Forbidden", [])
            return []
        environ["PATH_INFO"] = path = address.removeprefix(SITE)
        if path == "/watcher":
            if environ["REQUEST_METHOD"] == "POST":
                self.faults.append(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))
            respond("200 OK", [("Content-Type", "text/javascript")])
            return [WATCHER]

        def start(status, headers):
            if status.startswith("5"):
                self.faults.append(f"{path}: {status}")
            respond(status, [x for x in headers if x[0] != "Content-Length"])

        environ.pop("HTTP_ACCEPT_ENCODING", None)
        with self.busy:
            reply = self.site(environ, start)
            body = b"".join(reply)
            reply.close()
            connections.close_all()
        return [body.replace(b"<head>", b'<head><script src="/watcher"></script>', 1)]


@pytest.fixture(scope="module")
def venue():
    with make_server("127.0.0.1", 0, None, Venue) as server:
        server.site = get_wsgi_application()
        server.faults = []
        server.busy = threading.Lock()
        server.set_app(server.answer)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module", params=[firefox, webkit])
def engine(request, venue, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser"), venue.server_port) as phone:
        yield phone


@pytest.fixture
def phone(engine, venue, settings):
    """A script error, a breach of the CSP or a 500 fails the test."""
    settings.ALLOWED_HOSTS = [VENUE, "testserver"]
    venue.faults.clear()
    engine.open("/sign-in/")
    yield engine
    engine.driver.delete_all_cookies()
    engine.navigate("about:blank")
    with venue.busy:  # a last poll must end before the database is emptied
        assert venue.faults == []


def hand_to(phone, member, path):
    name = settings.SESSION_COOKIE_NAME
    phone.driver.delete_all_cookies()
    session = signed_in(member).cookies[name].value
    phone.driver.add_cookie({"name": name, "value": session, "path": "/"})
    phone.open(path)


def test_the_page_is_an_insecure_context_whose_errors_are_noticed(phone, venue):
    lacking = "[isSecureContext, navigator.serviceWorker, crypto.randomUUID, navigator.clipboard]"
    assert phone.run(f"{lacking}.map(Boolean)") == [False] * 4
    # An event without its detail makes the page's own script fail.
    phone.run("document.dispatchEvent(new Event('htmx:afterRequest'))")
    assert b"/sign-in/" in eventually(lambda: venue.faults).pop()


def test_signing_in_and_out(phone, cast):
    cast.player.user.set_password("a long passphrase")
    cast.player.user.save()
    phone.type("Username", "pia")
    phone.type("Password", "a long passphrase")
    phone.tap("Sign in")
    phone.shows("Vienna by Night")
    phone.tap("pia", "//header")
    phone.tap("Sign out")
    phone.shows("Good evening")


def test_a_purchase_is_logged_and_approved(phone, cast):
    open_period(cast)
    isolde = cast.vampire("Isolde", "ventrue", cast.player, xp=10)
    hand_to(phone, cast.player, cast.url("spend", isolde.pk))
    phone.tap("Wits")
    phone.shows("Requested: Wits 2")
    hand_to(phone, cast.storyteller, cast.url("downtime"))
    phone.tap("Tick all")
    phone.tap("Approve those ticked")
    phone.shows("Approved: 1.")
    assert xp_of(isolde) == (10, 10, 0, 0)


def test_a_live_panel_follows_the_storyteller_and_takes_taps(phone):
    night = Night()
    hand_to(phone, night.player, night.url("tonight"))
    effects.add_effect(
        night.storyteller, night.isolde, name="Dread", duration="night", revealed=True
    )
    phone.shows("Dread", "#live")
    phone.tap("Hunger +1")
    phone.shows("2", "[data-tracker=hunger]")
    phone.open(night.url("sheet", night.isolde.pk))
    phone.tap("Hunger +1")
    phone.shows("3", "[data-tracker=hunger]")
    assert night.level(night.isolde, "hunger") == 3

    hand_to(phone, night.storyteller, night.url("scene", night.scene.pk))
    phone.tap("Mortal", "//*[@id='mortal']/..")
    phone.shows("Mortal 1")


def test_the_door(phone):
    court = Court()
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate(), 200)
    note_for_door(court.storyteller, court.isolde, "The sealed letter")
    hand_to(phone, court.storyteller, court.url("door", game.pk))
    phone.tap("Check in", f"//*[@id='door-{court.isolde.pk}']")
    phone.shows("The sealed letter", "#arrival")
    phone.tap("3", "//*[@id='arrival']")
    phone.shows("starts with Hunger 3", "#arrival")
    phone.shows("Checked in: 1")
    assert xp_of(court.isolde)[0] == 2


def test_a_boon_is_recorded_and_confirmed(phone):
    court = Court()
    hand_to(phone, court.player, court.url("home"))
    phone.tap("Record a boon")
    phone.field("Who owes it").find_element("xpath", ".//option[.='Mateo']").click()
    phone.tap("Major")
    phone.shows("It waits for the debtor")
    hand_to(phone, court.other, court.url("home"))
    phone.tap("Confirm")
    phone.shows("Mateo owes Isolde a major boon. Confirmed.")
    assert Boon.objects.count() == 1


def test_what_is_typed_outlasts_a_reload(phone):
    court = Court()
    open_period(court)
    action = scheme(court.mateo)
    hand_to(phone, court.player, court.url("write-action", court.isolde.pk))
    phone.type("What do you do?", "I follow the Sheriff.")
    eventually(DowntimeAction.objects.filter(text="I follow the Sheriff.").exists)
    phone.shows("Your draft is saved.")

    hand_to(phone, court.storyteller, court.url("answer-action", action.pk))
    phone.type("Answer", "Holt is at the docks.")
    phone.driver.refresh()
    phone.shows("This is what you had typed.")
    phone.tap("Save and next")
    eventually(DowntimeAction.objects.filter(answer="Holt is at the docks.").exists)

"""Against a mock on loopback, which decrypts what it is sent."""

import pytest

from chronicles.core import push
from chronicles.models import Device, Message
from chronicles.services import channels
from conflicts.services.calls import call_storyteller
from story.services.notices import write_notice
from tests.cast import Api
from tests.push import Phone, push_service, vapid_claims
from tests.smtp import SITE, deliver, later

DEVICES = "/api/v1/devices/"


@pytest.fixture
def service(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.PUBLIC_URL = SITE
    with push_service() as server:
        settings.MOCK_PUSH_SERVICES = (f"{server.origin}/",)
        yield server


def subscribe(member, endpoint):
    phone = Phone(endpoint)
    assert Api(member).post(DEVICES, endpoint=endpoint, keys=phone.keys).status_code == 201
    return phone


def tell(cast):
    write_notice(cast.storyteller, {"everyone": True}, text="The Prince is dead")
    deliver(push)


def test_a_push_is_signed_and_encrypted_and_says_only_that_there_is_news(cast, service):
    phone = subscribe(cast.player, f"{service.origin}/pia")
    tell(cast)
    ((headers, body),) = service.taken
    assert phone.decrypt(body) == {
        "title": "Vienna by Night",
        "body": "There is something new for you to read.",
        "url": cast.url("home"),
    }
    key = Api(cast.player).get(f"{DEVICES}key/").json()["public"]
    claims = vapid_claims(headers["Authorization"], key)
    assert (claims["aud"], claims["sub"]) == (service.origin, SITE)
    assert not Message.objects.exists()


def test_a_call_is_pushed_at_once_and_not_kept_for_a_day(cast, service):
    phone = subscribe(cast.storyteller, f"{service.origin}/sam")
    call_storyteller(cast.player, "By the stairs")
    deliver(push, gathered=False)
    ((headers, body),) = service.taken
    assert phone.decrypt(body)["body"] == "Somebody calls for a storyteller."
    assert 0 < int(headers["TTL"]) <= 1800


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://fcm.googleapis.com/fcm/send/a",
        "https://fcm.googleapis.com.example.org/a",
        "https://fcm.googleapis.com@example.org/a",
        "https://fcm.googleapis.com:8443/a",
        "https://example.org/.push.apple.com/a",
        "https://example.org\\.push.apple.com/a",
        "https://localhost/a",
    ],
)
def test_only_the_push_services_own_addresses_are_taken(cast, endpoint):
    reply = Api(cast.player).post(DEVICES, endpoint=endpoint, keys=Phone(endpoint).keys)
    assert (reply.status_code, list(reply.json())) == (400, ["endpoint"])


def test_each_browsers_service_is_taken_and_a_browser_has_one_owner(cast):
    """Nothing is delivered here."""
    endpoints = [
        "https://fcm.googleapis.com/fcm/send/a:b",
        "https://updates.push.services.mozilla.com/wpush/v2/a",
        "https://web.push.apple.com/a",
        "https://wns2-par02p.notify.windows.com/w/?token=a%2b",
    ]
    for endpoint in endpoints:
        subscribe(cast.player, endpoint)
    subscribe(cast.other, endpoints[0])
    hers = Api(cast.player).get(DEVICES).json()["results"]
    assert [x["service"] for x in hers] == ["Firefox", "Safari", "Edge"]


def test_keys_must_be_keys_and_old_devices_make_room(cast, service):
    for keys in ({"p256dh": "é", "auth": "a"}, Phone("").keys | {"auth": "AAAA"}):
        reply = Api(cast.player).post(DEVICES, endpoint=f"{service.origin}/a", keys=keys)
        assert list(reply.json()) == ["keys"]
    for number in range(channels.MAX_DEVICES + 1):
        subscribe(cast.player, f"{service.origin}/{number}")
    assert Device.objects.first().endpoint == f"{service.origin}/1"


def test_a_copy_of_the_site_at_another_address_pushes_to_no_phone(cast, service, settings):
    subscribe(cast.player, f"{service.origin}/pia")
    settings.PUBLIC_URL = ""
    tell(cast)
    assert not service.asked
    settings.PUBLIC_URL = SITE
    tell(cast)
    assert len(service.taken) == 1


def test_an_ended_subscription_is_forgotten(cast, service):
    subscribe(cast.player, f"{service.origin}/pia")
    service.replies = [(410, {})]
    tell(cast)
    assert (Device.objects.count(), Message.objects.count()) == (0, 0)


def test_a_busy_service_is_tried_again_when_it_asks(cast, service):
    subscribe(cast.player, f"{service.origin}/pia")
    service.replies = [(429, {"Retry-After": "600"}), (503, {})]
    tell(cast)
    counts = []
    for minutes in (9, 11, 12):
        with later(minutes=minutes):
            deliver(push)
        counts.append(len(service.asked))
    assert (counts, len(service.taken)) == ([1, 2, 3], 1)


def test_a_redirect_is_not_followed(cast, service):
    subscribe(cast.player, f"{service.origin}/pia")
    service.replies = [(307, {"Location": "/elsewhere"})]
    tell(cast)
    assert service.asked == ["/pia"]
    assert Message.objects.failed().count() == 1

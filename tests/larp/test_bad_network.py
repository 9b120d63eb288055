"""Phones that stall, trickle or vanish, against the real server."""

import json
import select
import signal
import socket
import time
from contextlib import ExitStack, suppress
from http.client import HTTPConnection

import pytest

from tests.installations import migrated
from tests.larp.processes import Person, Server, running

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
POST = "POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\n"
FORM = POST + "Content-Type: application/x-www-form-urlencoded\r\n"
STALLS = {
    "silence": "",
    "headers": POST + "Content-Le",
    "body": FORM + "Content-Length: 5000\r\n\r\nusername=",
    "chunks": FORM + "Transfer-Encoding: chunked\r\n\r\n9\r\nusername=\r\n",
    "too large": FORM + "Content-Length: 5000000\r\n\r\nusername=",
}
UPLOAD = {"Content-Type": "multipart/form-data; boundary=x"}


def alone(folder, *flags):
    return running(Server(folder, migrated(folder), *flags))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with alone(tmp_path_factory.mktemp("site")) as (server,):
        server.token = server.run("token", "ada")
        made = Person(server, token=server.token).post(
            "/api/v1/chronicles/", name="Graz", time_zone="UTC"
        )
        server.scenes = f"/api/v1/chronicles/{made.json()['id']}/scenes/"
        yield server


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    folder = tmp_path_factory.mktemp("impatient")
    with alone(folder, "--settings", "tests.larp.impatient") as (server,):
        yield server


def begin(server, text):
    phone = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    phone.sendall(text.encode())
    return phone


def until_closed(phone):
    heard = b""
    with suppress(ConnectionResetError):
        while part := phone.recv(65536):
            heard += part
    return heard


def scene_names(server):
    found = Person(server, token=server.token).get(server.scenes).json()["results"]
    return [scene["name"] for scene in found]


@pytest.mark.parametrize("stall", ["silence", "headers", "body", "chunks"])
def test_a_hundred_stalled_requests_hold_nobody_up(server, stall):
    with ExitStack() as stack:
        phones = [stack.enter_context(begin(server, STALLS[stall])) for _ in range(100)]
        ada = Person(server, token=server.token)
        assert ada.get("/sign-in/").status_code == 200
        assert ada.post(server.scenes, key=stall, name=stall).status_code == 201
        assert select.select(phones, [], [], 0)[0] == []  # all of them are still open


@pytest.mark.parametrize("chunked", [False, True])
def test_a_request_that_is_cut_short_changes_nothing(server, chunked):
    before = scene_names(server)
    body = json.dumps({"name": f"Elysium {chunked}"})
    start = (
        f"POST {server.scenes} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
        f"Authorization: Token {server.token}\r\nContent-Type: application/json\r\n"
    )
    # What arrives makes sense by itself.
    if chunked:
        start += f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n"
    else:
        start += f"Content-Length: {len(body) + 1}\r\n\r\n{body}"
    with begin(server, start) as phone:
        select.select([phone], [], [], 0.3)
        phone.shutdown(socket.SHUT_WR)
        assert b" 201 " not in until_closed(phone)
    with begin(server, start + ("0\r\n\r\n" if chunked else " ")) as phone:
        assert b" 201 " in until_closed(phone)
    assert sorted(scene_names(server)) == sorted([*before, f"Elysium {chunked}"])


def test_a_stalled_client_is_dropped(impatient):
    with ExitStack() as stack:
        phones = {name: stack.enter_context(begin(impatient, x)) for name, x in STALLS.items()}
        heard = {name: until_closed(phone)[9:12] for name, phone in phones.items()}
    assert (heard["body"], heard["chunks"], heard["too large"]) == (b"408", b"408", b"413")


@pytest.mark.parametrize("start", [POST + "Slow: ", STALLS["body"]])
def test_a_trickling_client_is_dropped(impatient, start):
    with begin(impatient, start) as phone:
        for _ in range(300):
            if select.select([phone], [], [], 0.2)[0]:
                break
            phone.sendall(b"x")
        else:
            pytest.fail("It was never dropped.")
        assert until_closed(phone)[9:12] in (b"408", b"")


def test_a_slow_upload_may_outlast_the_deadline(impatient):
    def slowly():
        for _ in range(15):
            time.sleep(0.2)
            yield b"x" * 10_000

    phone = HTTPConnection("127.0.0.1", impatient.port, timeout=60)
    phone.request("POST", "/sign-in/", slowly(), UPLOAD)
    assert b"That did not work" in phone.getresponse().read()  # so all of it was read


def test_uploads_that_wait_share_a_limit_on_disk(impatient):
    start = POST + f"Content-Type: {UPLOAD['Content-Type']}\r\nContent-Length: 700000\r\n\r\n"

    def status():
        phone = HTTPConnection("127.0.0.1", impatient.port, timeout=60)
        phone.request("POST", "/sign-in/", b"x" * 700_000, UPLOAD)
        return phone.getresponse().status

    with ExitStack() as stack:
        phones = [stack.enter_context(begin(impatient, start + "x" * 600_000)) for _ in range(2)]
        assert sorted(until_closed(phone)[9:12] for phone in phones) == [b"408", b"503"]
    assert [status(), status()] == [400, 400]  # the room is free again, so each is read


@pytest.mark.parametrize("length", [{}, {"Content-Length": "60000000"}])
def test_a_client_that_sends_all_before_it_listens_gets_its_413(server, length):
    phone = HTTPConnection("127.0.0.1", server.port, timeout=60)
    phone.request("POST", "/sign-in/", (b"x" * 100_000 for _ in range(600)), UPLOAD | length)
    reply = phone.getresponse()
    assert reply.status == 413
    assert b"The limit is 20.0" in reply.read()


def test_a_header_in_no_known_encoding_is_no_fault(server):
    with begin(server, POST + "Connection: close\r\nContent-Type: a; b*=zz''%ff\r\n\r\n") as phone:
        assert until_closed(phone)[9:12] == b"400"


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_no_worker_outlives_the_server(tmp_path, ending):
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
    try:
        with alone(tmp_path, "--workers", "2") as (server,):
            server.process.send_signal(ending)
            server.process.wait(60)
            with pytest.raises(ConnectionRefusedError):  # noqa: PT012
                for _ in range(600):
                    with suppress(ConnectionResetError):
                        begin(server, "").close()
                    time.sleep(0.1)
    finally:
        signal.signal(signal.SIGHUP, usual)

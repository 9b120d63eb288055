"""Reads, writes and uploads have threads of their own, so that none holds up another kind."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from uuid import uuid4

import pytest
from django.urls import reverse

from larp import asgi

KINDS = {
    "read": ("GET", b""),
    "write": ("POST", b"application/json"),
    "upload": ("POST", b"multipart/form-data; boundary=x"),
}


async def ask(kind):
    method, content_type = KINDS[kind]
    scope = {"method": method, "headers": [(b"content-type", content_type)], "kind": kind}
    scope["path"] = "/"
    sent = asyncio.Queue()
    await asgi.application(scope, None, sent.put)
    _start = await sent.get()
    return (await sent.get())["body"].decode()


@pytest.mark.parametrize("slow", KINDS)
def test_slow_requests_of_one_kind_hold_up_no_other(monkeypatch, slow):
    released = Event()
    others = [kind for kind in KINDS if kind != slow]

    def respond(scope, body, size):
        if scope["kind"] == slow:
            released.wait()
        return {}, scope["kind"].encode()

    async def scene():
        stuck = [asyncio.create_task(ask(slow)) for _request in range(20)]
        try:
            await asyncio.sleep(0)
            return [await asyncio.wait_for(ask(kind), 20) for kind in others]
        finally:
            released.set()
            await asyncio.gather(*stuck)

    monkeypatch.setattr(asgi, "_respond", respond)
    with ThreadPoolExecutor(1) as apart:  # Playwright keeps a loop running in this thread
        assert apart.submit(asyncio.run, scene()).result() == others


def test_confirming_an_import_takes_no_writers_thread():
    path = reverse("import-preview", args=[uuid4(), uuid4()])
    assert asgi._threads_for("POST", path, "application/x-www-form-urlencoded") is asgi.uploaders

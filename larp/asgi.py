"""What `serve` runs. A request takes one of the few threads only once all of it has arrived.

Granian speaks HTTP, but has no deadline for a body, and a phone that loses the wifi never finishes
sending one. Django's own ASGI handler has none either, and starts a thread, with a database
connection, for every request.
"""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.utils.translation import gettext as _

from web.common.middleware import is_upload, size_limit
from web.common.uploads import reads_a_file

MAX_IN_MEMORY = 64 * 1024  # a larger body waits on disk
MIN_BYTES_A_SECOND = 2000
CUT_SHORT = (TimeoutError, ConnectionAbortedError)
Answer = tuple[dict[str, Any], bytes]

site = get_wsgi_application()
# Apart, so that writers who wait for the lock hold up no reader, and a file that is being read
# holds up neither. One upload at a time also bounds the memory that they take.
readers = ThreadPoolExecutor(3)
writers = ThreadPoolExecutor(2)
uploaders = ThreadPoolExecutor(1)
on_disk: dict[IO[bytes], int] = {}  # the size of each large body that waits or is being answered


class NoRoom(Exception):
    pass


async def _arriving(receive: Any) -> AsyncIterator[bytes]:
    """A body's parts. Each buys a little more time, so a slow upload ends and a trickle is cut."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + settings.REQUEST_TIMEOUT
    while True:
        async with asyncio.timeout_at(deadline):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        yield message["body"]
        if not message["more_body"]:
            return
        bought = len(message["body"]) / MIN_BYTES_A_SECOND
        deadline = min(deadline + bought, clock() + settings.REQUEST_TIMEOUT)


async def _store(parts: AsyncIterator[bytes], body: IO[bytes], limit: int) -> int:
    """Returns the body's size, or the first size that is over the limit."""
    async for part in parts:
        body.write(part)
        if body.tell() > limit:
            break
        if body.tell() > MAX_IN_MEMORY:
            on_disk[body] = body.tell()
            if sum(on_disk.values()) > settings.MAX_WAITING_BYTES:
                raise NoRoom
    return body.tell()


def _answer(response: Any) -> Answer:
    """All of it, so that no thread waits for a phone to take it."""
    cookies = [("Set-Cookie", x.OutputString()) for x in response.cookies.values()]
    headers = [(k.encode(), v.encode("latin-1")) for k, v in (*response.items(), *cookies)]
    start = {"type": "http.response.start", "status": response.status_code, "headers": headers}
    return start, b"".join(response)


def _respond(scope: Any, body: IO[bytes], size: int) -> Answer:
    body.seek(0)
    try:
        request = ASGIRequest(scope, body)
    except (ValueError, LookupError):  # text in no encoding that Python knows
        return _answer(HttpResponse(status=400))
    request.META["CONTENT_LENGTH"] = str(size)  # a body of unstated length would count as empty
    request_started.send(type(site), scope=scope)
    with closing(site.get_response(request)) as response:
        return _answer(response)


def _threads_for(method: str, path: str, content_type: str) -> ThreadPoolExecutor:
    if method == "GET":
        return readers
    return uploaders if is_upload(content_type) or reads_a_file(path) else writers


def _no_room() -> Answer:
    advice = _("Too many files are being sent at once. Try again in a moment.")
    return _answer(HttpResponse(advice, "text/plain", 503, headers={"Retry-After": "5"}))


async def application(scope: Any, receive: Any, send: Any) -> None:
    headers = dict(scope["headers"])
    content_type = headers.get(b"content-type", b"").decode("latin-1")
    limit = size_limit(content_type, scope["path"])
    size = int(headers.get(b"content-length", 0))
    parts = _arriving(receive)
    is_unread = False
    with SpooledTemporaryFile(MAX_IN_MEMORY) as body:
        try:
            if 0 < size <= limit or b"transfer-encoding" in headers:
                size = await _store(parts, body, limit)
            threads = _threads_for(scope["method"], scope["path"], content_type)
            start, content = await asyncio.wrap_future(threads.submit(_respond, scope, body, size))
        except CUT_SHORT:
            start, content = _answer(HttpResponse(status=408, headers={"Connection": "close"}))
        except NoRoom:
            is_unread = True
            start, content = _no_room()
        finally:
            on_disk.pop(body, None)
    await send(start)
    await send({"type": "http.response.body", "body": content})
    # Hanging up on a client that is still sending would cost it the answer.
    if size > limit or is_unread:
        with suppress(*CUT_SHORT):
            async for _part in parts:
                pass

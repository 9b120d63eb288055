"""Scripts that are written as small files and sent as one, which is quicker on a weak signal."""

from functools import cache
from hashlib import blake2s

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

# Each is served at `/scripts/NAME.js`, which `{% scripts NAME %}` gives.
JOINED = {
    "page": "seneschal outbox send records as-records unsent poll downloads offline",
    "not-found": "outbox offline",
    "keep": "keep",
    "no-signal": "offline/parts offline/trackers offline/sheets offline/waiting offline/page",
    "no-signal-pack": """
        pack offline/night offline/finding offline/door offline/pools offline/people offline/compare
        offline/verdicts offline/acting offline/clash offline/writing
    """,
}


@cache
def source(name: str) -> bytes:
    files = [settings.ASSETS / "static" / f"{x}.js" for x in JOINED[name].split()]
    return b"".join(x.read_bytes() for x in files)


@cache
def address(name: str) -> str:
    """After an upgrade, a new one keeps browsers and the service worker from the old script."""
    version = blake2s(source(name), digest_size=4).hexdigest()
    return f"{reverse('joined-script', args=[name])}?v={version}"


def serve(request: HttpRequest, name: str) -> HttpResponse:
    if name not in JOINED:
        raise Http404
    headers = {"Cache-Control": "max-age=315360000, public, immutable"}  # its address has a version
    return HttpResponse(source(name), "text/javascript; charset=utf-8", headers=headers)

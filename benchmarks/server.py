"""The real server, on loopback, and a client that keeps its connection as a browser does."""

import gzip
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from django.conf import settings
from django.test import Client

from chronicles.models import Member


def cookie(member: Member | None) -> str:
    assert member
    assert member.user
    client = Client()
    name = settings.SESSION_COOKIE_NAME
    client.force_login(member.user)
    return f"{name}={client.cookies[name].value}"


@dataclass
class Reply:
    status: int
    size: int  # as sent
    body: bytes
    seconds: float


@dataclass
class Server:
    port: int
    pid: int

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=300)

    def megabytes(self) -> float:
        """Proportional set size, of the server and its workers. Linux only."""
        tasks = Path(f"/proc/{self.pid}/task").glob("*/children")
        pids = [self.pid, *(pid for task in tasks for pid in task.read_text().split())]
        lines = (
            x for pid in pids for x in Path(f"/proc/{pid}/smaps_rollup").read_text().split("\n")
        )
        return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 1e6


def fetch(connection: HTTPConnection, path: str, headers: dict[str, str], body: str = "") -> Reply:
    start = time.perf_counter()
    sent = {"Accept-Encoding": "gzip", **headers}
    connection.request("POST" if body else "GET", path, body.encode() or None, sent)
    response = connection.getresponse()
    raw = response.read()
    seconds = time.perf_counter() - start
    zipped = response.headers["Content-Encoding"] == "gzip"
    return Reply(response.status, len(raw), gzip.decompress(raw) if zipped else raw, seconds)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


@contextmanager
def running(command: list[str], port: int, **options: Any) -> Iterator[Server]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            server = Server(port, process.pid)
            while process.poll() is None:
                with suppress(ConnectionError):
                    fetch(server.connect(), "/healthz", {})
                    break
                time.sleep(0.2)
            yield server
        finally:
            process.terminate()


def serving(port: int = 0, workers: int = 2) -> AbstractContextManager[Server]:
    port = port or free_port()
    options = [f"--port={port}", f"--workers={workers}"]
    return running([sys.executable, "-m", "django", "serve", *options], port)


def proxy(*ports: int) -> AbstractContextManager[Server]:
    """Caddy, as the hosting guide has it for several servers, but on loopback and plain http."""
    guide = (settings.ASSETS / "docs" / "api.md").read_text()
    port = free_port()
    (block,) = re.findall(r"reverse_proxy \S+ \S+ (\{.*?\n\t\})", guide, re.DOTALL)
    upstreams = " ".join(f"127.0.0.1:{x}" for x in ports)
    block = block.replace("larp.example.org", "localhost")
    site = f"bind 127.0.0.1\nreverse_proxy {upstreams} {block}"
    (file := settings.HOME / "Caddyfile").write_text(
        f"{{\nadmin off\n}}\nhttp://:{port} {{\n{site}\n}}"
    )
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(settings.HOME))
    command = ["caddy", "run", "--config", str(file)]
    return running(command, port, env=os.environ | homes, stderr=subprocess.DEVNULL)

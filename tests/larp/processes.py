"""Real servers on loopback, and people who talk to them over HTTP."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from django.conf import settings
from django.db import connection


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def suites_database():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


class Server:
    """`seneschal serve`. It shares a database and a key with the others, and no folder."""

    def __init__(self, folder, database, *flags, **env):
        self.port = free_port()
        self.output = folder / "output"
        self.flags = flags
        self.source = settings.ASSETS
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = os.environ | {
            "SENESCHAL_HOME": str(folder),
            "SENESCHAL_SECRET_KEY": settings.SECRET_KEY,
            "DATABASE_URL": database,
            **env,
        }

    def _command(self, *args):
        return {"args": [sys.executable, self.source / "manage.py", *args], "env": self.env}

    def run(self, *args):
        return subprocess.check_output(**self._command(*args), text=True).strip()

    def refusal(self, *args):
        done = subprocess.run(**self._command(*args), capture_output=True, text=True, timeout=120)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        return done.stderr

    def start(self):
        serve = self._command("serve", "--port", str(self.port), "--workers", "1", *self.flags)
        with self.output.open("a") as out:
            self.process = subprocess.Popen(**serve, stdout=out, stderr=out, process_group=0)
        return self

    def wait(self):
        for _ in range(1200):
            assert self.process.poll() is None, self.output.read_text()
            with suppress(requests.ConnectionError):
                if Person(self).get("/healthz").ok:
                    return self
            time.sleep(0.1)
        pytest.fail(self.output.read_text())

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)  # its workers too
        self.process.wait()


@contextmanager
def running(*servers):
    started = [server.start() for server in servers]
    try:
        yield [server.wait() for server in started]
    finally:
        for server in started:
            with suppress(ProcessLookupError):
                server.kill()


class Person:
    """Each request goes to the next of the servers."""

    def __init__(self, *servers, token=None, base=""):
        self.turns = cycle(servers)
        self.base = base
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"
        if token:
            self.session.headers["Authorization"] = f"Token {token}"

    def send(self, method, path, **options):
        url = next(self.turns).url + (path if path.startswith("/") else self.base + path)
        return self.session.request(method, url, allow_redirects=False, timeout=120, **options)

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, key=None, **body):
        return self.send("POST", path, json=body, headers={"Idempotency-Key": key})

    def submit(self, path, **fields):
        """Reads a form from one server, and sends it to the next."""
        hidden = re.findall(r'name="(csrfmiddlewaretoken|once)" value="(\w+)"', self.get(path).text)
        return self.send("POST", path, data=dict(hidden) | fields)


class Postgres:
    """A cluster of the test's own, which it may stop."""

    def __init__(self, folder):
        places = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
        if not (initdb := shutil.which("initdb", path=os.pathsep.join(places))):
            pytest.skip("PostgreSQL is not installed, so it cannot be restarted under a server.")
        self.programs = Path(initdb).resolve().parent
        self.folder = folder
        self.port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")

    def _run(self, program, *args):
        command = [self.programs / program, "-D", self.folder, *args]
        subprocess.run(command, user=self.user, cwd="/", stdout=subprocess.DEVNULL, check=True)

    def start(self):
        # The machine stays up, so what was written is safe without waiting for the disk.
        options = f"-p {self.port} -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "-w", "-l", f"{self.folder}/log", "-o", options, "start")

    def crash(self):
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")


@contextmanager
def own_postgres():
    with tempfile.TemporaryDirectory(prefix="seneschal-pg-") as folder:
        cluster = Postgres(folder)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()

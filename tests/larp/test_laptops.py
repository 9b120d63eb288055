"""The README's command where workers are spawned, as they are on macOS and Windows."""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests
from django.conf import settings

from tests.characters.test_pictures import claiming
from tests.larp.processes import free_port

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
SPAWNING = "import multiprocessing; multiprocessing.set_start_method('spawn')"


@contextmanager
def demo(command, **env):
    port = free_port()
    printed = []
    url = f"http://127.0.0.1:{port}"
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = [*command, "--port", str(port)]
    server = subprocess.Popen(command, env=os.environ | env, **streams)
    threading.Thread(target=printed.extend, args=[server.stdout], daemon=True).start()
    try:
        for _ in range(3000):
            assert server.poll() is None, b"".join(printed).decode(errors="replace")
            with suppress(requests.ConnectionError):
                Seat.browser().get(f"{url}/healthz", timeout=120).raise_for_status()
                break
            time.sleep(0.2)
        yield url, server
    finally:
        server.terminate()
        server.wait()


class Seat:
    """Somebody in the demo's first chronicle."""

    @staticmethod
    def browser():
        web = requests.Session()
        web.trust_env = False
        return web

    def __init__(self, url, role):
        self.web = web = self.browser()
        seat = re.search(rf'name="seat" value="([^"]+)">{role}', web.get(url).text)[1]
        self.home = web.post(url, {"seat": seat, "csrfmiddlewaretoken": web.cookies["csrftoken"]})
        web.headers["X-CSRFToken"] = web.cookies["csrftoken"]
        self.api = self.home.url.replace("/c/", "/api/v1/chronicles/")

    def ask(self, method, path, **options):
        reply = self.web.request(method, self.api + path, timeout=120, **options)
        assert reply.ok, reply.text
        return reply

    def list(self, path, **query):
        return self.ask("GET", path, params=query).json()["results"]

    def post(self, path, **body):
        return self.ask("POST", path, json=body).json()


def play(url):
    player, storyteller, admin = (Seat(url, x) for x in ("Player", "Storyteller", "Admin"))
    hero = next(x for x in player.list("characters/") if "xp" in x)["id"]
    storyteller.post("awards/", characters=[hero], amount=30, reason="For the journey")
    asked = player.post("learning/", character=hero, trait="skill:athletics")
    approved = storyteller.post(f"learning/{asked['id']}/approve/")
    assert approved["status"] == "approved"
    sheet = player.ask("GET", f"characters/{hero}/").json()
    assert sheet["skills"]["athletics"] == approved["rating"]

    clash = next(x for x in storyteller.list("clashes/") if not x["winner"])
    settled = storyteller.post(f"clashes/{clash['id']}/settle/")
    assert settled["winner"] in [x["character"] for x in clash["contestants"]]

    audit = admin.web.get(f"{admin.home.url}audit/").text
    assert sorted(re.findall(r'data-finding="(.+?)"', audit)) == ["duplicate-award", "override"]

    # These lean on the system: fonts, a picture's decoder, and the process that reads a workbook.
    paper = player.ask("GET", "paper/", params={"document": "sheets", "characters": hero})
    assert paper.content.startswith(b"%PDF")
    player.ask("POST", f"characters/{hero}/set-portrait/", files={"file": claiming((24, 16))})
    roster = admin.web.get(f"{admin.home.url}files/export/?file=roster.xlsx").content
    assert admin.ask("POST", "imports/", files={"file": ("roster.xlsx", roster)}).json()[
        "characters"
    ]


def test_with_spawned_workers(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SPAWNING)
    env = {"SENESCHAL_HOME": str(tmp_path), "PYTHONPATH": str(tmp_path), "PYTHON": sys.executable}
    with demo([settings.ASSETS / "scripts" / "run", "--workers", "2"], **env) as (url, server):
        play(url)
        if sys.platform == "linux":
            tasks = Path(f"/proc/{server.pid}/task").glob("*/children")
            children = [pid for task in tasks for pid in task.read_text().split()]
            commands = [Path(f"/proc/{pid}/cmdline").read_text() for pid in children]
            assert sum("spawn_main" in command for command in commands) == 2


def test_on_windows_from_a_fresh_copy(tmp_path):
    if not (python := os.environ.get("WINDOWS_PYTHON")):
        pytest.skip("WINDOWS_PYTHON does not name the launcher that .ci/windows-python makes.")
    copy = tmp_path / "Night Café"
    shutil.copytree(settings.ASSETS, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    home = f"Z:{tmp_path / 'data'}"
    try:
        with demo([python, copy / "scripts" / "run.py"], SENESCHAL_HOME=home) as (url, _server):
            play(url)
    finally:
        subprocess.run([python, "--stop"], check=False)
    assert (copy / ".venv" / "Scripts" / "python.exe").exists()

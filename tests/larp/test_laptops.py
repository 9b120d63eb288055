"""The launchers, and the demo with its workers spawned, as they are on macOS and Windows."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import openpyxl
import pytest
import requests
from django.conf import settings
from django.urls import reverse

from tests.characters.test_pictures import claiming
from tests.hosting.visitor import Visitor
from tests.larp.processes import free_port

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
SPAWNING = "import multiprocessing; multiprocessing.set_start_method('spawn')"
# Other addresses of loopback stand for the laptop's own on two networks.
A_NETWORK = f"""
import sys
if sys.prefix != sys.base_prefix and "--port" in sys.orig_argv:
    sys.path.insert(0, {str(settings.ASSETS)!r})
    from hosting import network
    network.lan_addresses = lambda: ["127.0.0.2", "127.0.0.3"]
"""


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


@contextmanager
def double_click(command, folder, **env):
    """Yields the address at which it has opened the browser. Another program has the usual port."""
    opened = folder / "opened"
    printed = []
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(socket.create_server(("127.0.0.1", 8000)))
        launcher = subprocess.Popen(command, cwd=folder, env=os.environ | env, **streams)
        threading.Thread(target=printed.extend, args=[launcher.stdout], daemon=True).start()
        try:
            deadline = time.monotonic() + 900
            while not (opened.exists() and opened.read_text().endswith("\n")):
                assert launcher.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.2)
            url = opened.read_text().strip(' "/\n')
            assert not url.endswith(":8000")
            yield url
        finally:
            launcher.terminate()
            launcher.wait()
            print(b"".join(printed).decode(errors="replace"))


def start_my_club(ada):
    welcome = ada.get("/").text
    assert "Try the demo" in welcome
    ada.begin(re.search(r'href="(.+)">Start my club', welcome)[1])
    assert "<h1>ada</h1>" in ada.get("/account/").text


def forget_my_password(ada, saved):
    assert "Save my link" in ada.get(reverse("forgotten-password")).text
    assert not saved.exists()
    assert str(saved) in ada.post("/laptop/reset-file/").text
    (link,) = re.findall(f'href="{ada.url}(.+)">ada<', saved.read_text())
    assert 'name="new_password1"' in ada.get(link).text


@pytest.mark.skipif(sys.platform == "darwin", reason="It would find the real Python.")
def test_with_no_suitable_python_the_macs_launcher_says_where_to_get_one(tmp_path):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    (old := tmp_path / "python3").write_text("#!/bin/sh\nexit 1\n")
    old.chmod(0o700)
    command = [settings.ASSETS / "Start Seneschal.command"]
    ended = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert ended.returncode == 1
    assert ended.stdout.startswith("Seneschal needs Python 3.11 or later: install it from https:")


def test_the_macs_launcher_from_the_demo_to_a_qr_code(tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >{tmp_path}/opened\n')
    browser.chmod(0o700)
    (tmp_path / "sitecustomize.py").write_text(A_NETWORK)
    env = {"SENESCHAL_HOME": str(tmp_path), "PYTHON": sys.executable, "PYTHONPATH": str(tmp_path)}
    command = [settings.ASSETS / "Start Seneschal.command"]
    with double_click(command, tmp_path, BROWSER=str(browser), **env) as url:
        ada = Visitor(url)
        ada.get("/")
        assert "Who will you be" in ada.after_restart(ada.post("/laptop/switch/", demo="yes")).text
        ada.after_restart(ada.post("/laptop/switch/"))
        start_my_club(ada)

        phone = Visitor(url.replace("127.0.0.1", "127.0.0.3"))
        with pytest.raises(requests.ConnectionError):
            phone.get("/")
        assert "Let phones in" in ada.get("/site/health/").text
        shown = ada.after_restart(ada.post("/laptop/phones/", address="127.0.0.3")).text
        assert f"<strong>{phone.url}/</strong>" in shown
        assert 'class="qr"' in shown
        assert phone.sign_in().ok
        phone.web.headers["X-Forwarded-For"] = "127.0.0.3"  # as by a tunnel
        assert phone.get("/laptop/phones/").status_code == 403
        with pytest.raises(AssertionError, match="Do this on the computer that runs Seneschal"):
            phone.post("/laptop/reset-file/")
        forget_my_password(Visitor(url), tmp_path / "New password.html")

        (tmp_path / "opened").unlink()
        again = os.environ | env | {"BROWSER": str(browser)}
        assert b"running already" in subprocess.check_output(command, env=again)
        assert (tmp_path / "opened").read_text() == f"{url}/\n"


def test_on_windows_from_a_fresh_copy(tmp_path):
    if not (wine := os.environ.get("WINDOWS_SHELL")):
        pytest.skip("WINDOWS_SHELL does not name the command that .ci/windows-python makes.")
    copy = tmp_path / "Night Café"
    shutil.copytree(settings.ASSETS, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    (tmp_path / "browser.bat").write_text(f'@echo %1 >"Z:{tmp_path}/opened"\n')
    env = {"SENESCHAL_HOME": f"Z:{tmp_path / 'Données'}", "BROWSER": f"Z:{tmp_path}/browser.bat"}
    launcher = f"Z:{copy}/Start Seneschal.bat".replace("/", "\\")
    try:
        with double_click([wine, "/c", launcher], tmp_path, **env) as url:
            keep_a_club(Visitor(url))
    finally:
        subprocess.run([wine, "--stop"], check=False)
    assert (copy / ".venv" / "Scripts" / "python.exe").exists()


def keep_a_club(ada):
    """These lean on the system: fonts, a picture's decoder, a workbook's process, file locks."""
    start_my_club(ada)
    api = ada.found("Graz")
    workbook = openpyxl.Workbook()
    workbook.active.append(["Name", "Clan"])
    workbook.active.append(["Łucja", "Brujah"])
    workbook.save(roster := io.BytesIO())
    ada.post(f"{api}imports/", {"file": ("roster.xlsx", roster.getvalue())})
    (hero,) = (x["id"] for x in ada.get(f"{api}characters/").json()["results"])
    ada.post(f"{api}characters/{hero}/set-portrait/", {"file": claiming((24, 16))})
    assert ada.get(f"{api}paper/?document=sheets&characters={hero}").content.startswith(b"%PDF")

    assert "Checked" in ada.post("/site/backups/now/").text
    ada.found("Linz")
    assert "The backup is restored" in ada.restore("asked").text
    assert ada.chronicles() == ["Graz"]
    assert ada.get(f"{api}characters/{hero}/").json()["name"] == "Łucja"
    assert ada.backup_page("before-restore")

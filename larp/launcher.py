"""`seneschal start`, which a double click runs: a server on a free port, and the browser.

It stays behind the server, to start it again as the pages ask: as the demo, or open to phones.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from django.core.files import locks

from hosting import restarts, stored
from larp.home_folder import home_folder

PORTS = range(8000, 8100)


def _is_free(port: int) -> bool:
    # Both, since Windows and macOS let one program have each. With no listening, no firewall asks.
    for address in ("127.0.0.1", "0.0.0.0"):
        with socket.socket() as probe:
            if sys.platform != "win32":  # or the last run's closed connections would count
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((address, port))
            except OSError:
                return False
    return True


def _open_browser(home: Path, port: int) -> None:
    """Once the server listens."""
    while True:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            break
        time.sleep(0.3)
    public = stored.read(home).get("SENESCHAL_URL", "")
    webbrowser.open(public if public.startswith("https://") else f"http://127.0.0.1:{port}/")


def _run(command: list[str], env: dict[str, str]) -> int:
    with subprocess.Popen(command, env=os.environ | env) as server:
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the server too
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()


def _keep_serving(program: list[str], home: Path, port: int) -> int:
    request = {"demo": False, "phones": ""}
    while True:
        command = [*program, "demo" if request["demo"] else "serve", "--port", str(port)]
        if request["phones"]:
            command.append("--lan")
        env = {"SENESCHAL_LAPTOP_PORT": str(port), "SENESCHAL_PHONES": str(request["phones"])}
        if (status := _run(command, env)) != restarts.EXIT_STATUS:
            return status
        request |= restarts.last_request(home / "demo" if request["demo"] else home)


def start(program: list[str]) -> int:
    """`program` is the command line that runs `seneschal`."""
    home = home_folder()
    noted_port = home / "launcher-port"
    with (home / "launcher.lock").open("a") as lock:
        if not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
            print("Seneschal is running already, in another window.", flush=True)
            _open_browser(home, int(noted_port.read_text()))
            return 0
        if not (port := next(filter(_is_free, PORTS), None)):
            sys.exit(f"Other programs have every port from {PORTS[0]} to {PORTS[-1]}.")
        noted_port.write_text(str(port))
        print("Starting Seneschal. Keep this window open: closing it stops the site.", flush=True)
        threading.Thread(target=_open_browser, args=[home, port], daemon=True).start()
        return _keep_serving(program, home, port)

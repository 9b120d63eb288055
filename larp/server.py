"""Bringing the database up to date, and serving."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

import django
import segno
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from hosting import network, restarts
from larp.restart import Restart
from rulebook.rulesets.rules import RULESETS, load

MAX_CONNECTIONS = 4096  # to a worker. Idle ones count, and a phone's browser may keep six
GRACE = 1.5  # seconds for the page that asks for a restart to arrive, with its script
# Forked workers share most of their memory. macOS's own libraries are not safe across a fork.
FORKS = sys.platform == "linux"


def check_encoding() -> None:
    """PostgreSQL that was installed with no locale makes databases that refuse “Łukasz” in JSON."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        (encoding,) = cursor.fetchone()
    if encoding != "UTF8":
        advice = "Make it with `createdb --locale C.UTF-8 --encoding UTF8 --template template0`."
        raise CommandError(f"The database must be UTF8, and this one is {encoding}. {advice}")


def migrate_if_needed() -> None:
    check_encoding()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)


def close_connections() -> None:
    for open_connection in connections.all():
        open_connection.close()
        if hasattr(open_connection, "close_pool"):
            open_connection.close_pool()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--lan", action="store_true", help="let phones on this network in")
    parser.add_argument(
        "--workers", type=int, default=2 if FORKS else 1, help="processes (default: %(default)s)"
    )


def announce(port: int, lan: bool) -> str:
    """Prints the address to open, and returns it."""
    hosts = network.lan_addresses() if lan else []
    address = settings.PUBLIC_URL or f"http://{hosts[0] if hosts else '127.0.0.1'}:{port}"
    print(f"Seneschal is at {address}/")
    print(f"Its data folder is {settings.HOME}")
    if lan and not hosts:
        print("This computer is on no network, so no phone can reach it. Join one and start again.")
    elif lan:
        # Links and QR codes must work on a phone, even when they are made on this machine.
        if not settings.PUBLIC_URL:
            settings.PUBLIC_URL = os.environ["SENESCHAL_URL"] = address
        segno.make_qr(f"{address}/").terminal(compact=True)
        for host in [] if settings.LAPTOP_PORT else hosts[1:]:  # or a page offers them
            print(f"If phones cannot reach that, set SENESCHAL_URL to http://{host}:{port}")
    sys.stdout.flush()
    return address


def _load_everything() -> None:
    """Before the workers fork, so that they share these pages of memory."""
    import_module("larp.asgi")
    import_module("larp.background")
    import_module("icepool")  # or the night's first clash would wait for it
    reverse("healthz")
    for ruleset in RULESETS:
        load(ruleset)
    # Or each worker's garbage collector writes to those pages, and so copies them. Without this
    # the server takes a third more memory, 60 MB (`scripts/bench pages`).
    gc.collect()
    gc.freeze()


def _room_for_connections() -> int:
    """A process is often allowed only 1,024 open files, or 256, until it asks for more."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    spare = 128  # for the database, uploads and so on
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = min(x for x in (MAX_CONNECTIONS + spare, hard) if x != resource.RLIM_INFINITY)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted - spare


def _exit_with(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os._exit(1)  # as abruptly as the parent: what is not committed is rolled back


def _start_worker() -> Any:
    """A worker that outlived a killed server would keep its port."""
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
    django.setup()
    import_module("larp.background").start()
    return import_module("larp.asgi").application


def _stop_with_terminal(server: Any) -> None:
    """Granian takes SIGHUP as an order to reload. Under `nohup` it stays ignored."""
    if sys.platform != "win32":
        ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        handler = signal.SIG_IGN if ignored else lambda *_: signal.raise_signal(signal.SIGTERM)
        server.on_startup(lambda: signal.signal(signal.SIGHUP, handler))


def _stop_when_asked(server: Any, seen: dict[str, Any], is_asked: threading.Event) -> None:
    while restarts.last_request(settings.HOME) in (seen, {}):
        time.sleep(0.3)
    time.sleep(GRACE)
    is_asked.set()
    server.signal_handler_interrupt()


def serve(port: int, lan: bool, workers: int) -> None:
    """Until it is stopped. If a page has asked for that, it raises `Restart`."""
    seen = restarts.last_request(settings.HOME)
    if FORKS and multiprocessing.get_start_method(allow_none=True) != "spawn":
        multiprocessing.set_start_method("fork", force=True)  # not the default from Python 3.14
        _load_everything()
    close_connections()  # a forked worker must not inherit one
    server = Granian(
        "larp.asgi:application",
        address=network.interface(lan),
        port=port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,  # while it guesses the version, a silent client has no deadline
        http1_settings=HTTP1Settings(header_read_timeout=settings.IDLE_TIMEOUT * 1000),
        websockets=False,
        workers=workers,
        backpressure=_room_for_connections(),
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )
    _stop_with_terminal(server)
    is_asked = threading.Event()
    threading.Thread(target=_stop_when_asked, args=[server, seen, is_asked], daemon=True).start()
    server.serve(target_loader=_start_worker, wrap_loader=False)
    if is_asked.is_set():
        raise Restart

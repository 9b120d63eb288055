"""A notice to every member: how soon it returns, and what mailing it costs a game night."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from aiosmtpd.controller import Controller
from django.conf import settings
from django.db.models import CharField, F, Value
from django.db.models.functions import Concat

from benchmarks.server import Server, cookie, fetch, free_port, serving
from benchmarks.world import World, build
from chronicles.core.links import to
from chronicles.models import User
from chronicles.services.accounts import make_token
from conflicts.services.scenes import start_scene

BEFORE_THE_INBOX = "6ed5c53"
IN_A_SCENE = 20
NOTICES = 15
QUIET_SECONDS = 30
BETWEEN_REQUESTS = 0.05
LONGEST_WAIT = 900
# Runs in each version's own checkout, on a database of its own. Mail goes nowhere.
TIME_NOTICES = """
import json, sys, time
import django
django.setup()
from django.conf import settings
from django.core.management import call_command
call_command("migrate", verbosity=0)
from benchmarks.world import build
from chronicles.models import Attempt, User
from story.services.notices import write_notice
settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
admin = build(int(sys.argv[1])).admin
User.objects.update(email="player@example.org")
found = []
for settings.SENDS_MAIL in (False, True):
    found.append([])
    for _notice in range(int(sys.argv[2])):
        Attempt.objects.all().delete()  # or the older version would mail nobody twice in an hour
        start = time.perf_counter()
        write_notice(admin, {"everyone": True}, text="Hear ye")
        found[-1].append(time.perf_counter() - start)
        time.sleep(0.5)
print(json.dumps(found))
"""


def _notice_times(checkout: Path, members: int) -> list[float]:
    """The median seconds with mail off, and with it on."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"SENESCHAL_HOME": home, "DATABASE_URL": ""}
        command = [sys.executable, "-c", TIME_NOTICES, str(members), str(NOTICES)]
        printed = subprocess.check_output(command, cwd=checkout, env=env)
    return [median(times) for times in json.loads(printed)]


def _returning(members: int) -> None:
    print(f"| A notice to {members} | Mail off | Mail on |\n|---|---|---|")
    packed = subprocess.check_output(["git", "archive", BEFORE_THE_INBOX])
    with tempfile.TemporaryDirectory() as old, tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(old, filter="data")
        for name, checkout in ((BEFORE_THE_INBOX, Path(old)), ("Now", settings.ASSETS)):
            cells = [f"{seconds * 1000:.0f} ms" for seconds in _notice_times(checkout, members)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


class Mailbox:
    def __init__(self) -> None:
        self.recipients: list[str] = []

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        self.recipients += envelope.rcpt_tos
        return "250 OK"


@contextmanager
def _mail_server() -> Iterator[Mailbox]:
    mailbox = Mailbox()
    smtp = Controller(mailbox, "127.0.0.1", free_port(), server_hostname="localhost")
    os.environ["SENESCHAL_SMTP_URL"] = f"smtp://127.0.0.1:{smtp.port}"
    os.environ["SENESCHAL_URL"] = "http://127.0.0.1"
    smtp.start()
    try:
        yield mailbox
    finally:
        smtp.stop()


class Night:
    """A storyteller's tap and then a phone's page, over and over."""

    def __init__(self, world: World, server: Server) -> None:
        admin = world.admin
        assert admin.user
        cast = world.characters[:IN_A_SCENE]
        start_scene(admin, "Court", cast)
        self.connection = server.connect()
        self.api = f"/api/v1/chronicles/{admin.chronicle_id}/"
        self.token = f"Token {make_token(admin.user, 'delivery').key}"
        self.phone = to(admin, "tonight")
        self.turns = cycle([(x.pk, cookie(x.player)) for x in cast])
        self.taps: list[float] = []
        self.pages: list[float] = []

    def post(self, path: str, **body: object) -> float:
        headers = {"Authorization": self.token, "Content-Type": "application/json"}
        reply = fetch(self.connection, self.api + path, headers, json.dumps(body))
        assert reply.status < 300, reply.body
        return reply.seconds

    def play(self) -> None:
        character, session = next(self.turns)
        why = "A storyteller’s call"
        self.taps.append(self.post(f"characters/{character}/rouse/", failed=True, override=why))
        self.taps.append(self.post(f"characters/{character}/feed/", amount=1, override=why))
        time.sleep(BETWEEN_REQUESTS)
        page = fetch(self.connection, self.phone, {"Cookie": session})
        assert page.status == 200
        self.pages.append(page.seconds)
        time.sleep(BETWEEN_REQUESTS)

    def play_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.play()

    def figures(self) -> str:
        """Those since the last look."""
        cuts = [quantiles(times, n=100) for times in (self.taps, self.pages)]
        self.taps = []
        self.pages = []
        return " | ".join(f"{cut[n - 1] * 1000:.0f} ms" for cut in cuts for n in (50, 95))


def _delivering(members: int) -> None:
    world = build(members)
    User.objects.update(email=Concat("handle", Value("@example.org"), output_field=CharField()))
    User.objects.update(confirmed_email=F("email"))
    print("\n| Game night | Tap, p50 | Tap, p95 | Phone, p50 | Phone, p95 |\n" + "|---" * 5 + "|")
    with _mail_server() as mailbox, serving() as server:
        night = Night(world, server)
        night.play_for(5)
        night.figures()
        night.play_for(QUIET_SECONDS)
        print(f"| With nothing to deliver | {night.figures()} |", flush=True)
        start = time.monotonic()
        night.post("notices/", text="Hear ye", to={"everyone": True})
        while len(mailbox.recipients) < members and time.monotonic() < start + LONGEST_WAIT:
            if not mailbox.recipients:
                night.taps.clear()
                night.pages.clear()
            night.play()
        print(f"| While the notice is mailed | {night.figures()} |")
    sent = mailbox.recipients
    took = time.monotonic() - start
    print(f"\n{len(sent)} mails reached {len(set(sent))} of {members} members in {took:.0f} s.")


def run(members: int) -> None:
    _returning(members)
    _delivering(members)

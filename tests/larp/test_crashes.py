"""Nothing that was acknowledged is lost, and nothing is left half done."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, takewhile

import pytest
import requests

from tests.larp.processes import Person, Server, own_postgres, running, suites_database

pytestmark = pytest.mark.slow
CLERKS = 4
ANSWERS_BEFORE_THE_CRASH = 30
# XP earned, spent and held, and dots of Brawl, after each of a character's four steps.
STAGES = [(0, 0, 0, 0), (5, 0, 0, 0), (5, 0, 3, 0), (5, 3, 0, 1)]


class Unanswered(Exception):
    pass


class Load:
    """Storytellers who each make a character, award XP, log a dot and approve it, over and over."""

    def __init__(self, server):
        self.server = server
        self.token = server.run("token", "ada")
        self.base = ""
        self.answers = {}
        self.begun = []
        self.well_under_way = threading.Event()
        self.over = threading.Event()
        made = self.clerk().post("/api/v1/chronicles/", name="Graz", time_zone="UTC").json()
        self.base = f"/api/v1/chronicles/{made['id']}/"
        times = {"opens_at": "2000-01-01T00:00Z", "closes_at": "2100-01-01T00:00Z"}
        self.clerk().post("periods/", name="Always", **times).raise_for_status()

    def clerk(self):
        return Person(self.server, token=self.token, base=self.base)

    def _step(self, key, path, /, **body):
        reply = self.clerk().post(path, key=str(key), **body)
        if reply.status_code >= 500:
            raise Unanswered
        assert reply.ok, reply.text
        assert self.answers.setdefault(key, reply.json()) == reply.json()
        if len(self.answers) >= ANSWERS_BEFORE_THE_CRASH:
            self.well_under_way.set()
        return reply.json()

    def one_character(self, name):
        made = self._step((name, 0), "characters/", name=name, clan="brujah")["id"]
        self._step((name, 1), "awards/", characters=[made], amount=5, reason="A good night")
        request = self._step((name, 2), "learning/", character=made, trait="skill:brawl")["id"]
        self._step((name, 3), f"learning/{request}/approve/")

    def until_it_breaks(self, clerk):
        try:
            with suppress(Unanswered, requests.RequestException):
                for n in takewhile(lambda _n: not self.over.is_set(), count()):
                    self.begun.append(name := f"{clerk}-{n}")
                    self.one_character(name)
        finally:
            self.well_under_way.set()

    def stages(self):
        """How far each character got. Anything between two steps is not in STAGES, and raises."""
        assert self.clerk().get("audit/").json()["findings"] == []
        listed = self.clerk().get("characters/").json()["results"]
        stages = {
            x["name"]: STAGES.index(
                (*(x["xp"][k] for k in ("earned", "spent", "held")), x["skills"].get("brawl", 0))
            )
            for x in listed
        }
        assert len(stages) == len(listed)
        return stages


def survives(server, crash, recover):
    load = Load(server)
    with ThreadPoolExecutor(CLERKS) as pool:
        clerks = pool.map(load.until_it_breaks, range(CLERKS))
        load.well_under_way.wait()
        try:
            crash()
            recover()
        finally:
            load.over.set()
        list(clerks)
    server.wait()

    stages = load.stages()
    assert len(load.answers) >= ANSWERS_BEFORE_THE_CRASH
    assert [(name, step) for name, step in load.answers if stages.get(name, -1) < step] == []
    for name in load.begun:  # everything is sent again, answered or not, under the same keys
        load.one_character(name)
    assert load.stages() == dict.fromkeys(load.begun, 3)


@pytest.mark.django_db(transaction=True)
def test_a_server_is_killed_in_mid_load(tmp_path):
    with running(Server(tmp_path, suites_database())) as (server,):
        survives(server, server.kill, server.start)


@pytest.mark.sqlite_only
def test_postgresql_is_restarted_under_a_server(tmp_path):
    with own_postgres() as postgres, running(Server(tmp_path, postgres.url)) as (server,):
        survives(server, postgres.crash, postgres.start)

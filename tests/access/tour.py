"""Visits what the tables of access list, so that a new page or route is covered by itself."""

from contextlib import contextmanager

from django.core.cache import caches
from django.db import transaction
from django.test import Client

from tests.access.table import PEOPLE, World
from tests.access.test_every_url import TABLES, send
from tests.cast import signed_in


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    caches["template_fragments"].clear()  # SQLite gives out a rolled-back version again


class Tour:
    """The world of one table. Whatever a visit changes is rolled back."""

    def __init__(self, table):
        self.world = world = World()
        self.rows = list(TABLES[table].rows(world))
        people = {"other": world.other, "owner": world.player, "admin": world.admin}
        people["storyteller"] = world.storyteller
        self.jars = {who: signed_in(member).cookies for who, member in people.items()}
        self.jars["anonymous"] = Client().cookies
        self.client = Client()

    def be(self, who):
        self.client.cookies = type(self.jars[who])(self.jars[who])
        return self.client

    def let_in(self, row):
        """The least and the most trusted of those who get an answer."""
        verdicts = zip(PEOPLE.split(), row.expected.split(), strict=True)
        allowed = [who for who, verdict in verdicts if verdict == "ok" and who in self.jars]
        owner = ["owner"] if "owner" in allowed and "anonymous" not in allowed else allowed[:1]
        return list(dict.fromkeys(owner + allowed[-1:]))

    def visit(self, row, who):
        with undone():
            reply = send(self.be(who), row, row.url(self.world))
            return self.client.get(reply.url, follow=True) if reply.status_code == 302 else reply

    def pages(self):
        """Each page, and each page to which a button leads, as (row, who, reply)."""
        for row in self.rows:
            if row.name.startswith("api:"):
                continue
            people = self.let_in(row)
            for who in people if row.method == "get" else people[-1:]:
                if is_page(reply := self.visit(row, who)):
                    yield row, who, reply


def is_page(reply):
    return reply.get("Content-Type", "").startswith("text/html") and not reply.streaming

import json
import pkgutil
from importlib import import_module

import pytest
from django.contrib import messages
from django.core.files.base import File
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

import tests.access
from tests.access.helpers import helpers, routes_opened_by
from tests.access.reading import readable
from tests.access.table import KEPT_FROM, PEOPLE, World
from tests.cast import account, signed_in

MODULES = [
    import_module(f"tests.access.{x.name}")
    for x in pkgutil.iter_modules(tests.access.__path__)
    if not x.name.startswith("test_") and x.name != "tour"  # the tour imports this module
]
TABLES = {
    module.__name__.rpartition(".")[2]: module for module in MODULES if hasattr(module, "rows")
}


# What a walk compares does not depend on the database, and every URL is visited on both.
LONG_WALK = (pytest.mark.slow, pytest.mark.sqlite_only)


def all_slow_but(quick):
    """The tables, for a walk that takes only one of them without `--slow`, or on PostgreSQL."""
    return [pytest.param(x, marks=() if x == quick else LONG_WALK) for x in TABLES]


def routes(patterns, namespace=""):
    """A page is a name; an API route is a name and a method."""
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern.url_patterns, inner)
        else:
            methods = set(getattr(pattern.callback, "actions", [None])) - {"head"}
            yield from ((namespace + str(pattern.name), method) for method in methods)


def send(client, row, url):
    data = {key: getattr(value, "pk", value) for key, value in row.data.items()}
    uploads = [value for value in data.values() if isinstance(value, File)]
    for upload in uploads:
        upload.seek(0)
    if row.name.startswith("api:") and row.method != "get" and not uploads:
        body = json.dumps(data, default=lambda x: str(getattr(x, "pk", x)))
        return getattr(client, row.method)(url, body, "application/json")
    return getattr(client, row.method)(url, data)


def verdict(response):
    if response.status_code == 401 or response.get("Location", "").startswith("/sign-in/?next"):
        return "in"
    if any(
        message.level == messages.ERROR for message in messages.get_messages(response.wsgi_request)
    ):
        return "refused"  # a button says no by going back with a message
    return "ok" if response.status_code < 400 else str(response.status_code)


@pytest.mark.parametrize("table", TABLES)
def test_each_person_gets_what_the_table_says_and_no_secret(db, table):
    world = World()
    faults = []
    rows = TABLES[table].rows(world)
    people = (account("stranger"), world.other, world.player, world.storyteller, world.admin)
    cookies = [Client().cookies, *(signed_in(person).cookies for person in people)]
    client = Client()
    for row in rows:
        for who, jar, expected in zip(PEOPLE.split(), cookies, row.expected.split(), strict=True):
            client.cookies = type(jar)(jar)
            with transaction.atomic():
                response = send(client, row, row.url(world))
                body = readable(response).lower()
                transaction.set_rollback(True)
            if verdict(response) != expected:
                faults.append(f"{row.method} {row.name} as {who}: {verdict(response)}")
            faults += [
                f"{row.method} {row.name} shows {who} {secret}"
                for secret, kept_from in KEPT_FROM.items()
                if who in kept_from and secret.lower() in body
            ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("table", all_slow_but("duties"))
def test_a_duty_opens_the_routes_of_its_permissions_and_no_others(db, table):
    world = World()
    other = PEOPLE.split().index("other")
    closed = [x for x in TABLES[table].rows(world) if x.expected.split()[other] != "ok"]
    faults = []
    for duty, helper in helpers(world).items():
        client = signed_in(helper)
        jar = client.cookies
        opened = set()
        for row in closed:
            client.cookies = type(jar)(jar)
            with transaction.atomic():
                response = send(client, row, row.url(world))
                transaction.set_rollback(True)
            if verdict(response) == "ok":
                opened.add(row.name)
        expected = routes_opened_by(duty) & {row.name for row in closed}
        faults += [f"{name} is open to {duty}" for name in sorted(opened - expected)]
        faults += [f"{name} is closed to {duty}" for name in sorted(expected - opened)]
    assert not faults, "\n".join(faults)


def test_no_url_is_missing_from_the_tables(db):
    listed = set()
    for module in TABLES.values():
        with transaction.atomic():
            for row in module.rows(World()):
                listed |= {(row.name, row.method), (row.name, None)}
            transaction.set_rollback(True)
    assert set(routes(get_resolver().url_patterns)) - listed == set()


def test_the_planted_secrets_are_there_to_be_found(db):
    world = World()
    staff = signed_in(world.storyteller)
    pages = [staff.get(world.url("sheet", x.pk)).text for x in (world.hero, world.hidden)]
    assert all(secret in "".join(pages) for secret in KEPT_FROM)

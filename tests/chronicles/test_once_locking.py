"""A key takes the write lock only when its request begins to write."""

import sqlite3
import threading
from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from characters.models import Character
from chronicles.models import Receipt
from exchange import formats
from tests.cast import Api, race
from web.common import once
from web.common.parsing import JSONParser

pytestmark = pytest.mark.django_db(transaction=True)


def others_can_write():
    if connection.vendor != "sqlite":  # a transaction is given an id when it first writes or locks
        with connection.cursor() as cursor:
            cursor.execute("SELECT txid_current_if_assigned()")
            return cursor.fetchone() == (None,)
    with closing(sqlite3.connect(connection.settings_dict["NAME"], 0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
    return True


@pytest.fixture
def watch(monkeypatch):
    """Notes whether others could write each time that a function has run."""

    def start(owner, name):
        real, seen = getattr(owner, name), []

        def watched(*args, **options):
            result = real(*args, **options)
            seen.append(others_can_write())
            return result

        monkeypatch.setattr(owner, name, watched)
        return seen

    return start


def test_a_body_is_parsed_without_the_lock_and_the_receipt_is_kept_under_it(cast, watch):
    parsed, kept = watch(JSONParser, "parse"), watch(once, "_keep")
    assert Api(cast.admin).post("characters/", key="k", name="Anna").status_code == 201
    assert (parsed, kept) == ([True], [False])


@pytest.mark.parametrize("dry_run", [True, False])
def test_an_import_is_read_without_the_lock(cast, watch, dry_run):
    read, api = watch(formats, "read"), Api(cast.admin)
    for _tap in range(2):
        file = SimpleUploadedFile("roster.csv", b"Name,Clan\nAnna,Brujah\n")
        body = {"file": file, "dry_run": dry_run}
        reply = api.client.post(api.base + "imports/", body, headers={"Idempotency-Key": "k"})
        assert reply.json()["new_characters"] == 1
    assert read == [True]
    assert Character.objects.count() == (not dry_run)


def test_twins_that_are_both_past_the_first_check_act_once(cast, monkeypatch):
    both, parse = threading.Barrier(2, timeout=60), JSONParser.parse
    monkeypatch.setattr(JSONParser, "parse", lambda *args: (both.wait(), parse(*args))[1])
    twins = [Api(cast.admin), Api(cast.admin)]
    first, second = race(*(lambda x=x: x.post("characters/", key="k", name="Anna") for x in twins))
    assert (first.status_code, second.status_code, first.content) == (201, 201, second.content)
    assert Character.objects.count() == 1


def test_a_change_is_not_kept_without_its_receipt(cast, monkeypatch):
    monkeypatch.setattr(once, "_keep", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Api(cast.admin).post("characters/", key="k", name="Anna")
    assert (Character.objects.count(), Receipt.objects.count()) == (0, 0)

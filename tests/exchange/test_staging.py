"""A whole chronicle is loaded in a copy of the database, which only a test that commits can see."""

import json
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from chronicles.core.errors import Conflict
from chronicles.services.chronicles import create_chronicle
from exchange.queries.archive import tables
from exchange.reading.values import Choices
from exchange.services import importing
from exchange.services.archive import load, validation
from story.models import SearchEntry, SearchText
from tests.cast import Cast, signed_in

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.sqlite_only]


@pytest.fixture
def cast(monkeypatch):
    monkeypatch.setattr(load, "BATCH", 1)
    monkeypatch.setattr(validation, "REPORTED_EVERY", 1)
    cast = Cast()
    cast.vampire("Isolde", "ventrue", cast.player, xp=50)
    cast.export = exported(cast.admin)
    cast.founder = create_chronicle(cast.admin.user, name="Graz", ruleset="lotn", time_zone="UTC")
    return cast


def exported(member):
    page = f"/c/{member.chronicle_id}/files/export/?file=chronicle.json"
    return signed_in(member).get(page).content


def sizes(export):
    found = json.loads(export)["tables"]
    return {x: len(found[x]["rows"]) for x in tables() if x != "chronicles.logline"}


def reading_with(cast, progress):
    return importing.start_reading(cast.founder, Choices(), progress)


def test_others_write_while_it_is_previewed_and_loaded_and_it_shows_its_progress(cast):
    stages = []

    def write_meanwhile(doing, done, total):
        stages.append(doing)
        with closing(sqlite3.connect(live, timeout=0)) as other, other:
            other.execute(
                "INSERT INTO story_searchtext (record, source, part, text, words) "
                "VALUES ('r', 's', 0, 'meanwhile', 'meanwhile')"
            )

    live = connection.settings_dict["NAME"]
    importing.preview(cast.founder, cast.export, reading_with(cast, write_meanwhile))
    assert not cast.founder.chronicle.characters.exists()
    importing.import_file(cast.founder, "a.json", cast.export, reading_with(cast, write_meanwhile))

    assert set(stages) == {"Step 1 of 2, writing records", "Step 2 of 2, checking characters"}
    assert SearchText.objects.filter(text="meanwhile").count() == len(stages)
    assert sizes(exported(cast.founder)) == sizes(cast.export)
    assert cast.founder.chronicle.time_zone == cast.admin.chronicle.time_zone
    found = SearchText.objects.indexed_under("isolde", 100).values("record")
    assert SearchEntry.objects.filter(chronicle=cast.founder.chronicle, record__in=found).exists()


def test_the_databases_guards_are_back_afterwards(cast):
    def guards():
        with connection.cursor() as cursor:
            return [
                cursor.execute(sql).fetchall()
                for sql in (
                    "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY name",
                    "PRAGMA foreign_keys",
                    "PRAGMA ignore_check_constraints",
                    "PRAGMA foreign_key_check",
                )
            ]

    before = guards()
    importing.import_file(cast.founder, "a.json", cast.export, reading_with(cast, None))
    assert cast.founder.chronicle.characters.exists()
    assert guards() == before


def test_a_change_to_that_chronicle_meanwhile_is_not_written_over(cast):
    def change_meanwhile(*_progress):
        with closing(sqlite3.connect(live)) as other, other:
            other.execute("UPDATE chronicles_chronicle SET last_change = last_change + 1")

    live = connection.settings_dict["NAME"]
    reading = reading_with(cast, change_meanwhile)
    with pytest.raises(Conflict, match="meanwhile"):
        importing.import_file(cast.founder, "a.json", cast.export, reading)
    assert not cast.founder.chronicle.characters.exists()

"""What each release stored opens whole. Its samples have a row in every table."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.db import connection

from tests.cast import Api
from tests.exchange.bring import bring
from tests.exchange.test_archive import anonymous, empty
from tests.installations import Installation, shell
from tests.releases.test_api import RELEASES

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("release", RELEASES, ids=lambda x: x.name)]
READ_ALL = """
import json
from django.apps import apps
from chronicles.models import Member
from django.test.utils import setup_test_environment
from tests.cast import Api
print(json.dumps({x._meta.db_table: len(x._base_manager.all()) for x in apps.get_models(True)}))
setup_test_environment()
print(json.dumps(Api(Member.objects.get(role="admin")).get("exports/").json()))
"""


def records(export):
    return {
        label: [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
        for label, table in export["tables"].items()
    }


def lost(old, new, compared=json.dumps):
    """The old records that no new one matches in every column but version 1's `stamp`."""
    new = records(new)
    for label, rows in records(old).items():
        assert rows, label
        columns = [x for x in rows[0] if x != "stamp"]
        kept = {compared([row[x] for x in columns]) for row in new[label]}
        yield from ((label, row) for row in rows if compared([row[x] for x in columns]) not in kept)


def read(release, name):
    return json.loads((release / name).read_bytes())


def opened(release, site, *commands):
    printed = site.run(*commands, shell(READ_ALL)).splitlines()
    counts, export = (line for line in printed if line.startswith("{"))  # a slow request is logged
    before = read(release, "rows.json")
    now = json.loads(counts)
    if "characters_promise" not in before:  # an invite's sheet was called a claim
        before["characters_promise"] = before.pop("characters_claim")
    # The search index is made again, and may cover more than it did.
    assert now["story_searchentry"] >= before.pop("story_searchentry", 1)
    assert now["story_searchtext"]
    assert before.items() <= now.items()
    return json.loads(export)


@pytest.mark.sqlite_only
def test_its_database_opens(release, tmp_path):
    with zipfile.ZipFile(release / "sqlite.zip") as backup:
        (tmp_path / "seneschal.sqlite3").write_bytes(backup.read("database"))
    site = Installation(tmp_path)
    export = opened(release, site, ("migrate", "-v0"))
    assert list(lost(read(release, "chronicle.json"), export)) == []

    count = "from exchange.models import Import; print(Import.objects.count())"  # once `larp`'s
    assert int(site.run(shell(count))) == read(release, "rows.json")["larp_import"]


@pytest.mark.sqlite_only
def test_the_story_under_its_details_moves_to_fields(release, tmp_path):
    database = tmp_path / "seneschal.sqlite3"
    with zipfile.ZipFile(release / "sqlite.zip") as backup:
        database.write_bytes(backup.read("database"))
    details = {"Sire": "Mara", "Touchstones": "Jan; Eva", "Sect": "Anarch", "Born": "1921"}
    with closing(sqlite3.connect(database)) as old, old:
        old.execute("UPDATE characters_character SET details = ?", [json.dumps(details)])
    output = Installation(tmp_path).run(("migrate", "-v0"), shell(READ_ALL))
    for x in records(json.loads(output.splitlines()[-1]))["characters.character"]:
        assert (x["sire"], x["touchstones"]) == ("Mara", ["Jan", "Eva"])
        assert (x["traits"]["sect:anarch"], x["details"]) == (1, {"Born": "1921"})


@pytest.mark.sqlite_only
def test_limits_on_its_sheets_move_to_their_players_records(release, tmp_path):
    database = tmp_path / "seneschal.sqlite3"
    with zipfile.ZipFile(release / "sqlite.zip") as backup:
        database.write_bytes(backup.read("database"))
    with closing(sqlite3.connect(database)) as old, old:
        old.execute(
            "UPDATE characters_character SET notes = 'Lines and veils: spiders' WHERE player_id IN "
            "(SELECT id FROM chronicles_member WHERE user_id IS NOT NULL)"
        )
    facts = """
from chronicles.models import SafetyRecord
from story.models import SearchText
print(SafetyRecord.objects.first().lines, SearchText.objects.exists(), end=" ")
print(SearchText.objects.filter(text__contains="spiders").count())
"""
    printed = Installation(tmp_path).run(("migrate", "-v0"), shell(facts), shell(READ_ALL))
    assert "['spiders'] True 0" in printed
    assert "spiders" not in printed.splitlines()[-1]


def test_its_backup_restores(release, install):
    export = opened(release, install(), ("restore", release / f"{connection.vendor}.zip"))
    assert all(records(export)[label] for label in read(release, "chronicle.json")["tables"])


def test_its_exports_import(release, db):
    old = read(release, "chronicle.json")
    admin = empty()
    bring(admin, old)
    assert list(lost(old, Api(admin).get("exports/").json(), anonymous)) == []
    (isolde,) = bring(empty(), read(release, "character.json"))["characters"]
    assert (isolde["name"], sorted(isolde["powers"])) == ("Isolde", ["cats-grace", "compel"])

import io
import json

import pytest
from django.core.management import call_command
from django.test import Client
from openpyxl import load_workbook

from characters.models import Character
from exchange.queries import archive
from tests.cast import Api, Cast, race, signed_in
from tests.exchange.bring import bring, ledger, only, plain, sample, xp
from web.common.downloads import TYPES

FORMULA = '=HYPERLINK("x"|y)'


def exported(member, file):
    response = Api(member).get(f"exports/?file={file}")
    assert response.status_code == 200, response.content
    return response.content


def sheets(member):
    found = Api(member).get("characters/").json()["results"]
    return plain({"characters": found})


@pytest.fixture(scope="module")
def paths():
    return Client().get("/api/v1/schema/").json()["paths"]


@pytest.fixture
def played(requiem):
    bring(requiem.admin, sample("roster.csv"))
    notes = {"notes": "One\nTwo", "storyteller_notes": "A spy", "signs": ["Frost", "Moths"]}
    odd = requiem.vampire(FORMULA, "mekhet", requiem.other, xp=7.2, fields=notes, auspex=2)
    requiem.award(odd, -1, "-late")
    requiem.creature("Grey", "werewolf")
    return requiem


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_roster_and_ledger_import_again(played, ending):
    elsewhere = Cast("requiem").admin
    warnings = bring(elsewhere, exported(played.admin, f"roster.{ending}"))["warnings"]
    assert warnings == ["The Choir: A new group, which players see unless you make it secret."]
    assert sheets(elsewhere) == sheets(played.admin)
    outcome = bring(elsewhere, exported(played.admin, f"ledger.{ending}"))
    assert sheets(elsewhere) == sheets(played.admin)
    (odd,) = (x for x in outcome["characters"] if x["name"] == FORMULA)
    assert (-1, "-late") in [line[1:] for line in ledger(elsewhere, odd)]
    assert bring(played.admin, exported(played.admin, f"ledger.{ending}"))["new_entries"] == 0


@pytest.mark.parametrize("what", ["roster", "ledger"])
def test_a_name_that_starts_with_an_equals_sign_stays_text(played, what):
    assert "\"'=HYPERLINK" in exported(played.admin, f"{what}.csv").decode()
    book = load_workbook(io.BytesIO(exported(played.admin, f"{what}.xlsx")))
    assert {x.data_type for row in book.active for x in row if x.value == FORMULA} == {"s"}


def test_a_player_exports_only_what_they_may_read(played):
    odd = Character.objects.get(name=FORMULA)
    assert b"A spy" in exported(played.admin, "roster.csv")
    for file in ("roster.csv", "ledger.csv"):
        text = exported(played.other, file).decode()
        assert "HYPERLINK" in text
        assert not any(secret in text for secret in ("A spy", "Søren", "Mirela", "Grey"))
    assert b"A spy" not in Api(played.other).get(f"characters/{odd.pk}/export/").content
    assert Api(played.player).get(f"characters/{odd.pk}/export/").status_code == 404
    assert Api(played.storyteller).get("exports/?file=chronicle.json").status_code == 403


def test_a_player_takes_their_character_to_another_chronicle(cast):
    theirs, _warnings = only(cast.admin, sample("progeny.json").replace('""', '"pia"'))
    response = signed_in(cast.player).get(cast.url("export-character", theirs["id"]))
    assert 'filename="zofia-laska-' in response["Content-Disposition"]
    moved, _warnings = only(Cast().player, response.content)
    same = ("name", "clan", "attributes", "skills", "disciplines", "powers", "merits", "details")
    same += ("sire", "touchstones", "convictions", "predator_type")
    assert [moved[key] for key in same] == [theirs[key] for key in same]
    assert (moved["status"], xp(moved)) == ("draft", (35, 5))


def test_the_command(played, tmp_path):
    call_command("export", str(played.chronicle.pk), tmp_path / "out")
    assert json.loads((tmp_path / "out").read_bytes())["format"] == "seneschal-chronicle"


@pytest.mark.parametrize(
    ("route", "endings"),
    [
        ("exports/", ["json", "json.gz", "csv", "xlsx"]),
        ("characters/{id}/export/", ["json"]),
        ("paper/", ["pdf"]),
    ],
)
def test_the_schema_describes_a_file_and_not_a_list(paths, route, endings):
    operation = paths["/api/v1/chronicles/{chronicle_id}/" + route]["get"]
    replies = {code: x for code, x in operation["responses"].items() if code < "400"}
    assert list(replies) == ["200"]
    content = replies["200"]["content"]
    assert content.keys() == {TYPES[x].partition(";")[0] for x in endings}
    for kind, body in content.items():
        assert body["schema"]["type"] == ("object" if kind == "application/json" else "string")
    assert not operation["operationId"].endswith("list")
    asked = {x["name"] for x in operation["parameters"] if x["in"] == "query"}
    assert asked <= {"file", "document", "paper", "who", "game", "group", "characters"}


@pytest.mark.django_db(transaction=True)
def test_an_export_is_one_moments_records_and_holds_no_writer_up(monkeypatch):
    cast = Cast()
    rows = archive._rows
    written = []
    ann = cast.vampire("Ann", "brujah", cast.player)

    def write_meanwhile(member, model, every_plot):
        if model is Character:  # the members are read by now, and the journal is not
            written.extend(race(lambda: cast.award(ann, 5, "Meanwhile")))
        return rows(member, model, every_plot)

    monkeypatch.setattr(archive, "_rows", write_meanwhile)
    assert b"Meanwhile" not in exported(cast.admin, "chronicle.json")
    assert [entry.reason for entry in written] == ["Meanwhile"]

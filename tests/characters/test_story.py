"""A character's story is in fields of its own, and `details` keeps only what has none."""

from importlib import import_module

import pytest
from django.apps import apps

from characters.models import Character
from conflicts.queries.parties import party
from conflicts.queries.states import state_of
from disciplines.services import drafts
from tests.cast import Api, signed_in
from tests.disciplines.downtime import amend
from tests.exchange.bring import bring, only
from tests.exchange.test_archive import empty, export
from tests.web.sheets.test_whole_sheets import made

STORY = {
    "concept": "Nurse; thief",
    "sire": "Mara",
    "ambition": "Rule",
    "desire": "Sleep",
    "convictions": ["Pay debts", "Never lie; never tell"],
    "touchstones": ["Anna; my sister"],
    "aspirations": ["Find her"],
}
AS_IT_WAS = {
    "Sire": "Mara",
    "touchstone": "A nurse;B",
    "Predator": "Siren",
    "Sect": "The Hidden Choir",
    "Born": "1921",
}
AS_IT_IS = {
    "sire": "Mara",
    "touchstones": ["A nurse", "B"],
    "predator_type": "siren",
    "details": {"Sect": "The Hidden Choir", "Born": "1921"},
}


def read(member, id, keys):
    found = Api(member).get(f"characters/{id}/").json()
    return {key: found[key] for key in keys}


def findings(member):
    return [x["code"] for x in Api(member).get("audit/").json()["findings"]]


def stored_as_text(cast, details, **fields):
    id = made(cast, "Ann", clan="brujah", player="pia", **fields)
    Character.objects.filter(pk=id).update(details=details)
    return id


def migrate():
    migration = import_module("characters.migrations.0006_story_from_details")
    migration.move_story_to_fields(apps, None)


def test_a_semicolon_makes_no_second_touchstone(cast):
    ann = Character.objects.get(pk=made(cast, "Ann", touchstones=["Anna; my  sister", " "]))
    assert ann.touchstones == ["Anna; my sister"]
    assert party(ann, state_of(cast.admin.rules, ann)).touchstones == 1


def test_a_detail_that_has_a_field_goes_there(cast):
    assert read(cast.admin, made(cast, "Ann", details=AS_IT_WAS), AS_IT_IS) == AS_IT_IS
    bob = made(cast, "Bob", sire="Caine")
    assert Api(cast.storyteller).patch(f"characters/{bob}/", details=AS_IT_WAS).status_code == 200
    assert read(cast.admin, bob, AS_IT_IS) == AS_IT_IS


def test_a_field_given_twice_must_agree(cast):
    path = f"characters/{made(cast, 'Ann')}/"
    reply = Api(cast.storyteller).patch(path, sire="Mara", details={"Sire": "Caine"})
    assert (reply.status_code, list(reply.json())) == (400, ["details"])


def test_details_are_no_way_round_what_a_player_may_change(cast):
    path = f"characters/{made(cast, 'Ann', player='pia', sire='Mara')}/"
    api = Api(cast.player)
    assert api.patch(path, details={"Sire": "Mara", "Desire": "Sleep"}).json()["desire"] == "Sleep"
    for details in ({"Sire": "Caine"}, {"Predator": "Siren"}, {"Born": "1921"}):
        assert api.patch(path, details=details).status_code == 403


def test_a_part_that_the_ruleset_does_not_ask_for_is_still_shown_and_edited(cast):
    id = made(cast, "Ann", aspirations=["Find her"])
    for page in ("sheet", "edit-character"):
        assert "Find her" in signed_in(cast.storyteller).get(cast.url(page, id)).text


def test_search_and_who_has_read_the_fields(cast):
    id = made(cast, "Ann", player="pia", listed=True)
    Api(cast.storyteller).patch(f"characters/{id}/", touchstones=["Ottilie"])
    for query in ("search/?q=Ottilie", "characters/?has=Touchstone: Ottilie"):
        found = [Api(x).get(query).json()["results"] for x in (cast.player, cast.other)]
        assert list(map(len, found)) == [1, 0]


@pytest.mark.parametrize("file", ["character", "roster", "chronicle"])
def test_every_export_brings_the_story_back(cast, file):
    id = made(cast, "Ann", predator_type="siren", **STORY)
    content = {
        "character": lambda: signed_in(cast.admin).get(cast.url("export-character", id)).content,
        "roster": lambda: Api(cast.admin).get("exports/?file=roster.csv").content,
        "chronicle": lambda: export(cast.admin),
    }[file]()
    ann, _warnings = only(empty(), content)
    assert ann.items() >= (STORY | {"predator_type": "siren", "details": {}}).items()


def test_a_file_that_replaces_her_corrects_her_story(cast):
    bring(cast.admin, "Name,Clan,Sire,Touchstones\nAnn,Brujah,Mara,Jan; Eva")
    ann, _warnings = only(cast.admin, "Name,Clan,Sire\nAnn,Brujah,Caine", replace=True)
    assert (ann["sire"], ann["touchstones"]) == ("Caine", ["Jan", "Eva"])


def test_the_migration_moves_the_text_and_the_journal_accounts_for_it(cast):
    id = stored_as_text(cast, AS_IT_WAS)
    before = findings(cast.admin)
    migrate()
    assert read(cast.admin, id, AS_IT_IS) == AS_IT_IS
    assert findings(cast.admin) == before


@pytest.mark.parametrize(
    ("details", "left"),
    [
        ({"Predator type": "Siren"}, {}),
        ({"Predator type": "Alleycat"}, {"Predator type": "Alleycat"}),
        ({"Sect": "Anarch, in secret"}, {"Sect": "Anarch, in secret"}),
        ({"Sect": "Anarch тайно"}, {"Sect": "Anarch тайно"}),
        ({"Sire": "Mara", "sire": "Caine"}, {"sire": "Caine"}),
    ],
)
def test_the_migration_drops_only_text_that_the_sheet_repeats(cast, details, left):
    id = stored_as_text(cast, details, predator_type="siren")
    migrate()
    expected = {"predator_type": "siren", "sect": None, "details": left}
    assert read(cast.admin, id, expected) == expected


def test_the_migration_knows_a_chronicles_own_names(cast):
    amend(cast, "traits", "predator_type:siren", name="Lorelei")
    whole = cast.rules.traits["predator_type:siren"].model_dump(mode="json")
    cast.chronicle.catalogue.update(facts=whole)  # as a correction was stored then
    id = stored_as_text(cast, {"Predator type": "Lorelei"})
    migrate()
    assert read(cast.admin, id, ["predator_type"]) == {"predator_type": "siren"}


def test_a_rewrite_after_the_migration_starts_from_the_dots_she_was_made_with(cast):
    id = stored_as_text(cast, AS_IT_WAS)
    Api(cast.storyteller).patch(f"characters/{id}/", skills={"brawl": 3}, reason="Trained")
    migrate()
    rewrite = drafts.allow_rewrite(cast.storyteller, Character.objects.get(pk=id))
    assert (rewrite.sheet.rating("skill:brawl"), rewrite.sire) == (0, "Mara")
    assert rewrite.sheet.choice("predator_type") == "siren"


@pytest.mark.parametrize("version", [1, 2])
def test_older_exports_are_brought_up_to_date(cast, version):
    stored_as_text(cast, AS_IT_WAS)
    chronicle = export(cast.admin) | {"version": version}
    character = {"format": "seneschal-character", "version": version, "name": "Ann"}
    for file in (chronicle, character | {"details": AS_IT_WAS}):
        ann, _warnings = only(empty(), file)
        assert ann.items() >= AS_IT_IS.items()

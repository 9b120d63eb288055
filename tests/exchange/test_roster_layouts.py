"""Rosters as clubs lay them out: headers of two rows, sections, hidden rows, standing and bonds."""

import io
import zipfile

import pytest
from openpyxl import load_workbook

from characters.models import Character
from disciplines.queries.evidence import bonds
from exchange.reading import workbook
from exchange.services.books import withdraw
from story.models import Group
from tests.cast import Api
from tests.exchange.bring import SAMPLES, asked, bring, ods, only, refusal, xlsx, xp


def names(outcome):
    return [x["name"] for x in outcome["characters"]]


@pytest.mark.parametrize(
    "header",
    [
        "Name,Clan,Disciplines,,XP,\n,,Dominate,Auspex,Earned,Spent",
        "Name,Clan,Disciplines,,Experience,\nName,Clan,Dominate,Auspex,Total,Used",
        "Name,Clan,Dominate,Auspex,XP earned,XP spent\n,,(dots),dots,(XP),XP",
        ",,Disciplines,,XP,\nName,Clan,Dominate,Auspex,Earned,Spent",
    ],
)
def test_a_header_of_two_rows(cast, header):
    ada, _warnings = only(cast.admin, f"{header}\nAda,Ventrue,2,1,30,20")
    assert (ada["disciplines"], xp(ada)) == ({"dominate": 2, "auspex": 1}, (30, 10))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Merit 1,Merit 2,Merit Dots 1,Merit Dots 2", "Resources,Haven,4,3"),
        ("Merit 1,Merit 1 rating,Merit 2,Merit 2 rating", "Resources,4,Haven,●●●"),
        ("Merit,Dots,Merit,Dots", "Resources,4,Haven,3"),
    ],
)
def test_a_traits_dots_in_a_column_of_their_own(requiem, header, row):
    ada, _warnings = only(requiem.admin, f"Name,Clan,{header}\nAda,Daeva,{row}")
    assert (ada["merits"], ada["storyteller_notes"]) == ({"resources": 4, "haven": 3}, "")


def test_the_title_of_a_section_is_no_character(cast):
    rows = [["Name", "Brawl", "XP earned"], ["CAMARILLA"], ["Ada", 2, 10], ["ANARCHS"], ["Bram", 3]]
    assert names(bring(cast.admin, xlsx(Roster=rows))) == ["Ada", "Bram"]


@pytest.mark.parametrize(("answer", "found"), [("titles", []), ("characters", ["From Prague"])])
def test_any_other_bare_name_is_asked_about(cast, answer, found):
    file = "Name,Auspex\nAda,2\nFrom Prague"
    assert "Row 3" in asked(cast.admin, file)["bare-names"]
    assert names(bring(cast.admin, file, answers={"bare-names": answer})) == ["Ada", *found]


def test_a_title_whose_row_holds_a_templates_zeros_is_asked_about(cast):
    assert list(asked(cast.admin, "Name,Auspex,XP left\nAnarchs,,0\nAda,2,3")) == ["bare-names"]


def with_hidden_row(ending):
    rows = [["Name", "Auspex"], ["Ann", "1"], ["Bob", "2"], ["Cy", "3"]]
    out = io.BytesIO()
    if ending == "xlsx":
        book = load_workbook(io.BytesIO(xlsx(Roster=rows)))
        book.active.row_dimensions[3].hidden = True
        book.save(out)
        return out.getvalue()
    bob = b'><table:table-cell office:value-type="string"><text:p>Bob'
    with zipfile.ZipFile(io.BytesIO(ods(rows))) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(bob, b' table:visibility="collapse"' + bob))
    return out.getvalue()


@pytest.mark.parametrize(
    ("ending", "answer", "found"),
    [("xlsx", "skip", ["Ann", "Cy"]), ("ods", "read", ["Ann", "Bob", "Cy"])],
)
def test_a_hidden_row_is_asked_about(cast, ending, answer, found):
    file = with_hidden_row(ending)
    assert asked(cast.admin, file) == {"hidden-rows": "Row 3 is hidden."}
    assert names(bring(cast.admin, file, answers={"hidden-rows": answer})) == found


def test_an_old_xls_gives_its_errors_and_what_it_hides(cast):
    file = (SAMPLES / "hidden-and-broken.xls").read_bytes()
    cause = refusal(cast.admin, file, answers={"hidden-rows": "read"})
    assert "Row 3, column C (XP earned): “#REF!” is a formula with no result" in cause
    ann, _warnings = only(cast.admin, file, answers={"hidden-rows": "skip"})
    assert (xp(ann), ann["notes"]) == ((10.5, 10.5), "")
    assert ann["storyteller_notes"] == "Notes: A spy\n\nJoined: 2025-03-04"
    assert "damaged" in refusal(cast.admin, file[:1500])


def test_a_far_cell_is_refused_before_any_memory_is_asked_for():
    """Windows and macOS put no limit on the reading process."""
    with pytest.raises(SystemExit) as stopped:
        workbook._prepared(xlsx(Roster=[{"A": "Name"}, {"ZZ": "x"}]), {}, most_cells=1403)
    assert stopped.value.code == workbook.TOO_LARGE


def test_three_letter_headings_of_every_attribute(cast):
    ann, _warnings = only(
        cast.admin, "Name,Str,Dex,Sta,Cha,Man,Com,Int,Wit,Res\nAnn,2,2,2,2,2,3,2,2,4"
    )
    assert (ann["attributes"]["composure"], ann["attributes"]["resolve"]) == (3, 4)
    assert min(ann["attributes"].values()) == 2


@pytest.mark.parametrize(("name", "clan"), [("Giovanni", "hecata"), ("Brujah Antitribu", "brujah")])
def test_a_clan_under_an_older_name(cast, name, clan):
    ann, _warnings = only(cast.admin, f"Name,Clan\nAnn,{name}")
    assert (ann["clan"], ann["details"]) == (clan, {"Lineage": name})


def test_a_status_column_gives_status_at_court(cast):
    file = "Name,Auspex,Status\nAnn,1,3\nBob,1,●●\nCy,1,Dead\nDi,1,Feared"
    found = bring(cast.admin, file)["characters"]
    assert [(x["court_status"], x["status"], x["storyteller_notes"]) for x in found] == [
        (3, "active", ""),
        (2, "active", ""),
        (0, "dead", ""),
        (0, "active", "Status: Feared"),
    ]


@pytest.mark.parametrize(("answer", "donor_sees"), [("secret", 0), ("known", 2)])
def test_a_blood_bond_column_gives_bonds_once(cast, answer, donor_sees):
    file = "Name,Player,Auspex,Blood bond\nAnn,pia,1,Bob 2; Caine 1\nBob,otto,1,\nCy,,1,Ann"
    assert list(asked(cast.admin, file)) == ["bonds", "bond-drinks"]
    bring(cast.admin, file, answers={"bonds": answer, "bond-drinks": "3"})
    bring(cast.admin, file)
    ann, bob, cy = Character.objects.all()
    assert bonds([ann.pk, cy.pk]) == {(ann.pk, bob.pk): 2, (cy.pk, ann.pk): 3}
    assert ann.storyteller_notes == "Blood bond: Caine 1"
    assert len(Api(cast.other).get("drinks/").json()["results"]) == donor_sees
    withdraw(cast.admin, [bob.pk])
    assert bonds([ann.pk]) == {}


@pytest.mark.parametrize("cell", ["ST NPC", "TBD", "?", "npc (Sam)", "Sam (ST)", "t.b.a.", "???"])
def test_a_player_cell_that_names_nobody_lists_nobody(cast, cell):
    ann, _warnings = only(cast.admin, f"Name,Player,Auspex\nAnn,{cell},1")
    assert (ann["listed"], Character.objects.get().player) == (False, None)


def test_a_saint_in_a_players_name_is_no_storyteller(cast):
    assert only(cast.admin, "Name,Player,Auspex\nAnn,Jo St Clair,1")[0]["listed"]


def test_the_groups_of_an_unlisted_character_stay_secret(cast):
    bring(cast.admin, "Name,Player,Auspex,Sect,Coterie\nSpy,,1,Sabbat,The Knives\nAnn,pia,1,,Choir")
    assert [x["name"] for x in Api(cast.other).get("groups/").json()["results"]] == ["Choir"]
    assert Group.objects.filter(secret=True).count() == 2

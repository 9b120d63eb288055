import csv
import io
import json

import pytest
from openpyxl import load_workbook

from tests.exchange.bring import asked, bring, ods, only, plain, refusal, sample, xlsx, xp

ROSTER = sample("roster.csv")
ROWS = list(csv.reader(io.StringIO(ROSTER)))
IN_FIGURES = [ROWS[0], [*ROWS[1][:3], "2", "3", "4", "2", "3", "-", "1", *ROWS[1][10:]], ROWS[2]]


def saved(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def test_a_roster_becomes_sheets_and_opening_balances(requiem):
    outcome = bring(requiem.storyteller, ROSTER)
    soren, mirela = outcome["characters"]
    assert (soren["name"], soren["clan"], soren["potency"]) == ("Søren d’Aubigné", "daeva", 2)
    assert (soren["attributes"]["presence"], soren["skills"]) == (4, {"socialize": 2})
    assert soren["disciplines"] == {"majesty": 3, "cruac": 1}
    assert soren["merits"] == {"haven": 2, "status-city-invictus": 1}
    assert (soren["player"], xp(soren)) == ("pia", (41.5, 6.5))
    assert (mirela["disciplines"], mirela["player"], xp(mirela)) == ({"vigor": 2}, None, (12, 0))
    assert (soren["details"], soren["storyteller_notes"]) == ({"Coterie": "The Choir"}, "")
    assert ["A new group" in warning for warning in outcome["warnings"]] == [True]


def test_presence_is_a_discipline_in_lotn_and_its_power_waits_to_be_picked(cast):
    file = 'Name,Clan,Dominate,Presence,Powers\nAnn,Ventrue,2,1,"Compel, Mesmerise"'
    ann, warnings = only(cast.admin, file)
    assert ann["disciplines"] == {"dominate": 2, "presence": 1}
    assert set(ann["powers"]) == {"compel", "mesmerize"}
    assert "Presence has a power still to be picked" in warnings


SAVED_AS = {
    "semicolons": saved([[x.replace(".5", ",5") for x in row] for row in ROWS], ";"),
    "tabs in UTF-16": saved(ROWS, "\t").encode("utf-16"),
    "a mark": ROSTER.encode("utf-8-sig"),
    "Windows": saved(IN_FIGURES).encode("cp1252"),
    "old Mac": ROSTER.replace("\n", "\r"),
    "titles": "sep=,\nVienna by Night, season 4\n,,,\n" + ROSTER,
    "blank rows": ROSTER.replace("\n", "\n\n,,,1,1,1,,,,,,,0,0\n"),
    "header twice": saved([*ROWS[:2], ROWS[0], ROWS[2]]),
    "spaces": saved([[f" {x}  " for x in row] for row in ROWS]),
    "capitals": saved([[x if x == "Coterie" else f"{x.upper()}:" for x in ROWS[0]], *ROWS[1:]]),
    "exponents": ROSTER.replace("41.5", "4.15E+01").replace(",12,", ",１２,"),
    "backwards": saved([row[::-1] for row in ROWS]),
    "xlsx": xlsx(
        Roster=[["Title"], [], *([int(x) if x.isdigit() else x for x in r] for r in ROWS)]
    ),
    "ods": ods(ROWS),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_roster_reads_the_same_however_it_was_saved(requiem, way):
    clean = bring(requiem.admin, ROSTER, dry_run=True)
    assert plain(bring(requiem.admin, SAVED_AS[way], dry_run=True)) == plain(clean)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["Søren", "Zoë “Lou” Müller", "Þórður", "É"])
def test_a_short_file_keeps_its_letters(cast, name, encoding):
    assert only(cast.admin, f"Name,Auspex\n{name},1".encode(encoding))[0]["name"] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Błażej Śliwa", "cp1250"), ("Иван Петров", "cp1251"), ("Renée d’Arcy", "mac-roman")],
)
def test_another_countrys_excel_keeps_its_letters(cast, name, encoding):
    file = f"Name;Clan;Brawl;XP earned;XP left\r\n{name};Ventrue;2;30,5;5,5\r\n"
    assert only(cast.admin, file.encode(encoding))[0]["name"] == name


@pytest.mark.parametrize("name", ["多亥旧缴多亥旧缴", "Łucja Woźniak", "ليلى", "🦇", "Иван"])
def test_utf_8_is_never_taken_for_the_windows_encoding(cast, name):
    assert only(cast.admin, f"Name,Auspex\n{name},1")[0]["name"] == name


def test_what_is_not_known_stays_as_text_and_is_named(cast):
    file = "Name,Clan,Disciplines,Auspex,Powers\nAnn,Baali,Daimoinon 2; Potence ●,7,Sense the Sin"
    ann, warnings = only(cast.admin, file)
    assert (ann["clan"], ann["disciplines"]) == (None, {"auspex": 5, "potence": 1})
    assert ann["details"] == {
        "Clan": "Baali",
        "Daimoinon": "2",
        "Auspex in the file": "7",
        "Other powers": "Sense the Sin",
    }
    assert all(word in warnings for word in ("Baali", "Daimoinon", "Sense the Sin", "0 to 5"))


def test_of_two_columns_for_one_trait_the_higher_is_taken(requiem):
    outcome = bring(requiem.admin, "Name,Vigor,Vigour\nAnn,,2\nBob,3,1")
    assert [x["disciplines"] for x in outcome["characters"]] == [{"vigor": 2}, {"vigor": 3}]
    assert outcome["warnings"] == ["Bob: Vigor is given twice. The higher rating is taken."]


@pytest.mark.parametrize(
    ("file", "question", "answers"),
    [
        (
            "Name,Earned XP,Spent XP,Unspent XP\nAnn,30,20,4",
            "wrong-total",
            {"spent": (30, 4), "unspent": (30, 10), "earned": (24, 4)},
        ),
        ("Name,XP,XP spent\nAnn,30,20", "bare-xp", {"earned": (30, 10), "available": (50, 30)}),
        (
            "Name,XP earned,XP awarded,XP spent\nAnn,30,4,2",
            "column-C",
            {"first": (30, 28), "second": (4, 2), "both": (34, 32)},
        ),
    ],
)
def test_totals_that_can_be_read_in_two_ways_are_asked_about(cast, file, question, answers):
    assert list(asked(cast.admin, file)) == [question]
    for answer, totals in answers.items():
        assert xp(only(cast.admin, file, dry_run=True, answers={question: answer})[0]) == totals


@pytest.mark.parametrize(
    "tracker",
    [
        "Character Name,Influence,Level\nAnn,Police,3",
        "Character Name,Player,Clan,Influence\nAnn,Jo,Ventrue,Police",
        "Date,Character Name,Influence,Points\n2025-01-01,Ann,Police,3",
        "Character Name,Clan,Finance,Politics,Police,Total\nAnn,Ventrue,2,1,1,4",
    ],
)
def test_an_influence_tracker_is_not_a_roster(cast, tracker):
    assert "not a roster" in refusal(cast.admin, tracker)


def test_a_column_can_be_taken_for_something_else(cast):
    file = "Figur,Blut,Auspex\nAnn,3,1"
    assert "no column is headed" in refusal(cast.admin, file)
    columns = json.dumps({"A": "name", "blut": "potency", "C": "skip"})
    ann, _warnings = only(cast.admin, file, columns=columns)
    assert (ann["name"], ann["potency"], ann["disciplines"]) == ("Ann", 3, {})
    assert "nonsense" in refusal(cast.admin, file, columns='{"A": "nonsense"}')


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bob,lots,5", "Row 3, column B (Auspex): “lots”"),
        ("Bob,2.5,5", "Row 3, column B (Auspex): “2.5”"),
        ("Bob,1,1.250", "Row 3, column C (XP earned): “1.250” may be thousands"),
        ("Bob,1,NaN", "Row 3, column C"),
        ("Bob,1,2,5", "Row 3 has more cells"),
        ('"Bob,1,5\nCy,1,5', "Row 3: a quotation mark is never closed"),
        ("B" * 121 + ",1,5", "Row 3: a character needs a name"),
    ],
)
def test_a_bad_cell_refuses_the_whole_file_by_row_and_column(cast, row, cause):
    assert cause in refusal(cast.admin, f"Name,Auspex,XP earned\nAnn,1,5\n{row}")


@pytest.mark.parametrize("save", [saved, ods, lambda rows: xlsx(Roster=rows)])
def test_a_failed_formula_is_never_read_as_nothing(cast, save):
    rows = [["Name", "XP earned", "XP left"], ["Ann", "10", "3"]]
    cause = refusal(cast.admin, save([*rows, ["Bob", "10", "#REF!"]]))
    assert "Row 3, column C (XP left): “#REF!” is a formula with no result" in cause
    ann, warnings = only(cast.admin, save([*rows, ["#N/A", "#N/A", "0"]]))
    assert ann["name"] == "Ann"
    assert "Row 3 has no name" in warnings


def test_a_formula_that_was_never_worked_out_is_refused(cast):
    file = xlsx(Roster=[["Name", "XP earned", "XP left"], ["Ann", 10, "=B2-7"]])
    assert "“=B2-7” is a formula with no result" in refusal(cast.admin, file)


@pytest.mark.parametrize(
    ("header", "row", "other"),
    [("Name,Character", "Jo Smith,Ann", "Name"), ("PC,Name", "yes,Ann", "PC")],
)
def test_the_surest_heading_names_the_character(cast, header, row, other):
    ann, warnings = only(cast.admin, f"{header},Auspex\n{row},1\nUnused,,0")
    assert (ann["name"], ann["storyteller_notes"].partition(":")[0]) == ("Ann", other)
    assert f"“{other}”" in warnings


@pytest.mark.parametrize(
    "typed",
    [
        "Auspex 2; Celerity ●, Potence (3)",
        "Auspex 2 Celerity 1 Potence 3",
        "Auspex: 2/Celerity x1/Potence - 3",
        "Auspex2, Celerity=1 and Potence3",
        "Auspex ●●○ (sight, mostly) Celerity ●\nPotence ×3",
    ],
)
def test_a_list_of_disciplines_as_people_type_it(cast, typed):
    ann, _warnings = only(cast.admin, saved([["Name", "Disciplines"], ["Ann", typed]]))
    assert ann["disciplines"] == {"auspex": 2, "celerity": 1, "potence": 3}


def test_dots_that_a_list_does_not_give_are_not_made_up_in_silence(cast):
    ann, warnings = only(cast.admin, "Name,Disciplines\nAnn,Auspex; Daimoinon")
    assert (ann["disciplines"], ann["details"]) == ({"auspex": 1}, {"Disciplines": "Daimoinon"})
    assert "Auspex is listed with no dots" in warnings


def test_merits_and_powers_may_mix_their_separators(cast):
    merits = "Haven 2 (Crypt, big), Herd 3\nAllies (Police) (2)/Fame ●; Tall, dark 1"
    rows = [["Name", "Merits", "Powers"], ["Ann", merits, "Compel, Mesmerize; Awe"]]
    ann, _warnings = only(cast.admin, saved(rows))
    assert set(ann["powers"]) == {"compel", "mesmerize", "awe"}
    assert ann["merits"] == {
        "haven-crypt-big": 2,
        "herd": 3,
        "allies-police": 2,
        "fame": 1,
        "tall-dark": 1,
    }


def test_old_names_short_headings_and_numbered_columns(cast):
    file = (
        "Name,Clan,Status,Hum,Merit 1,Merit #2,Discipline 1\n"
        "Ann,Assamites,Active,6,Contacts (Police) 2,Contacts (Press) 1,Celerity 2\n"
        "Bob,Followers of Set,Inactive,5,Allies 2,Allies 1,\n"
        "Cy,Malkavians,Deceased,4,,,"
    )
    ann, bob, cy = found = bring(cast.admin, file)["characters"]
    assert [(x["clan"], x["status"], x["humanity"]) for x in found] == [
        ("banu-haqim", "active", 6),
        ("the-ministry", "retired", 5),
        ("malkavian", "dead", 4),
    ]
    assert ann["merits"] == {"contacts-police": 2, "contacts-press": 1}
    assert (ann["disciplines"], bob["merits"]) == ({"celerity": 2}, {"allies": 2, "allies-2": 1})
    assert cy["details"] == {}


def merged(ending):
    rows = [
        ["Clan", "Name", "Dominate"],
        ["Ventrue", "Ann", "2"],
        ["", "Bob", "1"],
        ["", "Cy", "1"],
    ]
    if ending == "ods":
        return ods(rows, spans={"Ventrue": 2})
    book = load_workbook(io.BytesIO(xlsx(Roster=rows)))
    out = io.BytesIO()
    book.active.merge_cells("A2:A3")
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_cell_merged_over_rows_belongs_to_each(cast, ending):
    found = bring(cast.admin, merged(ending))["characters"]
    assert [x["clan"] for x in found] == ["ventrue", "ventrue", None]


@pytest.mark.parametrize(
    ("file", "totals"),
    [
        ("Name,Clan,Beats,Experiences\nAnn,Mekhet,3,4", (4.6, 4.6)),
        ("Name,Beats,XP earned,XP left\nAnn,2,10,4", (10.4, 4.4)),
        ("Name,Beats\nAnn,7", (1.4, 1.4)),
    ],
)
def test_a_beat_is_a_fifth_of_an_experience(requiem, file, totals):
    assert xp(only(requiem.admin, file)[0]) == totals


def test_a_row_of_totals_checks_the_rows_above_it(cast):
    file = "Name,XP earned\nAnn,10\nBob,20\nTotal,{}"
    slip = "Row 4, column B (XP earned) says 35, but the entries come to 30."
    assert asked(cast.admin, file.format(35)) == {"sum": slip}
    assert bring(cast.admin, file.format(30))["new_characters"] == 2


def test_a_title_is_not_dropped_in_silence(cast):
    assert "left out: “Season four”" in only(cast.admin, "Season four\nName,Auspex\nAnn,1")[1]

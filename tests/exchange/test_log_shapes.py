"""Logs as clubs lay them out, checked against their own totals."""

import pytest

from tests.exchange.bring import asked, bring, ledger, only, refusal, xlsx, xp


@pytest.fixture
def admin(cast):
    bring(cast.admin, "Name,Auspex\nAnn,1\nBob,1")
    return cast.admin


def log(header, *rows):
    lines = (f"2025-03-{day:02},Ann,{row}" for day, row in enumerate(rows, 1))
    return "\n".join([f"Date,Character,{header}", *lines])


RUNNING = [
    log("XP Gained,XP Spent,Total,Notes", "5,,5,a", ",3,2,b", "5,,7,c"),
    log("Total,XP Gained,XP Spent", "5,5,", "5,,3", "10,5,"),
    log("XP Gained,XP Spent,Total", "5,,7", ",-3,2", "5,,5"),  # newest first
    log("Gained,Spent,XP", "5,,5", ",3,2", "5,,7"),
    log("XP,Spent,Balance", "5,,5", ",3,2", "5,,7"),
    log("XP,Earned,Spent", "5,5,0", "-3,5,3", "5,10,3"),
    log("Earned,Gained,XP Spent,Total spent", "5,5,,0", "5,,3,3", "10,5,,3"),
    log("XP,Change", "5,5", "2,-3", "7,5"),
    log("XP,Total XP", "5,", "-3,", "5,7"),
]


@pytest.mark.parametrize("file", RUNNING, ids=lambda file: file.splitlines()[0][15:])
def test_a_column_that_equals_the_running_sum_is_never_xp(admin, file):
    ann, warnings = only(admin, file)
    assert xp(ann) == (10, 7)
    assert "is a total. It checks the log" in warnings


@pytest.mark.parametrize(("answer", "totals"), [("entries", (10, 7)), ("totals", (11, 8))])
def test_a_running_total_that_disagrees_is_asked_about(admin, answer, totals):
    file = log("XP Gained,XP Spent,Total", "5,,5", ",3,3", "5,,8")
    assert asked(admin, file) == {
        "slips-E": "Row 3, column E (Total) says 3, but the entries come to 2."
    }
    assert xp(only(admin, file, answers={"slips-E": answer})[0]) == totals


@pytest.mark.parametrize("heading", ["Total XP", "XP"])
@pytest.mark.parametrize(("answer", "amounts"), [("total", [5, 5, 2]), ("amounts", [5, 10, 12])])
def test_a_lone_column_that_may_be_a_running_total_is_asked_about(admin, heading, answer, amounts):
    file = log(heading, "5", "10", "12")
    assert list(asked(admin, file)) == ["column-C"]
    ann, _warnings = only(admin, file, answers={"column-C": answer})
    assert [amount for _day, amount, _why in ledger(admin, ann)] == amounts


@pytest.mark.parametrize("last", ["Total,,{},", ",Total,{},", ",Ann,{},Total"])
def test_a_row_of_totals_checks_a_log_and_is_never_xp(admin, last):
    file = log("XP,Reason", "5,a", "2,b") + "\n" + last
    (question,) = asked(admin, file.format(8)).values()
    assert question == "Row 4, column C (XP) says 8, but the entries come to 7."
    assert xp(only(admin, file.format(7))[0]) == (7, 7)


@pytest.mark.parametrize(("answer", "earned"), [("entries", 7), ("totals", 8), ("entry", 15)])
def test_a_row_of_totals_that_disagrees_does_what_it_is_told(admin, answer, earned):
    file = log("XP,Reason", "5,a", "2,b", "8,Total")
    assert xp(only(admin, file, answers={"mismatch-total": answer})[0]) == (earned, earned)


@pytest.mark.parametrize("label", ["Running total", "Season 1 total", "Total to date"])
def test_a_dated_row_of_totals_is_never_xp(admin, label):
    assert xp(only(admin, log("XP,Reason", "5,Game", "7,Game", f"12,{label}"))[0]) == (12, 12)


@pytest.mark.parametrize(("reason", "question"), [("Total war", "total-totalwar"), ("", "total")])
def test_a_row_that_only_may_be_a_total_is_asked_about(admin, reason, question):
    file = log("XP,Reason", "5,Game", "7,Game") + f"\n,Ann,12,{reason}"
    assert list(asked(admin, file)) == [question]
    answers = {question: "entry", "undated": "above"}
    assert ledger(admin, only(admin, file, answers=answers)[0])[-1][:2] == ("2025-03-02", 12)


def test_a_note_that_says_left_makes_no_total(admin):
    assert xp(only(admin, log("XP,Reason,Notes", "5,Game,", "2,Game,left"))[0]) == (7, 7)


@pytest.mark.parametrize("columns", [{}, {"Bonus XP": "xp"}, {"E": "earned"}, {"D": "xp"}])
def test_several_columns_may_be_awards(admin, columns):
    file = log("Reason,XP,Bonus XP", "September,5,1", "October,5,3")
    ann, _warnings = only(admin, file, columns=columns)
    assert xp(ann) == (14, 14)
    assert [x[1:] for x in ledger(admin, ann)[:2]] == [
        (5, "September"),
        (1, "September · Bonus XP"),
    ]


def test_a_row_of_dashes_under_the_header_changes_no_heading(admin):
    file = log("XP,Bonus XP", "5,1", "5,3").replace("\n", "\n,,-,-\n", 1)
    assert xp(only(admin, file)[0]) == (14, 14)


def test_a_column_means_what_it_is_set_to_whatever_its_figures_suggest(admin):
    file = log("Gained,XP", "5,5", "5,10")
    assert xp(only(admin, file, dry_run=True)[0]) == (10, 10)
    assert xp(only(admin, file, dry_run=True, columns={"D": "xp"})[0]) == (25, 25)
    set_as_total = {"C": "total_earned", "D": "xp"}
    assert list(asked(admin, file, columns=set_as_total)) == ["slips-C"]


def test_in_and_out_with_a_running_total_that_is_headed_xp(admin):
    outcome = bring(admin, log("Reason,In,Out,XP", "Game,5,,5", "Game,7,,12", "Auspex 1,,3,9"))
    assert xp(outcome["characters"][0]) == (12, 9)
    assert [x["meaning"] for x in outcome["columns"]][3:] == ["earned", "spent", "available"]


@pytest.mark.parametrize(("answer", "earned"), [("entries", 5), ("totals", 35)])
def test_one_nights_award_beside_what_may_be_a_running_total(admin, answer, earned):
    file = log("Reason,XP Awarded,XP", "Game,5,35")
    assert list(asked(admin, file)) == ["column-E", "ledger"]
    ann, _warnings = only(admin, file, answers={"column-E": "total", "ledger": answer})
    assert (xp(ann), ledger(admin, ann)[-1]) == ((earned, earned), ("2025-03-01", 5, "Game"))


@pytest.mark.parametrize(
    ("answer", "totals"), [("other", (10, 10)), ("earned", (13, 13)), ("spent", (10, 7))]
)
def test_figures_under_an_unknown_heading_are_asked_about(admin, answer, totals):
    file = log("XP,Costume", "5,1", "5,2")
    assert list(asked(admin, file)) == ["column-D"]
    assert xp(only(admin, file, answers={"column-D": answer})[0]) == totals


def test_one_bad_cell_does_not_turn_a_column_of_amounts_into_text(admin):
    file = log("In,Out,XP", "about 5,,5", "7,,12", ",3,9")
    assert "Row 2, column C (In): “about 5” is not an amount" in refusal(admin, file)


def test_xp_that_falls_by_each_spend_may_be_a_running_total(admin):
    assert "column-C" in asked(admin, log("XP,Spent", "5,", "12,", "9,3"))


def test_a_games_date_may_be_a_spreadsheets_day_number(admin):
    assert ledger(admin, only(admin, "Name,45794\nAnn,3")[0]) == [("2025-05-17", 3, "Game")]


def test_a_column_for_each_game(admin):
    file = "Character,2026-09-19,Court 17 Oct 2026,Total\nAnn,3,2,5\nBob,,2,2"
    assert "“Total” for Bob is 3, but Seneschal has 2" in asked(admin, file[:-1] + "3")["ledger"]
    ann, bob = bring(admin, file)["characters"]
    assert ledger(admin, ann) == [("2026-09-19", 3, "Game"), ("2026-10-17", 2, "Court 17 Oct 2026")]
    assert ledger(admin, bob) == [("2026-10-17", 2, "Court 17 Oct 2026")]


def test_a_roster_may_have_a_column_for_each_game(cast):
    file = "Name,Auspex,2026-09-19,2026-10-17,XP earned,XP spent\nAnn,1,3,2,5,4"
    ann, _warnings = only(cast.admin, file)
    assert (ann["disciplines"], xp(ann)) == ({"auspex": 1}, (5, 1))
    assert [amount for _day, amount, _why in ledger(cast.admin, ann)] == [3, 2, -4]


def test_a_column_for_each_character(admin):
    file = "Date,Reason,Ann,Bob\n2025-03-01,March,5,5\n2025-03-09,Auspex,-5,\n2025-04-01,April,4,3"
    (question,) = asked(admin, file + "\nTotal,,4,9").values()
    assert question == "Row 5, column D (Bob) says 9, but the entries come to 8."
    ann, bob = bring(admin, file + "\nTotal,,4,8")["characters"]
    assert (xp(ann), xp(bob)) == ((9, 4), (8, 8))
    assert ledger(admin, bob) == [("2025-03-01", 5, "March"), ("2025-04-01", 3, "April")]
    assert "no character is called “Bobb”" in refusal(admin, file.replace("Bob", "Bobb"))


def test_a_tab_for_each_character(cast):
    header = ["Date", "XP", "Reason"]
    file = xlsx(
        Roster=[["Name", "Clan"], ["Ann", "Ventrue"], ["Bob", "Ventrue"]],
        Ann=[header, ["2025-03-01", 5, "March"], ["2025-03-09", -3, "Occult"], ["", 2, "Total"]],
        Bob=[header, ["2025-03-01", 5, "March"]],
        Games=[header, ["2025-03-01", 5, "March"]],
    )
    outcome = bring(cast.admin, file)
    assert [xp(x) for x in outcome["characters"]] == [(5, 2), (5, 5)]
    assert "No character is called “Games”, so that tab is left out." in outcome["warnings"]


@pytest.mark.parametrize(
    ("file", "earned"),
    [
        (log("Beats", "3", "4"), 1.4),
        (log("Beats,XP", "3,1", "2,1"), 3),
        (log("Beats,XP", "5,1"), 1),
    ],
)
def test_beats_in_a_log(admin, file, earned):
    assert xp(only(admin, file)[0]) == (earned, earned)

"""Logs as clubs lay them out, checked against their own totals."""

import pytest

from tests.exchange.bring import bring, ledger, only, refusal, xlsx, xp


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
    assert "is taken as a running total" in warnings
    assert ", but the" not in warnings


def test_a_running_total_that_disagrees_is_shown_before_anything_is_stored(admin):
    file = log("XP Gained,XP Spent,Total", "5,,5", ",3,3", "5,,8")
    ann, warnings = only(admin, file, dry_run=True)
    assert xp(ann) == (10, 7)
    assert "Row 3, column E (Total) says 3, but the entries come to 2" in warnings
    assert "“Total” ends at 8, but the ledger will come to 7" in warnings


def test_a_total_with_no_other_amounts_is_not_summed_in_silence(admin):
    assert "not as a running total" in only(admin, log("Total XP", "5", "10"))[1]


@pytest.mark.parametrize("last", ["Total,,{},", ",Total,{},", ",Ann,{},Total"])
def test_a_row_of_totals_checks_a_log_and_is_never_xp(admin, last):
    for total in (7, 8):
        file = log("XP,Reason", "5,a", "2,b") + "\n" + last.format(total)
        ann, warnings = only(admin, file, dry_run=True)
        assert (xp(ann), "rows above it come to 7" in warnings) == ((7, 7), total == 8)


def test_a_column_for_each_character(admin):
    file = "Date,Reason,Ann,Bob\n2025-03-01,March,5,5\n2025-03-09,Auspex,-5,\n2025-04-01,April,4,3"
    outcome = bring(admin, file + "\nTotal,,4,9")
    ann, bob = outcome["characters"]
    assert (xp(ann), xp(bob)) == ((9, 4), (8, 8))
    assert ledger(admin, bob) == [("2025-03-01", 5, "March"), ("2025-04-01", 3, "April")]
    assert "Row 5, column D (Bob) says 9, but the rows above it come to 8." in outcome["warnings"]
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
    [(log("Beats", "3", "4"), 1.4), (log("Beats,XP", "3,1"), 1.6), (log("Beats,XP", "5,1"), 1)],
)
def test_beats_in_a_log(admin, file, earned):
    assert xp(only(admin, file)[0]) == (earned, earned)

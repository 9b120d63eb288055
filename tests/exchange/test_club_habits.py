"""What clubs add to a spreadsheet: rows of sums, words for spending, and things to hide."""

import io
import zipfile

import pytest
from openpyxl import load_workbook

from tests.cast import Api
from tests.exchange.bring import asked, bring, ledger, ods, only, xlsx, xp

LOG = "Date,Name,XP,Reason\n2025-03-01,Ann,10,March\n2025-04-01,Ann,-4,Brawl\n"


@pytest.fixture
def admin(cast):
    bring(cast.admin, "Name,Player,Auspex\nAnn,pia,1")
    return cast.admin


@pytest.mark.parametrize(
    "rows",
    [
        ",Ann,10,Total earned\n,Ann,4,Total spent\n,Ann,6,Remaining",
        "2025-05-01,Ann,6,Total",
        "2025-05-01,Ann,6,Balance",
        ",XP remaining,6,",
    ],
)
def test_rows_of_sums_check_the_log_and_are_not_xp(admin, rows):
    (question,) = asked(admin, LOG + rows.replace(",6,", ",7,")).values()
    assert "says 7, but the entries come to 6" in question
    answers = {"total-balance": "total"}  # a dated “Balance” could be an award
    assert xp(only(admin, LOG + rows, answers=answers)[0]) == (10, 6)


def test_a_balance_that_opens_a_log_is_xp(admin):
    ann, warnings = only(admin, LOG.replace("March", "Balance"))
    assert (xp(ann), "“Balance” is taken as an entry" in warnings) == ((10, 6), True)


@pytest.mark.parametrize(
    "log",
    [
        "Date,Name,Action,XP\n2025-03-01,Ann,Earned,10\n2025-04-01,Ann,Spent,4\n,Total,,6",
        "Date,Name,XP,Cost\n2025-03-01,Ann,10,\n2025-04-01,Ann,,4",
    ],
)
def test_spends_are_known_by_their_column(admin, log):
    ann, warnings = only(admin, log)
    assert (xp(ann), "come to" in warnings) == ((10, 6), False)


@pytest.mark.parametrize(("answer", "totals"), [("award", (14, 14)), ("spend", (10, 6))])
@pytest.mark.parametrize(
    ("log", "question"),
    [
        (LOG.replace("-4,", "4,Spent on "), "spends"),
        ("Date,Name,XP,Type\n2025-03-01,Ann,10,Award\n2025-04-01,Ann,4,Used", "kind-used"),
    ],
)
def test_an_award_that_may_be_a_spend_is_asked_about(admin, log, question, answer, totals):
    assert "Row 3" in asked(admin, log)[question]
    assert xp(only(admin, log, answers={question: answer})[0]) == totals


def test_marked_text_is_the_storytellers_in_any_cell(cast):
    bring(cast.admin, "Name,Player,Auspex,Notes\nAnn,pia,1,Shy [ST]and a spy[/ST]")
    ann, _warnings = only(cast.admin, LOG.replace("March", "March [ST]for spying[/ST]"))
    assert [x[2] for x in ledger(cast.player, ann)].count("March") == 1
    hers, staffs = (Api(x).get(f"characters/{ann['id']}/") for x in (cast.player, cast.admin))
    assert ("spy" in hers.text, hers.json()["notes"]) == (False, "Shy")
    assert all(x in staffs.json()["storyteller_notes"] for x in ("a spy", "for spying"))


def hidden_in_xlsx(rows):
    book = load_workbook(io.BytesIO(xlsx(Cover=[["Our club"]], Roster=rows)))
    out = io.BytesIO()
    book["Cover"].column_dimensions["C"].hidden = True
    book["Roster"].column_dimensions["D"].hidden = True
    book.save(out)
    return out.getvalue()


def hidden_in_ods(rows):
    columns = b'<table:table-column table:number-columns-repeated="3"/>'
    columns += b'<table:table-column table:visibility="collapse"/>'
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(ods(rows))) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"Roster">', b'"Roster">' + columns))
    return out.getvalue()


@pytest.mark.parametrize("hidden", [hidden_in_xlsx, hidden_in_ods])
def test_a_hidden_column_of_text_is_the_storytellers(cast, hidden):
    rows = [["Name", "Auspex", "Notes", "Comments"], ["Ann", "1", "Shy", "A spy"]]
    ann, warnings = only(cast.admin, hidden(rows))
    assert (ann["notes"], ann["storyteller_notes"]) == ("Shy", "Comments: A spy")
    assert "“Comments” is hidden" in warnings


def test_other_ways_to_write_dots_are_read_or_pointed_out(cast):
    roster = "Name,Auspex,Backgrounds,Flaws\nAnn,1,Resources III; Haven 2+1,Enemy -2"
    warnings = only(cast.admin, roster)[1]
    sheet = cast.chronicle.characters.get().sheet
    assert (sheet.value("background:resources"), sheet.value("flaw:enemy")) == (3, 2)
    assert "“Haven 2+1” is taken as a name" in warnings

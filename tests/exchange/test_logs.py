from datetime import date, timedelta

import pytest
from django.utils import timezone

from characters.models import Entry
from chronicles.core import bulk
from disciplines.queries.audit.report import audit
from exchange.services.books import open_books
from tests.cast import signed_in
from tests.exchange.bring import asked, bring, ledger, only, refusal, sample, xlsx, xp

LOG = sample("log.csv")


@pytest.fixture
def admin(requiem):
    bring(requiem.admin, sample("roster.csv"))
    return requiem.admin


@pytest.mark.parametrize("count", [4, 5])
def test_a_long_log_keeps_every_row_and_its_order(admin, monkeypatch, count):
    monkeypatch.setattr(bulk, "BATCH_SIZE", 2)
    bring(admin, "Name,Auspex\nAnn,1")
    rows = [f"Ann,2025-03-01,1,Game {n}" for n in range(count)]
    bring(admin, "\n".join(["Name,Date,XP,Reason", *rows]))
    written = Entry.objects.filter(character__name="Ann").ledger().values_list("number", "reason")
    assert [*written] == [(n + 2, f"Game {n}") for n in range(count)]


def test_a_log_explains_the_totals_until_the_books_are_opened(admin):
    outcome = bring(admin, LOG)
    soren, mirela = outcome["characters"]
    assert (xp(soren), xp(mirela)) == ((41.5, 6.5), (12, 0))
    assert ledger(admin, soren) == [
        ("2025-03-15", 37.5, "Brought forward: XP earned"),
        ("2025-03-15", -26, "Brought forward: XP spent"),
        ("2025-03-15", 4, "March game"),
        ("2025-04-02", -9, "Majesty 3"),
    ]
    assert "taken to explain" in outcome["warnings"][0]
    open_books(admin)
    assert xp(
        only(admin, f"Date,Name,XP\n{timezone.localdate() + timedelta(2)},mirela voss,3")[0]
    ) == (
        15,
        3,
    )


def test_a_log_can_add_to_the_totals(admin):
    outcome = bring(admin, LOG, log="adds")
    assert [xp(x) for x in outcome["characters"]] == [(45.5, 1.5), (13.5, 1.5)]


@pytest.mark.parametrize(("answer", "totals"), [("totals", (12, 0)), ("entries", (20, 8))])
def test_a_log_that_outruns_the_totals_is_asked_about(admin, answer, totals):
    file = "Date,Name,XP\n2025-05-17,Mirela Voss,20"
    assert "whether the log explains them or adds" in refusal(admin, file)
    question = asked(admin, file, log="explains")["totals"]
    assert "20 XP earned and 20 unspent, but the totals are 12 and 0" in question
    assert xp(only(admin, file, log="explains", answers={"totals": answer})[0]) == totals


def test_once_the_books_are_open_a_log_that_may_explain_the_totals_is_not_added_unasked(admin):
    open_books(admin)
    assert "whether the log explains them or adds" in refusal(admin, LOG)


def test_a_roster_and_then_its_log_read_as_the_clubs_own_history(cast):
    bring(cast.admin, "Name,Player,XP earned,XP left\nAnn,pia,42,12")
    rows = [("2025-03-01", 40, "Joined"), ("2025-03-09", -30, "Auspex"), ("2025-04-01", 2, "April")]
    lines = ["Date,Name,XP,Reason", *(f"{day},Ann,{amount},{why}" for day, amount, why in rows)]
    ann, _warnings = only(cast.admin, "\n".join(lines[:2]))
    assert [amount for _day, amount, _why in ledger(cast.player, ann)] == [2, 40, -30]
    ann, _warnings = only(cast.admin, "\n".join(lines))
    assert (xp(ann), ledger(cast.player, ann)) == ((42, 12), rows)
    page = signed_in(cast.player).get(cast.url("ledger", ann["id"]))
    assert [x.balance for x, *_rest in page.context["books"]["rows"] if x.entry.xp] == [
        1200,
        1000,
        4000,
    ]
    assert "Brought forward" not in page.text


def test_equal_awards_on_one_night_stay_two_and_a_longer_log_adds_only_what_is_new(admin):
    row = "\n2025-05-17,Mirela Voss,1,Good scene"
    for rows, earned in ((2, 14), (2, 14), (3, 15)):
        assert xp(only(admin, "Date,Name,XP,Reason" + row * rows, log="adds")[0])[0] == earned


@pytest.mark.parametrize(
    "day",
    [
        "2025-05-17",
        "2025/5/17",
        "17/05/2025",
        "5/17/25",
        "17.05.2025 23:30",
        "17 May 2025",
        "17-MAY-25",
        '"Saturday, May 17th, 2025"',
        "2025-05-16T23:30:00Z",
        "5/17/2025 11:30:00 PM",
        "20250517",
        "45794",
    ],
)
def test_dates_as_people_spell_them(admin, day):
    mirela, _warnings = only(admin, f"Date,Name,XP,Reason\n{day},Mirela Voss,+2,May")
    assert ("2025-05-17", 2, "May") in ledger(admin, mirela)


@pytest.mark.parametrize(("day", "month"), [("Sept 19, 2026", 9), ("July 19 2026", 7)])
def test_a_month_of_four_letters_is_no_year(admin, day, month):
    mirela, _warnings = only(admin, f'Date,Name,XP,Reason\n"{day}",Mirela Voss,2,Court')
    assert (f"2026-{month:02}-19", 2, "Court") in ledger(admin, mirela)


def test_where_day_and_month_are_ambiguous_it_asks(admin):
    file = "Date,Name,XP\n03/04/2025,Mirela Voss,2"
    assert "Row 2, column A (Date): in “03/04/2025”, does the day" in refusal(admin, file)
    assert ledger(admin, only(admin, file, dates="month-first")[0])[0][0] == "2025-03-04"


def test_one_clear_date_settles_the_rest_and_a_contrary_one_is_refused(admin):
    file = "Date,Name,XP\n03/04/2025,Mirela Voss,2\n19/04/2025,Mirela Voss,2"
    assert "Row 4" in refusal(admin, file + "\n04/20/2025,Mirela Voss,2")
    assert "“31/02/2025” is not a date" in refusal(admin, file + "\n31/02/2025,Mirela Voss,2")
    assert ledger(admin, only(admin, file)[0])[0][0] == "2025-04-03"


def test_a_stranger_in_the_log_refuses_it_unless_skipped(admin):
    file = LOG + "2025-05-01,Nobody,3,May"
    assert "Row 5, column B (Character): no character is called “Nobody”" in refusal(admin, file)
    assert "Nobody: Not in the chronicle" in " ".join(
        bring(admin, file, skip_strangers=True)["warnings"]
    )


@pytest.mark.parametrize("spend", ["-3", "−3", "(3)", "3-", '"-3,00 XP"'])
def test_a_spend_as_people_write_it(admin, spend):
    mirela, _warnings = only(admin, f"Date,Name,XP\n2025-05-17,Mirela Voss,{spend}", log="adds")
    assert xp(mirela) == (12, -3)


def test_earned_and_spent_in_columns_of_their_own(admin):
    file = "Date;Character;Earned;Spent;For\n2025-05-17;Mirela Voss;2,5;1;May"
    mirela, _warnings = only(admin, file, log="adds")
    assert xp(mirela) == (14.5, 1.5)


def test_a_workbook_with_roster_and_log_brings_forward_only_the_difference(cast):
    file = xlsx(
        Roster=[["Name", "Auspex", "XP earned", "XP left"], ["Ann", 1, 10, 7]],
        Log=[["Date", "Name", "XP"], [date(2025, 3, 4), "Ann", 4.0], [date(2025, 3, 5), "Ann", -3]],
        Boons=[["Owed by", "Owed to"], ["Ann", "Bob"]],
    )
    ann, warnings = only(cast.admin, file)
    assert [amount for _day, amount, _why in ledger(cast.admin, ann)] == [6, 4, -3]
    assert "“Boons”" in warnings
    count = Entry.objects.count()
    bring(cast.admin, file)
    assert Entry.objects.count() == count


def test_an_amount_with_no_name_is_not_dropped_in_silence(admin):
    file = "Date,Name,XP\n2025-05-17,Mirela Voss,2\n,,0\n2025-05-18,,3\n2025-05-19,,4"
    assert asked(admin, file)["nameless"].startswith("Row 4 has an amount, but no name. Row 5")
    for answer, earned in (("skip", 14), ("above", 21)):
        assert xp(only(admin, file, log="adds", answers={"nameless": answer})[0])[0] == earned


def test_a_kind_that_is_not_known_is_kept_and_named(admin):
    file = "Date,Name,Type,XP\n2025-05-17,Mirela Voss,XP Spend,2\n2025-05-18,Mirela Voss,Travel,3"
    mirela, warnings = only(admin, file, log="adds")
    assert ledger(admin, mirela)[1] == ("2025-05-18", 3, "Travel")
    assert xp(mirela) == (15, 1)
    assert "“Travel” is not known" in warnings


@pytest.mark.parametrize(
    ("first", "answer", "left"), [("3", "refunds", -1), ("3", "spends", -5), ("-3", "", -5)]
)
def test_a_negative_among_positive_spends_may_be_a_refund(admin, first, answer, left):
    file = f"Date,Name,Spent\n2025-05-17,Mirela Voss,{first}\n2025-05-18,Mirela Voss,-2"
    assert bool(asked(admin, file, log="adds")) == bool(answer)
    answers = {"signs-C": answer} if answer else {}
    assert xp(only(admin, file, log="adds", answers=answers)[0]) == (12, left)


def test_a_running_total_is_checked_against_the_ledger_and_a_day_yet_to_come_is_named(admin):
    file = "Date,Name,XP,Balance\n2152-05-17,Mirela Voss,2,{}"
    question = asked(admin, file.format(14), log="adds")["ledger"]
    assert "“Balance” for Mirela Voss is 14, but Seneschal has 2" in question
    assert "dated 2152-05-17, which is yet to come" in only(admin, file.format(2), log="adds")[1]


def codes(admin):
    found = audit(admin.chronicle, admin.chronicle.characters.all()).findings
    return sorted(x.code for x in found)


@pytest.mark.parametrize(("opened", "found"), [(False, []), (True, ["override", "self-approved"])])
def test_a_refund_to_ones_own_character_is_audited_once_the_books_are_open(cast, opened, found):
    bring(cast.admin, "Name,Player,Auspex\nOwn,sam,1")
    if opened:
        open_books(cast.admin)
    own, _warnings = only(cast.storyteller, "Date,Name,XP,Kind\n2025-05-17,Own,50,refund")
    assert (xp(own), codes(cast.admin)) == ((0, 50), found)


@pytest.mark.parametrize(("log", "found"), [("explains", []), ("adds", ["overspent"])])
def test_a_later_spend_overspends_only_if_it_adds_to_the_totals(admin, log, found):
    open_books(admin)
    bring(admin, "Date,Name,XP\n2025-05-17,Mirela Voss,-5\n2025-05-18,Mirela Voss,6", log=log)
    assert codes(admin) == found


def test_a_year_out_of_range_is_refused_with_its_place(admin):
    file = "Date,Name,XP\n2201-05-17,Mirela Voss,2"
    assert "Row 2, column A (Date): “2201-05-17” is not a date" in refusal(admin, file)
    entry = {"at": "1899-05-17T12:00:00Z", "kind": "award", "amount": 1}
    file = {"format": "seneschal-character", "version": 1, "name": "Ann", "ledger": [entry]}
    assert refusal(admin, file) == "At ledger.0.at: Give a year from 1900 to 2200."

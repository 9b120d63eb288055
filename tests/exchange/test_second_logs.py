"""A log that meets totals, or an earlier log."""

import pytest
from django.utils import timezone

from characters.models import Entry
from exchange.services.books import open_books
from tests.cast import signed_in
from tests.disciplines.downtime import learn, open_period
from tests.exchange.bring import asked, bring, only, refusal, sample, upload, xlsx, xp
from tests.exchange.test_logs import codes

UNDATED = "Name,XP,Reason\nAnn,3,Attendance"
LOG = "Date,Name,XP,Reason\n2025-03-01,Ann,4,March\n2025-04-01,Ann,25,April\n2025-05-01,Ann,1,May"
MENDED = LOG.replace(",25,", ",2.5,")


@pytest.fixture
def admin(cast):
    bring(cast.admin, "Name,Auspex\nAnn,1")
    return cast.admin


@pytest.mark.parametrize(("log", "earned"), [("explains", 0), ("adds", 5)])
@pytest.mark.parametrize("together", [False, True])
def test_a_total_of_nothing_is_explained_or_added_to_like_any_other(cast, log, earned, together):
    tabs = {"Roster": [["Name", "XP earned"], ["Ann", 0]]}
    if not together:
        bring(cast.admin, xlsx(Roster=tabs.pop("Roster")))
    tabs["Log"] = [["Date", "Name", "XP"], ["2025-03-01", "Ann", 5]]
    assert xp(only(cast.admin, xlsx(**tabs), log=log, answers={"totals": "totals"})[0]) == (
        earned,
        earned,
    )
    assert codes(cast.admin) == []


@pytest.mark.parametrize(("overlap", "earned"), [("same", 3), ("new", 6)])
def test_an_undated_row_like_an_earlier_one_is_asked_about(admin, overlap, earned):
    bring(admin, UNDATED)
    assert "Ann has “+3 Attendance” already, and the log gives no date" in refusal(admin, UNDATED)
    assert xp(only(admin, UNDATED, overlap=overlap)[0])[0] == earned


def test_the_page_asks_too(cast, admin):
    bring(admin, UNDATED)
    client = signed_in(admin)
    url = client.post(cast.url("files"), {"file": upload(UNDATED)}).url
    asked = client.get(url)
    assert ([x.name for x in asked.context["questions"]], asked.context["plan"]) == (
        ["overlap"],
        None,
    )
    assert client.post(url, {"overlap": "new"}).context["plan"].new_entries == 1


@pytest.mark.parametrize(
    ("mended", "earned"),
    [
        (MENDED, 7.5),
        (LOG.replace("April", "Court"), 30),
        (LOG.replace("2025-05-01", "2025-04-20"), 30),
        (LOG.replace("\n2025-04-01,Ann,25,April", ""), 5),
    ],
    ids=["amount", "reason", "day", "row"],
)
@pytest.mark.parametrize("answer", [{"overlap": "same"}, {"replace": True}])
def test_a_mended_log_takes_the_place_of_the_first_while_provisional(admin, mended, earned, answer):
    bring(admin, LOG)
    assert "this log differs" in refusal(admin, mended)
    ann, warnings = only(admin, mended, **answer)
    assert (xp(ann), "is taken back" in warnings) == ((earned, earned), True)
    assert bring(admin, mended)["new_entries"] == 0
    assert xp(only(admin, LOG, **answer)[0]) == (30, 30)
    open_books(admin)
    assert codes(admin) == []


def test_a_mended_log_that_explains_totals_leaves_them_standing(cast):
    bring(cast.admin, "Name,XP earned\nAnn,10")
    bring(cast.admin, LOG, log="explains", answers={"totals": "totals"})
    assert xp(only(cast.admin, MENDED, log="explains", overlap="same")[0]) == (10, 10)
    assert Entry.objects.unreversed().filter(reason="April").get().xp == 250


def test_replacing_spares_earlier_months_and_a_log_of_other_things(admin):
    bring(admin, LOG)
    bring(admin, "Date,Name,XP,Reason\n2025-06-01,Ann,1,May", replace=True)
    spends = "Date,Name,XP,Reason\n2025-02-01,Ann,-1,Brawl\n2025-07-01,Ann,-1,Occult"
    assert xp(only(admin, spends, replace=True)[0]) == (31, 29)


@pytest.mark.parametrize("opened_first", [False, True])
@pytest.mark.parametrize(
    ("mended", "same", "new"), [(MENDED, 7.5, 32.5), (LOG.replace("April", "Apirl"), 30, 55)]
)
def test_once_the_books_are_open_a_mended_row_is_asked_about(
    admin, opened_first, mended, same, new
):
    if opened_first:
        open_books(admin)
    bring(admin, LOG)
    open_books(admin)
    question = "repeat-2025-04-01"
    assert "Ann has “+25 April” on 2025-04-01 already" in asked(admin, mended)[question]
    assert xp(only(admin, mended, dry_run=True, answers={question: "new"})[0])[0] == new
    for _twice in range(2):
        assert xp(only(admin, mended, answers={question: "same"})[0])[0] == same
    assert not Entry.objects.exclude(reverses=None).exists()


def test_once_the_books_are_open_a_row_that_has_gone_is_asked_about(admin):
    bring(admin, LOG)
    open_books(admin)
    shorter = LOG.replace("\n2025-04-01,Ann,25,April", "")
    assert "Ann has “+25 April” from this log" in asked(admin, shorter)["missing"]
    assert xp(only(admin, shorter, answers={"missing": "cancel"})[0]) == (5, 5)
    assert bring(admin, shorter)["new_entries"] == 0


def test_a_row_like_an_award_that_was_made_here_is_asked_about(cast, admin):
    cast.award(cast.chronicle.characters.get(), 3)
    today = timezone.localdate(timezone=cast.chronicle.zone)
    assert list(asked(admin, f"Date,Name,XP,Reason\n{today},Ann,3,Court")) == [f"repeat-{today}"]


def test_a_mended_history_replaces_its_entries(cast):
    file = sample("foundry.json")
    bring(cast.admin, file)
    only(cast.admin, file.replace("Winter court", "Yule court"), replace=True)
    awards = Entry.objects.unreversed().filter(reason__endswith="court")
    assert [x.reason for x in awards] == ["Yule court"]


def test_a_mended_log_takes_back_no_other_logs_rows(admin):
    bring(admin, LOG)
    bring(admin, "Date,Name,XP,Reason\n2025-03-15,Ann,-3,Brawl")
    assert xp(only(admin, MENDED, overlap="same")[0]) == (7.5, 4.5)


@pytest.mark.parametrize(
    ("row", "answer", "earned"),
    [
        (1, {"overlap": "same"}, 26),
        (1, {}, 30),
        (3, {"overlap": "same"}, 29),
        (3, {"replace": True}, 29),
    ],
)
def test_a_first_or_last_row_can_be_taken_out(admin, row, answer, earned):
    bring(admin, LOG)
    lines = LOG.splitlines()
    del lines[row]
    assert xp(only(admin, "\n".join(lines), **answer)[0])[0] == earned


def test_a_row_that_moves_to_another_name_leaves_the_first(admin):
    bring(admin, "Name,Auspex\nBob,1")
    bring(admin, LOG.replace("Ann,25", "Bob,25"))
    found = bring(admin, LOG, overlap="same")["characters"]
    assert {x["name"]: xp(x)[0] for x in found} == {"Ann": 30, "Bob": 0}


def test_replacing_a_roster_keeps_what_was_awarded_here(cast):
    bring(cast.admin, "Name,XP earned\nAnn,10")
    cast.award(cast.chronicle.characters.get(), 3)
    ann, warnings = only(cast.admin, "Name,XP earned\nAnn,20", replace=True)
    assert (xp(ann), "3 XP was entered here" in warnings) == ((23, 23), True)


def test_no_file_replaces_a_sheet_that_something_was_bought_for(cast):
    roster = "Name,Player,Clan,Auspex,XP earned\nAnn,pia,Toreador,0,10"
    bring(cast.admin, roster)
    open_period(cast)
    learn(cast.chronicle.characters.get(), "auspex", "heightened-senses")
    ann, warnings = only(cast.admin, roster.replace(",10", ",1"), replace=True)
    assert (xp(ann)[0], "no file replaces them" in warnings) == (10, True)

"""Each check, on books that are clean but for one thing."""

from datetime import UTC, datetime, timedelta

from rulebook.character.history import AWARD, EDIT, OPENING, PLAY, PURCHASE, REWRITE, SPEND, replay
from rulebook.character.sheet import BLANK
from rulebook.learning.audit.books import Books, Evidence, Line
from rulebook.learning.audit.checks import CHECKS
from rulebook.learning.prices import Terms
from tests.rulebook.sheets import LOTN, vampire

BRUJAH = vampire("brujah")
NEW_YEAR = datetime(2025, 1, 1, tzinfo=UTC)
BRAWL = {"skill:brawl": [0, 1]}
TERMS = Terms(rating=1, price="skill", rate=300, times=1)
BLANK_LINE = Line(0, "", 0, {}, "", {}, None, [], "", NEW_YEAR, "Sam", False, None)


def entry(kind, xp=0, reason="Because", day=0, **more):
    at = NEW_YEAR + timedelta(day)
    return BLANK_LINE._replace(kind=kind, xp=xp * 100, reason=reason, at=at, **more)


def purchase(xp=-3, changes=BRAWL, terms=TERMS):
    return entry(PURCHASE, xp, "Brawl 1", changes=changes, terms=terms)


def findings(*entries, sheet=None):
    """The opening sheet is entry 1, so these are numbered from 2. Each purchase has a request."""
    opening = entry(OPENING, changes=BLANK.changes_to(BRUJAH))
    lines = [x._replace(number=n) for n, x in enumerate((opening, *entries), start=1)]
    evidence = {
        x.number: Evidence("skill:brawl", "", x.terms, "", True, None, None, False, None)
        for x in lines
        if x.kind == PURCHASE
    }
    books = Books(sheet or replay(x.changes for x in lines), lines, evidence)
    return [
        (code, [x.number for x in behind])
        for code, check in CHECKS.items()
        for _message, behind in check(books, LOTN)
    ]


def test_xp_that_was_earned_and_spent_at_its_price_is_clean():
    assert findings(entry(AWARD, 3), purchase()) == []


def test_spending_before_earning_is_overspending():
    assert findings(purchase(), entry(AWARD, 3)) == [("overspent", [2])]


def test_imported_history_need_only_add_up_in_the_end():
    imported = {"opening": True}
    assert findings(entry(SPEND, -3, facts=imported), entry(AWARD, 3, facts=imported)) == []


def test_paying_other_than_the_price_is_found():
    assert findings(entry(AWARD, 3), purchase(xp=-2)) == [("price-mismatch", [3])]


def test_a_reversal_must_move_what_its_original_did():
    assert findings(entry(AWARD, 3), entry(AWARD, -2, reverses=2)) == [("price-mismatch", [2, 3])]


def test_a_dot_with_no_entry_is_found():
    assert findings(sheet=BRUJAH.after(BRAWL)) == [("dots-unaccounted", [])]


def test_an_entry_may_change_only_what_its_kind_may():
    two_skills = BRAWL | {"skill:occult": [0, 1]}
    assert findings(entry(AWARD, 3), purchase(changes=two_skills)) == [("dots-unaccounted", [3])]
    assert findings(entry(PLAY, changes=BRAWL)) == [("dots-unaccounted", [2])]


def test_a_direct_edit_is_listed_and_may_leave_an_illegal_sheet():
    edit = entry(EDIT, changes={"power:prowess": [0, 1]})
    assert findings(edit) == [("illegal-sheet", []), ("override", [2])]


def test_a_dot_that_needed_a_teacher_and_had_none_is_found():
    taught = Terms(rating=1, price="skill", rate=300, times=1, teacher=True)
    assert findings(entry(AWARD, 3), purchase(terms=taught)) == [("missing-evidence", [3])]


def test_an_award_to_oneself_is_found_unless_others_shared_it():
    assert findings(entry(AWARD, 3, own=True)) == [("self-approved", [2])]
    assert findings(entry(AWARD, 3, own=True, facts={"among": 5})) == []


def test_the_cap_counts_by_the_month():
    def award(day):
        return entry(AWARD, 3, day=day, facts={"cap": 500})

    assert findings(award(day=0), award(day=30)) == [("over-cap", [3])]
    assert findings(award(day=0), award(day=31)) == []


def test_an_award_that_repeats_another_or_a_check_in_is_found():
    check_in = entry(AWARD, 3, "Elysium", facts={"game": "1"})
    by_hand = entry(AWARD, 3, "Attended the Elysium", day=2)
    assert findings(by_hand, by_hand) == [("duplicate-award", [2, 3])]
    assert findings(check_in, by_hand) == [("duplicate-award", [2, 3])]
    assert findings(check_in, entry(AWARD, 3, "A fine costume", day=2)) == []


def test_a_purchase_must_give_the_rating_that_it_was_priced_for():
    two_dots = purchase(changes={"skill:brawl": [0, 2]})
    assert ("price-mismatch", [3]) in findings(entry(AWARD, 3), two_dots)


def test_a_rewrite_must_refund_what_was_spent():
    assert ("price-mismatch", [4]) in findings(entry(AWARD, 3), purchase(), entry(REWRITE, 2))
    assert ("price-mismatch", [4]) not in findings(entry(AWARD, 3), purchase(), entry(REWRITE, 3))

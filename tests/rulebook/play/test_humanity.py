from rulebook.play import moves
from rulebook.play.challenges import Attempt, costs_humanity
from rulebook.play.humanity import change, remorse
from tests.rulebook.sheets import LOTN, vampire


def test_remorse_clears_stains_whether_or_not_it_is_passed():
    brujah = vampire("brujah", humanity=7)
    for passed in (True, False):
        move = remorse(brujah, passed).move
        assert moves.make(LOTN, brujah, {"stains": 3}, move).changes == {"stains": -3}


def test_only_failed_remorse_costs_humanity():
    brujah = vampire("brujah", humanity=7)
    assert not remorse(brujah, passed=True).loses_humanity
    assert remorse(brujah, passed=False).loses_humanity


def test_humanity_is_lost_a_dot_at_a_time():
    assert change(vampire("brujah", humanity=7), -1) == {"humanity": [7, 6]}


def test_humanity_goes_no_lower_than_nothing():
    wight = vampire("brujah", humanity=0)
    assert change(wight, -1) == {}
    assert not remorse(wight, passed=False).loses_humanity


def test_only_a_failed_breaking_point_costs_humanity():
    assert costs_humanity(Attempt(breaking_point=4), succeeded=False)
    assert not costs_humanity(Attempt(breaking_point=4), succeeded=True)
    assert not costs_humanity(Attempt(traits=["attribute:wits"]), succeeded=False)

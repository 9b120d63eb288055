"""House `clash_by`: a Clash of Wills is thrown by hand, as a challenge between the same pools."""

import pytest

from chronicles.services.chronicles import change_chronicle
from tests.cast import Api, signed_in
from tests.conflicts.night import how_it_ended


@pytest.fixture
def staff(night):
    change_chronicle(night.admin, house_rules={"clash_by": "throw"})
    return Api(night.storyteller)


def sides(*pairs):
    return [{"character": who, "basis": {"dots": dots}} for who, dots in pairs]


@pytest.mark.parametrize(
    ("throw", "dots", "first_wins"),
    [("win", 1, True), ("loss", 5, False), ("tie", 4, True), ("tie", 3, False), ("tie", 2, False)],
)
def test_a_tie_goes_to_the_higher_pool_and_then_to_the_defender(
    night, staff, throw, dots, first_wins
):
    both = sides((night.isolde, dots), (night.mateo, 3))
    clash = staff.post("clashes/", contestants=both, throw=throw).json()
    assert clash["winner"] == str((night.isolde if first_wins else night.mateo).pk)


def test_each_winner_meets_the_next_and_an_old_page_throws_nothing(night, staff):
    three = sides((night.isolde, 4), (night.mateo, 2), (night.wren, 3))
    preview = staff.post("clashes/preview/", contestants=three).json()["contestants"]
    assert [x["chance"] for x in preview] == pytest.approx([4 / 9, 1 / 9, 4 / 9])
    clash = staff.post("clashes/", contestants=three, wait=True).json()["id"]
    browser = signed_in(night.storyteller)
    shown = "\n".join(browser.get(night.url("clash", clash)).context["lines"])
    for _twice in range(2):
        browser.post(night.url("settle-clash", clash), {"outcome": "loss", "shown": shown})
    page = browser.get(night.url("clash", clash))
    assert [x.character for x in page.context["tied"]] == [night.mateo, night.wren]
    late = staff.post(f"clashes/{clash}/side/", character=night.mateo, aware=True, willpower=True)
    assert late.status_code == 409
    done = staff.post(f"clashes/{clash}/settle/", throw="tie").json()
    assert done["winner"] == str(night.wren.pk)


def test_the_later_power_starts_it_and_an_undo_offers_it_afresh(night, staff):
    first = night.dominate(night.isolde, night.jenny)
    night.dominate(night.mateo, night.jenny)
    staff.post(f"clashes/{night.offers()[0].pk}/settle/", throw="win")
    assert how_it_ended(first) == "clash"
    night.undo()
    again = staff.post(f"clashes/{night.offers()[0].pk}/settle/", throw="loss").json()
    assert again["winner"] == str(night.isolde.pk)


def test_the_server_throws_to_the_end_and_takes_no_dice(night, staff):
    three = sides((night.isolde, 4), (night.mateo, 2), (night.wren, 3))
    clash = staff.post("clashes/", contestants=three).json()
    assert (clash["status"], clash["rounds"]) == ("decided", [])
    scores = [{"character": x["character"], "successes": 1} for x in three]
    assert staff.post("clashes/", contestants=three, successes=scores).status_code == 400


def test_a_rolled_clash_takes_no_throw(night):
    both = sides((night.isolde, 4), (night.mateo, 2))
    assert Api(night.storyteller).post("clashes/", contestants=both, throw="win").status_code == 400

import pytest

from chronicles.core.errors import Conflict
from chronicles.core.shown import as_shown, check_shown


def difference(then, now):
    with pytest.raises(Conflict) as caught:
        check_shown(as_shown(then), now)
    return str(caught.value).removeprefix("This has changed since you saw it, so nothing was done.")


def test_only_the_difference_is_named():
    lines = ["Wits 2", "Notes:\r\nShy"]
    check_shown(as_shown(lines).replace("\n", "\r\n"), reversed(lines))  # as a browser sends it
    assert difference(lines, ["Wits 3", lines[1]]) == " You saw: Wits 2. Now: Wits 3."


def test_having_seen_nothing_differs_from_not_saying():
    check_shown(None, ["Wits 2"])
    assert difference([], ["Wits 2"]) == " Now: Wits 2."


def test_a_change_at_the_end_of_a_long_text_counts():
    assert len(difference(["a" * 9000 + "b"], ["a" * 9000 + "c"])) < 300


def test_a_long_difference_is_cut_short():
    assert difference([], range(50)) == " Now: 0; 1; 2; 3; 4; 5; and 44 more."

from random import Random

import pytest

from demo.sheets import deal_sheet
from rulebook.learning.allowances import counts
from tests.rulebook.sheets import LOTN, REQUIEM


def dealt(rules, clan):
    return deal_sheet(Random(1), rules, "vampire", clan)


def unmet(rules, sheet):
    return {count.part for count in counts(rules, sheet) if not count.met}


def with_disciplines(sheet, **dots):
    gone = {trait: 0 for trait in sheet.traits if trait.startswith("discipline:")}
    return sheet.with_ratings(gone | {f"discipline:{slug}": n for slug, n in dots.items()})


@pytest.mark.parametrize(
    ("rules", "clan"), [(LOTN, "ventrue"), (LOTN, "caitiff"), (REQUIEM, "daeva")]
)
def test_a_full_starting_sheet_meets_every_count(rules, clan):
    assert unmet(rules, dealt(rules, clan)) == set()


@pytest.mark.parametrize("rules", [LOTN, REQUIEM])
@pytest.mark.parametrize(
    ("trait", "part"),
    [
        ("attribute:stamina", "attribute"),
        ("skill:brawl", "skill"),
        ("background:herd", "advantage"),
        ("potency", "rest"),
        ("humanity", "rest"),
    ],
)
def test_one_dot_too_many_is_noticed(rules, trait, part):
    sheet = dealt(rules, "ventrue")
    assert unmet(rules, sheet.with_ratings({trait: sheet.rating(trait) + 1})) == {part}


@pytest.mark.parametrize(
    ("rules", "dots", "legal"),
    [
        (LOTN, {"dominate": 2, "presence": 1, "celerity": 1}, True),
        (LOTN, {"dominate": 3, "presence": 1}, True),
        (LOTN, {"dominate": 2, "presence": 2}, True),
        (LOTN, {"dominate": 4}, False),
        (LOTN, {"dominate": 2, "celerity": 2}, False),
        (LOTN, {"dominate": 1, "presence": 1, "fortitude": 1, "celerity": 1}, False),
        (REQUIEM, {"dominate": 2, "vigor": 1}, True),
        (REQUIEM, {"dominate": 1, "vigor": 2}, False),
    ],
)
def test_starting_disciplines(rules, dots, legal):
    sheet = with_disciplines(dealt(rules, "ventrue"), **dots)
    assert ("discipline" not in unmet(rules, sheet)) == legal


def test_two_dots_cannot_bring_two_second_level_powers():
    sheet = dealt(LOTN, "ventrue").with_ratings({"power:compel": 0, "power:domitors-favor": 1})
    assert unmet(LOTN, sheet) == {"power"}


def test_a_thin_blood_starts_with_no_disciplines():
    sheet = dealt(LOTN, "ventrue").after(
        {"clan": ["", "thin-blooded"], "potency": [1, 0], "generation": [0, 14]}
    )
    assert unmet(LOTN, sheet) == {"discipline"}

"""A chronicle's own powers and house rules are refused where their parts disagree."""

import pytest
from pydantic import ValidationError

from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.house import HouseRules


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"kind": "devotion", "discipline": None}, "needs prerequisite dots"),
        ({"discipline": None}, "Choose the Discipline"),
        ({"amalgam": {"discipline": "auspex", "dots": 2}}, "second, different Discipline"),
        ({"opposition": "contested"}, "Attribute that opposes"),
        ({"vitae": (3, 1)}, "least cost"),
    ],
)
def test_a_power(facts, said):
    with pytest.raises(ValidationError, match=said):
        Power(**{"slug": "ours", "name": "Ours", "discipline": "auspex"} | facts)


def test_the_generations_of_a_new_character():
    with pytest.raises(ValidationError, match="lowest generation"):
        HouseRules(lowest_generation=13, highest_generation=12)

"""How many specialties a sheet's Skills still bring."""

import pytest

from rulebook.character.sheet import Sheet
from rulebook.learning.listed import specialties_left
from rulebook.rulesets.rules import load


@pytest.mark.parametrize(
    ("merits", "left"),
    [([], 4), (["phenomenal"], 4), (["phenom"], 7), (["phenom", "phenom-science"], 9)],
)
def test_each_copy_of_phenom_doubles_one_skills_specialties(merits, left):
    traits = {"skill:crafts": 3, "skill:science": 2, "specialty:pottery-crafts": 1}
    traits |= {f"merit:{slug}": 1 for slug in merits}
    assert specialties_left(load("lotn"), Sheet(traits=traits)) == left

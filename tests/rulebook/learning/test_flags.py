"""What an approver is told to look at, and what no sheet may hold."""

import pytest

from rulebook.character.sheet import MAX_TRAITS, faults
from rulebook.learning.creation import domitor_flags, rewrite_flags
from rulebook.learning.legality import breaches
from tests.rulebook.sheets import LOTN, codes, creature, vampire


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({"generation": 13}, {"generation": 11}, "generation is lower"),
        ({"flaw:enemy": 2}, {"flaw:enemy": 1}, "lowered or gone"),
    ],
)
def test_a_rewrite_that_undoes_a_setback_is_flagged(before, after, said):
    old = vampire("brujah", traits=before)
    (flag,) = rewrite_flags(LOTN, old, vampire("brujah", traits=after))
    assert (flag.code, said in flag.message) == ("regained", True)
    assert list(rewrite_flags(LOTN, old, old)) == []


@pytest.mark.parametrize(
    ("clan", "in_play", "said"), [("brujah", False, "dead or retired"), ("ventrue", True, "clan")]
)
def test_a_ghouls_domitor_is_in_play_and_of_her_clan(clan, in_play, said):
    (flag,) = domitor_flags(LOTN, creature("ghoul", "brujah"), vampire(clan), in_play)
    assert said in flag.message


def test_a_merit_above_its_highest_rating_is_a_breach():
    sheet = vampire("brujah", traits={"merit:iron-gullet": 4})
    assert codes(breaches(LOTN, sheet).values()) == {"max-dots"}


@pytest.mark.parametrize(
    ("traits", "field"),
    [
        ({"predator_type:siren": 1, "predator_type:sandman": 1}, "predator_type"),
        ({f"merit:own-{n}": 1 for n in range(MAX_TRAITS)}, "traits"),
    ],
)
def test_a_sheet_that_cannot_be_is_named_by_its_field(traits, field):
    assert list(dict(faults(LOTN, vampire("brujah", traits=traits)))) == [field]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.models import Character
from rulebook.core.typed_traits import read_traits, write_traits
from tests.exchange.bring import only, xlsx
from tests.rulebook.sheets import LOTN
from web.sheets.forms.traits import TraitsField

THREE = {"Resources": 3, "Haven": 2, "Herd": 2}
TYPED = [
    ("background", "Resources 3, Haven 2, Herd 2", THREE),
    ("background", "Resources 3, Haven 2\nHerd ●●○", THREE),
    ("background", "Resources (3); Haven [2] / Herd x2;", THREE),
    ("background", "Resources 3 Haven 2 and Herd: 2.", THREE),
    ("background", "- Resources 3 dots\n• Haven(2)\n●● Herd", THREE),
    ("background", "Resources ***, Haven (●●), Herd 2/5", THREE),
    ("background", "Haven (2)", {"Haven": 2}),
    ("background", "Haven 7", {"Haven": 7}),
    ("background", "Contacts: Precinct 9", {"Contacts: Precinct 9": 1}),
    ("background", "Contacts - Precinct 9", {"Contacts - Precinct 9": 1}),
    ("background", "Contacts (Precinct 3)", {"Contacts (Precinct 3)": 1}),
    ("background", "Contacts: Precinct 9 2", {"Contacts: Precinct 9": 2}),
    ("background", "Contacts 2: Precinct 9", {"Contacts: Precinct 9": 2}),
    ("background", "Contacts: Precinct 9, Haven 2", {"Contacts: Precinct 9": 1, "Haven": 2}),
    ("background", "Contacts: Police, Press 2", {"Contacts: Police, Press": 2}),
    ("background", "Allies, police 2", {"Allies, police": 2}),
    ("merit", "Iron Gullet, Cloak and Dagger 2", {"Iron Gullet": 1, "Cloak and Dagger": 2}),
    ("specialty", "Occult: Area 51", {"Occult: Area 51": 1}),
    (
        "specialty",
        "Drive: Formula 3, Brawl: Grappling",
        {"Drive: Formula 3": 1, "Brawl: Grappling": 1},
    ),
    ("specialty", "Knives 1", {"Knives": 1}),
]


@pytest.mark.parametrize(("kind", "text", "traits"), TYPED)
def test_the_form_reads_traits_as_people_type_them(kind, text, traits):
    assert dict(TraitsField(LOTN, Character(), kind).clean(text).values()) == traits


def test_a_roster_reads_them_as_the_form_does(requiem):
    backgrounds = "Contacts: Precinct 9, Haven (2)"
    specialty = "Occult: Area 51"
    rows = [["Name", "Backgrounds", "Specialties"], ["Ann", backgrounds, specialty]]
    ann, _warnings = only(requiem.admin, xlsx(Roster=rows))
    assert ann["backgrounds"] == {"contacts-precinct-9": 1, "haven": 2}
    assert ann["specialties"] == {"occult-area-51": 1}


NAMES = st.text("Ab 129,;:()-/&●x", min_size=1, max_size=12).map(lambda x: " ".join(x.split()))


@given(
    st.lists(st.tuples(NAMES.filter(bool), st.integers(1, 10)), max_size=3),
    st.sampled_from(["merit", "specialty"]),
)
def test_what_a_sheet_holds_reads_back_unchanged(traits, kind):
    assert read_traits("\n".join(write_traits(traits, kind)), kind) == sorted(traits)

import pytest
from django.utils.text import slugify
from pydantic import ValidationError

from rulebook.character.figures import health_boxes
from rulebook.character.sheet import known_powers
from rulebook.character.trackers import trackers
from rulebook.rulesets.catalogue import Power
from tests.rulebook.sheets import LOTN, REQUIEM, vampire


@pytest.mark.parametrize("rules", [LOTN, REQUIEM], ids=["lotn", "requiem"])
def test_every_entry_has_its_names_slug_and_refers_only_to_what_exists(rules):
    for listing in (*rules.clans.values(), *rules.disciplines.values(), *rules.powers.values()):
        assert listing.slug == slugify(listing.name)
        assert list(rules.faults(listing)) == []


def test_the_whole_catalogues_are_there():
    assert (len(LOTN.clans), len(LOTN.disciplines), len(LOTN.powers)) == (16, 12, 136)
    assert (len(REQUIEM.clans), len(REQUIEM.disciplines), len(REQUIEM.powers)) == (5, 12, 87)


def test_a_power_cannot_lead_to_itself():
    circular = LOTN.powers["compel"].model_copy(
        update={"prerequisite_powers": (("conditioning",),)}
    )
    assert [field for field, _ in LOTN.faults(circular)] == ["prerequisite_powers"]


def test_a_made_up_duration_is_refused():
    with pytest.raises(ValidationError):
        Power(slug="x", name="X", discipline="auspex", duration="a while")


def test_in_requiem_dots_bring_every_power_up_to_them():
    mekhet = vampire("mekhet", REQUIEM, auspex=2)
    known = [power.slug for power in known_powers(REQUIEM, mekhet)]
    assert known == ["beasts-hackles", "uncanny-perception"]


def test_trackers_are_derived_from_the_sheet():
    ventrue = vampire("ventrue", REQUIEM, stamina=2, resilience=1, resolve=3, potency=5)
    most = {
        slug: tracker.maximum
        for slug, tracker in trackers(REQUIEM, ventrue, health_boxes(REQUIEM, ventrue)).items()
    }
    assert most == {"health": 8, "willpower": 4, "vitae": 15}
    brujah = vampire("brujah", stamina=2)
    most = {
        slug: t.maximum for slug, t in trackers(LOTN, brujah, health_boxes(LOTN, brujah)).items()
    }
    assert most == {"health": 5, "willpower": 2, "hunger": 5, "stains": 10}

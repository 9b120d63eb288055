"""What a power's entry decides on game night."""

import pytest

from conflicts.services import activations
from rulebook.play.natures import losers_fate
from tests.cast import Api
from web.chronicle.forms.catalogue import PowerForm


def test_a_chronicle_says_what_its_powers_oppose(night):
    api = Api(night.storyteller)
    facts = {"discipline": "dominate", "level": 1}
    assert api.post("powers/", name="Obey", **facts).json()["natures"] == ["command"]
    assert api.post("powers/", name="Blur", natures=["mask"], **facts).json()["natures"] == ["mask"]
    assert api.post("powers/", name="Odd", natures=["odd"], **facts).status_code == 400
    assert api.patch("powers/mesmerize/", natures=[]).json()["natures"] == []
    assert api.patch("powers/mesmerize/", natures=None).json()["natures"] == ["command"]


def test_the_form_stores_natures_only_once_they_are_changed(night):
    def facts(natures):
        data = {"name": "Mesmerize", "kind": "power", "level": 2, "xp": 0, "rouse_checks": 1}
        data |= {"optional_rouse_checks": 0, "stains": 0}
        form = PowerForm(data | {"natures": natures}, night.rules, night.rules.powers["mesmerize"])
        assert form.is_valid(), form.errors
        return form.facts()

    assert "natures" not in facts(["command"])
    assert facts(["memory"])["natures"] == ["memory"]


@pytest.mark.parametrize(
    ("result", "worked"),
    [({"succeeded": False}, False), ({"successes": 4}, False), ({"successes": 5}, True)],
)
def test_a_rite_waits_for_the_result_from_the_table(requiem, result, worked):
    acolyte = requiem.vampire("Acolyte", "mekhet", requiem.player, cruac=2)
    acolyte.traits["power:the-hydras-vitae"] = 1
    acolyte.save()
    rite = requiem.use(acolyte, "the-hydras-vitae", by=requiem.player, scene=None)
    assert rite.status == "pending"
    assert activations.allow(requiem.storyteller, rite, **result).succeeded is worked


def test_what_becomes_of_a_power_that_loses():
    assert losers_fate(["command"], ["command"], rivals=True) == "ends"
    assert losers_fate(["command"], ["command"], rivals=False) == "stands"
    assert losers_fate(["sense"], ["hiding"], rivals=False) == "pierced"


def test_a_player_reads_their_own_powers_with_pools(requiem):
    api = Api(requiem.player)
    found = api.get(f"characters/{requiem.isolde.pk}/powers/").json()["results"]
    mesmerize = next(x for x in found if x["slug"] == "mesmerize")
    assert (mesmerize["pool"], mesmerize["vitae"]) == (8, [0, 0])
    assert api.get(f"characters/{requiem.mateo.pk}/powers/").status_code == 404

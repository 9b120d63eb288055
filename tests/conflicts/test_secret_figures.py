"""A secret counts in every ruling, and stays out of her own figures."""

import pytest
from django.contrib.messages import get_messages

from conflicts.services import effects, trackers
from tests.cast import Api, signed_in
from tests.conflicts.figures import held, hex_on, joins, own_power, sheet


def test_its_user_is_not_told_what_befell_her_target(night):
    witch = joins(night, "Witch", night.other, blood_sorcery=["cauldron-of-blood"])
    night.use(witch, "cauldron-of-blood", night.jenny, throw="win")
    assert held(night.storyteller, night.jenny) == ["impaired"]
    assert Api(night.other).get("activations/").json()["results"][0]["changes"] == []


@pytest.mark.parametrize("button", ["rouse", "surge", "mend"])
def test_what_her_own_button_tells_her_names_no_secret(night, button):
    slug = own_power(
        night,
        modifiers=[{"on": "target", "changes": "immunity", "to": "prone"}],
        outcomes=[{"on": "target", "at": "rouse", "condition": x} for x in ("prone", "weakened")],
    )
    effects.add_effect(night.storyteller, night.isolde, user=night.selene, power=slug)
    trackers.wound(night.storyteller, night.isolde, 1, "normal")
    reply = signed_in(night.player).post(night.url(button, night.isolde.pk))
    (told,) = map(str, get_messages(reply.wsgi_request))
    assert told.endswith(" · Weakened")
    assert "Hex" not in told
    assert "immune to Prone, by Hex, Weakened · Isolde: " in night.last_deed().text


def test_a_secret_modifier_settles_her_challenge_and_is_not_in_her_pool(night):
    hex_on(night, night.isolde, {"changes": "pool", "by": -5})
    edge = {"character": night.isolde.pk, "target": night.mateo.pk, "throw": "tie"}
    asked = Api(night.player).post(
        "challenges/propose/", **edge, traits=["resolve"], against=["wits"]
    )
    path = f"challenges/{asked.json()['id']}/"
    Api(night.other).post(f"{path}agree/")
    hers, true = (Api(x).get(path).json() for x in (night.player, night.storyteller))
    assert (hers["pool"], true["pool"], hers["succeeded"]) == (3, -2, False)
    pages = [
        night.url("tonight"),
        night.url("sheet", night.isolde.pk),
        night.url("challenge", hers["id"]),
    ]
    assert not any("Hex" in signed_in(night.player).get(x).text for x in pages)


def test_her_dice_do_not_give_a_secret_modifier_away(requiem):
    slug = own_power(
        requiem, discipline="nightmare", modifiers=[{"on": "target", "changes": "pool", "by": 6}]
    )
    effects.add_effect(requiem.storyteller, requiem.isolde, power=slug)
    hers = (
        Api(requiem.player)
        .post("challenges/propose/", character=requiem.isolde.pk, traits=["resolve"])
        .json()
    )
    true = Api(requiem.storyteller).get(f"challenges/{hers['id']}/").json()
    first_rolls = [len(x["dice"]) - x["dice"].count(10) for x in (hers, true)]
    assert (first_rolls, hers["successes"]) == ([3, 9], true["successes"])


@pytest.mark.parametrize(("revealed", "known"), [(False, 4), (True, 6)])
def test_secret_health_counts_and_her_own_screen_leaves_it_out(night, revealed, known):
    hex_on(night, night.isolde, {"changes": "health", "by": 2}, revealed=revealed)
    assert [sheet(x, night.isolde)["health"] for x in (night.storyteller, night.player)] == [
        6,
        known,
    ]
    Api(night.player).patch(f"characters/{night.isolde.pk}/", health=known - 1)
    assert sheet(night.storyteller, night.isolde)["health"] == 5
    trackers.wound(night.storyteller, night.isolde, 5, "normal")
    assert held(night.storyteller, night.isolde) == []


def test_a_secret_immunity_is_in_no_refusal_or_report_of_hers(night):
    hex_on(night, night.isolde, {"changes": "immunity", "to": "frightened"})
    ogre = joins(night, "Ogre", presence=["dread-gaze"])
    night.use(ogre, "dread-gaze", night.isolde, throw="win", openly=True)
    assert "by Hex" in night.last_deed().text
    assert "Hex" not in Api(night.player).get("activations/").text
    given = Api(night.player).post(
        f"characters/{night.isolde.pk}/conditions/", condition="frightened"
    )
    assert given.status_code == 201

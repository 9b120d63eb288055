"""A figure is the same by every way to it, and its words give no secret away."""

import pytest

from chronicles.core.errors import Refused
from conflicts.models import Effect
from conflicts.services import activations, effects, trackers
from conflicts.services.challenges import settle_challenge
from tests.cast import signed_in
from tests.conflicts.figures import attack, held, joins, own_power

SWARM = "a-swarm-takes-the-shot-a-rouse-check"


def tonight(night, member):
    return signed_in(member).get(night.url("tonight")).text


@pytest.mark.parametrize(
    ("lasts", "own"), [("instant", None), ("scene", "hours:1"), ("scene", "until-ended")]
)
@pytest.mark.parametrize("openly", [False, True])
def test_an_unnoticed_condition_is_as_secret_as_its_power_however_long_it_lasts(
    requiem, lasts, own, openly
):
    gives = {"on": "target", "condition": "charmed", "duration": own}
    slug = own_power(requiem, discipline="majesty", duration=lasts, outcomes=[gives])
    requiem.use(requiem.selene, slug, requiem.mateo, openly=openly, override="Hers")
    assert held(requiem.storyteller, requiem.mateo) == ["charmed"]
    assert bool(held(requiem.other, requiem.mateo)) == openly
    assert ("Charmed" in tonight(requiem, requiem.other)) == openly
    requiem.undo()
    assert not held(requiem.storyteller, requiem.mateo)


def test_a_secret_condition_with_its_own_duration_can_be_told(requiem):
    gives = {"on": "target", "condition": "charmed", "duration": "hours:1"}
    slug = own_power(requiem, discipline="majesty", outcomes=[gives])
    effects.add_effect(requiem.storyteller, requiem.mateo, power=slug)
    assert not held(requiem.other, requiem.mateo)
    effects.reveal_effect(requiem.storyteller, Effect.objects.get(power="charmed"))
    assert held(requiem.other, requiem.mateo) == ["charmed"]


def test_what_her_effect_does_to_another_does_not_tell_her_who_is_alive(night):
    reaper = joins(night, "Reaper", night.other, oblivion=["aura-of-decay"])
    night.use(reaper, "aura-of-decay", night.jenny)
    phone = tonight(night, night.other)
    assert "Aura of Decay" in phone
    assert "Weakened" not in phone


def test_a_defence_costs_its_rouse_check_against_a_power_as_against_a_shot(night):
    gunman = joins(night, "Gunman", night.player, celerity=["bulletstorm"])
    hive = joins(night, "Hive", night.other, animalism=["unliving-hive"])
    night.use(hive, "unliving-hive", override="Always on")
    use = night.use(gunman, "bulletstorm", hive, throw="win", ticks=[SWARM])
    assert not use.succeeded
    assert use.aims.get().changes == ["a Rouse check"]

    trackers.set_trackers(night.storyteller, hive, {"hunger": 5})
    asked = night.use(gunman, "bulletstorm", hive, by=night.player, openly=True, throw="win")
    with pytest.raises(Refused):
        activations.agree(night.other, asked, ticks=[SWARM])


def test_a_power_on_herself_and_on_another_counts_once_for_her(night):
    slug = own_power(night, modifiers=[{"changes": "health", "by": 2}])
    before = night.level(night.selene, "health")
    for target in (night.selene, night.jenny):
        night.use(night.selene, slug, target, override="Hers")
    assert night.level(night.selene, "health") == before + 2


def test_her_phone_names_each_kind_of_damage_that_she_took(night):
    modifiers = [
        {"changes": "aggravated"},
        {"changes": "damage", "by": 1},
        {"changes": "aggravated-eased", "by": 1},
    ]
    slug = own_power(night, modifiers=modifiers)
    for who in (night.selene, night.isolde):
        night.use(who, slug, override="Hers")
    attack(night, night.selene, night.isolde, succeeded=True)
    assert night.person(night.isolde).wounds.damage == {"normal": 1, "aggravated": 1}
    assert "hit you: 2 aggravated" not in tonight(night, night.player)
    assert "hit you: 1 " in tonight(night, night.player)


def test_one_who_is_immune_to_frenzy_does_not_fall_into_it(night):
    slug = own_power(night, modifiers=[{"changes": "immunity", "to": "frenzy"}])
    night.use(night.isolde, slug, override="Hers")
    settle_challenge(night.storyteller, night.isolde, frenzy=True, throw="loss")
    assert not held(night.storyteller, night.isolde)
    assert "immune to Frenzy, by Hex" in night.last_deed().text


def test_wounds_do_not_injure_one_who_is_immune_to_that(night):
    trackers.wound(night.storyteller, night.isolde, 3, "normal")
    assert night.person(night.isolde).hindrance == "Injured"
    slug = own_power(night, modifiers=[{"changes": "immunity", "to": "injured"}])
    night.use(night.isolde, slug, override="Hers")
    assert not night.person(night.isolde).hindrance

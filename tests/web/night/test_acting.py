"""One way to act, as plain forms, and two players who settle a power between them."""

import html
import re

import pytest

from chronicles.core.errors import Conflict
from conflicts.models import Activation, Challenge
from conflicts.services import activations, chance, conditions, items, scenes
from conflicts.services.challenges import settle_challenge
from conflicts.services.trackers import set_trackers
from tests.cast import Api, signed_in
from tests.rulebook.dice import Loaded


def address(night, character, *targets, **what):
    named = "".join(f"&{name}={x}" for name, x in what.items())
    aimed = "".join(f"&target={x.pk}" for x in targets)
    return f"{night.url('act')}?character={character.pk}{named}{aimed}"


def hidden_fields(page):
    found = re.findall(r'type="hidden" name="(shown|drawn|had_attention)" value="([^"]*)"', page)
    return {name: html.unescape(x) for name, x in found}


def tonight(night, member):
    return html.unescape(signed_in(member).get(night.url("tonight")).text)


def claim(night, *targets, power="entrancement", throw="win", **more):
    targets = targets or [night.mateo]
    return night.use(
        night.isolde, power, *targets, by=night.player, openly=True, throw=throw, **more
    )


@pytest.mark.parametrize(("throw", "worked"), [("win", True), ("loss", False)])
def test_a_throw_that_the_target_agrees_to_settles_the_power(night, throw, worked):
    facts = {"character": night.isolde, "power": "entrancement", "targets": [night.mateo]}
    asked = Api(night.player).post("activations/", **facts, openly=True, throw=throw).json()
    assert (asked["status"], night.effects()) == ("pending", [])
    assert Api(night.player).post(f"activations/{asked['id']}/agree/").status_code == 403
    agreed = Api(night.other).post(f"activations/{asked['id']}/agree/").json()
    assert (agreed["status"], agreed["succeeded"]) == ("done", worked)
    assert night.effects() == ([("entrancement", "Isolde", "Mateo")] if worked else [])
    assert Api(night.other).post(f"activations/{asked['id']}/agree/").status_code == 409


@pytest.mark.parametrize(("openly", "on_another"), [(False, True), (True, False)])
def test_a_player_gives_no_throw_that_nobody_has_to_agree_to(night, openly, on_another):
    facts = {"character": night.isolde, "power": "entrancement", "openly": openly, "throw": "win"}
    target = night.mateo if on_another else night.isolde
    assert Api(night.player).post("activations/", targets=[target], **facts).status_code == 403


def test_every_target_has_to_answer_and_one_who_relents_loses_the_throw(night):
    asked = claim(night, night.mateo, night.wren, throw="loss")
    assert activations.agree(night.other, asked).status == "pending"
    assert "You have answered" in tonight(night, night.other)
    assert activations.relent(night.watcher, asked).status == "done"
    assert night.effects() == [("entrancement", "Isolde", "Wren")]


def test_a_disputed_throw_goes_to_a_storyteller(night):
    asked = claim(night)
    assert ">Agree<" in tonight(night, night.storyteller)
    signed_in(night.other).post(night.url("dispute-power", asked.pk))
    assert "Waiting for a ruling" in tonight(night, night.player)
    card = tonight(night, night.storyteller)
    assert ("(disagrees)" in card, ">Agree<" in card, ">Lost<" in card) == (True, False, True)
    assert activations.allow(night.storyteller, asked, throw="loss").succeeded is False


def test_a_target_cannot_agree_to_a_throw_that_was_never_given(night):
    asked = claim(night, throw=None)
    with pytest.raises(Conflict, match="No throw was given"):
        activations.agree(night.other, asked)
    assert asked.aims.get().agrees is None
    assert ">Relent<" in tonight(night, night.other)


@pytest.mark.parametrize("since", ["starved", "left"])
def test_what_has_changed_since_a_claim_is_left_to_staff_and_not_told(night, since):
    asked = claim(night, power="mesmerize", had_attention=True)
    if since == "starved":
        set_trackers(night.storyteller, night.isolde, {"hunger": 5})
    else:
        scenes.leave_scene(night.player, night.scene, night.isolde)
    assert activations.agree(night.other, asked).status == "pending"
    assert "Hunger 5" not in tonight(night, night.other)


def test_undoing_an_agreed_power_asks_its_target_again(night):
    asked = claim(night)
    activations.agree(night.other, asked)
    night.undo()
    assert night.effects() == []
    assert "Isolde won the throw." in tonight(night, night.other)
    assert activations.agree(night.other, asked).succeeded


def test_a_target_may_spend_willpower_as_she_agrees_to_a_roll(requiem, monkeypatch):
    monkeypatch.setattr(chance, "source", Loaded(*[1] * 30))
    before = requiem.level(requiem.mateo, "willpower")
    asked = claim(requiem, power="mesmerize", throw=None, had_attention=True)
    signed_in(requiem.other).post(requiem.url("agree-power", asked.pk), {"resist": "yes"})
    assert ["Willpower", 3] in asked.aims.get().terms
    assert requiem.level(requiem.mateo, "willpower") == before - 1

    set_trackers(requiem.storyteller, requiem.mateo, {"willpower": 0})
    again = claim(requiem, power="mesmerize", throw=None, had_attention=True)
    with pytest.raises(Conflict, match="no Willpower left"):
        activations.agree(requiem.other, again, resists=True)


@pytest.mark.parametrize(("button", "told"), [({"outcome": "win"}, True), ({}, False)])
def test_only_a_button_that_says_so_tells_the_target(night, button, told):
    url = address(night, night.isolde, night.mateo, power="entrancement")
    signed_in(night.player).post(url, button)
    assert Activation.objects.get().status == "pending"
    assert ("uses <strong>Entrancement" in tonight(night, night.other)) == told


def test_each_side_reads_an_attack_from_its_own_side(night):
    settle_challenge(night.storyteller, night.isolde, night.mateo, attack="brawl", throw="win")
    hers = tonight(night, night.player)
    assert ("You hit Mateo<" in hers, "1 normal" in hers) == (True, False)
    assert "Isolde hit you: 1 normal damage" in tonight(night, night.other)
    assert "Just now" not in tonight(night, night.watcher)


def test_a_headline_names_no_hidden_attacker_and_no_secret_power(night):
    night.dominate(night.isolde, night.mateo)
    assert "Just now" not in tonight(night, night.other)
    night.use(night.wren, "unseen-passage")
    settle_challenge(night.storyteller, night.wren, night.mateo, attack="brawl", throw="loss")
    page = tonight(night, night.other)
    assert ("Somebody missed you" in page, "Wren" in page) == (True, False)


def test_what_she_used_last_comes_first(night):
    def first_three():
        return re.findall(r'-option" href="[^"]+">([^<]+?) ?<', tonight(night, night.player))[:3]

    sabre = items.create_item(night.storyteller, night.isolde, name="Sabre", gear=["reach"])
    assert first_three() == ["Compel", "Mesmerize", "Forgetful Mind"]
    night.use(night.isolde, "entrancement", night.jenny)
    assert first_three() == ["Entrancement", "Compel", "Mesmerize"]
    night.undo()
    blow = {"attack": "melee", "item": sabre, "throw": "loss"}
    settle_challenge(night.storyteller, night.isolde, night.mateo, **blow)
    assert first_three() == ["Sabre (Melee)", "Compel", "Mesmerize"]


@pytest.mark.parametrize("what", [{"power": "compel"}, {"attack": "brawl"}])
def test_nothing_is_decided_with_pools_that_were_not_shown(night, what):
    staff = signed_in(night.storyteller)
    url = address(night, night.isolde, night.mateo, **what)
    seen = hidden_fields(staff.get(url).text)
    conditions.add_condition(night.storyteller, night.isolde, "impaired")
    refused = staff.post(url, seen | {"outcome": "win"}).text
    assert "This has changed since you saw it" in refused
    assert Activation.objects.count() + Challenge.objects.count() == 0
    staff.post(url, hidden_fields(refused) | {"outcome": "win"})
    assert Activation.objects.count() + Challenge.objects.count() == 1


def test_a_power_that_nobody_resists_goes_straight_to_its_result(night):
    page = signed_in(night.player).get(address(night, night.isolde, power="awe")).text
    assert (">Use it<" in page, f"target={night.mateo.pk}" in page) == (True, True)


def test_more_targets_are_ticked_beside_the_first(night):
    url = address(night, night.isolde, night.jenny, power="entrancement")
    signed_in(night.storyteller).post(url, {"also": night.mateo.pk, "outcome": "win"})
    assert [target for _power, _user, target in night.effects()] == ["Jenny", "Mateo"]


def test_a_weapon_that_has_changed_hands_is_not_swapped_for_another(night):
    sabre = items.create_item(night.storyteller, night.isolde, name="Sabre", gear=["reach"])
    url = address(night, night.isolde, night.mateo, attack=f"melee:{sabre.number}")
    items.hand_over(night.storyteller, sabre, night.wren)
    page = signed_in(night.storyteller).post(url, {"outcome": "win"})
    assert ("no longer possible" in page.text, Challenge.objects.exists()) == (True, False)


def test_a_command_is_typed_with_the_result_and_stays_out_of_the_address(night):
    staff = signed_in(night.storyteller)
    url = address(night, night.isolde, night.jenny, power="mesmerize")
    form = hidden_fields(staff.get(url).text) | {"words": "Kneel"}
    assert "Kneel" not in staff.post(url, form | {"work-out": ""})["Location"]
    assert "“Kneel”" in staff.post(url, form | {"outcome": "win"}, follow=True).text


def test_two_contestants_are_removed_from_a_clash_at_once(night):
    who = [x.pk for x in (night.isolde, night.mateo, night.selene)]
    page = signed_in(night.storyteller).get(night.url("new-clash"), {"who": who, "drop": who[:2]})
    assert page.context["chosen"] == [night.selene]

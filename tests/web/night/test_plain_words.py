"""Game night explains its words where they are met, and leads on from every step."""

import html
from datetime import timedelta

from conflicts.services import combat, conditions, scenes
from conflicts.services.challenges import settle_challenge
from tests.cast import signed_in
from tests.web.night.test_acting import address, tonight


def read(member, url):
    return html.unescape(signed_in(member).get(url).text)


def test_a_phone_explains_its_buttons_and_her_conditions(night):
    conditions.add_condition(night.storyteller, night.isolde, "prone")
    page = tonight(night, night.player)
    for key in ("pool", "rouse-check", "frenzy", "count", "condition:prone"):
        assert (summary := night.player.rules.summary_of(key))
        assert summary in page


def test_whoever_runs_a_scene_can_read_a_condition_before_giving_it(night):
    page = read(night.storyteller, night.url("scene-person", night.scene.pk, night.isolde.pk))
    assert "You are reeling" in page


def test_only_whoever_acts_is_told_that_it_is_her_turn(night):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, night.mateo: 4})
    assert "Your turn" in tonight(night, night.player)
    assert "Your turn" not in tonight(night, night.other)


def test_a_test_against_a_difficulty_leads_to_a_storyteller(night):
    page = read(night.player, address(night, night.isolde, test="traits", nobody="on"))
    assert 'form="call"' in page
    assert f'<form id="call" method="post" action="{night.url("call-storyteller")}">' in page


def test_an_attack_outside_a_scene_leads_to_joining_one(night):
    scenes.end_scene(night.storyteller, night.scene)
    page = read(night.player, address(night, night.isolde, attack="brawl"))
    assert f'href="{night.url("join-scene")}"' in page


def test_a_power_that_is_always_on_offers_nothing_to_switch_on(night):
    page = read(night.other, address(night, night.mateo, power="resiliency"))
    assert "nothing to switch on" in page
    assert "Use it" not in page
    assert "Use it" in read(night.other, address(night, night.mateo, power="coagulate"))


def test_going_back_to_a_result_warns_that_it_would_be_recorded_again(night, clock):
    brawl = address(night, night.isolde, night.mateo, attack="brawl")
    assert "records it again" not in read(night.storyteller, brawl)
    settle_challenge(night.storyteller, night.isolde, night.mateo, attack="brawl", throw="win")
    assert "records it again" in read(night.storyteller, brawl)
    on_another = address(night, night.isolde, night.wren, attack="brawl")
    assert "records it again" not in read(night.storyteller, on_another)
    clock.shift(timedelta(minutes=2))
    assert "records it again" not in read(night.storyteller, brawl)


def test_the_same_power_in_the_next_turn_is_no_repeat(night):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9})
    night.dominate(night.isolde, night.mateo, throw="win")
    mesmerize = address(night, night.isolde, night.mateo, power="mesmerize")
    assert "records it again" in read(night.storyteller, mesmerize)
    combat.advance(night.storyteller, night.scene)
    assert "records it again" not in read(night.storyteller, mesmerize)


def test_a_target_is_told_what_each_answer_does(requiem):
    night = requiem
    night.use(
        night.isolde, "mesmerize", night.mateo, by=night.player, openly=True, had_attention=True
    )
    page = tonight(night, night.other)
    assert night.other.rules.powers["mesmerize"].summary in page
    assert "Agree lets the dice decide" in page

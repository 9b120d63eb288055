"""Who sees what in a scene. These tests have no database."""

from dataclasses import replace
from uuid import uuid4

import pytest

from characters.models import Character, Status
from chronicles.models import Chronicle, Member, Role
from conflicts.models import Attention, Condition, Effect
from conflicts.queries import board, perception
from conflicts.queries.snapshot import Order, Snapshot
from rulebook.play.combat import Count

CHRONICLE = Chronicle(ruleset="lotn")
PIA = Member(chronicle=CHRONICLE)
OTTO = Member(chronicle=CHRONICLE)
WES = Member(chronicle=CHRONICLE)
STORYTELLER = Member(chronicle=CHRONICLE, role=Role.STORYTELLER)
ISOLDE = Character(name="Isolde", player=PIA, listed=True)
MATEO = Character(name="Mateo", player=OTTO, listed=True)
WREN = Character(name="Wren", player=WES, listed=True)
ELYSIUM = uuid4()


def scene(*others, **facts):
    characters = {x.pk: x for x in (ISOLDE, MATEO, WREN, *others)}
    here = set(characters)
    return Snapshot(cast=here, characters=characters, present={ELYSIUM: here}, **facts)


def sees(snapshot, member):
    return [x.name for x in perception.present(snapshot, member, ELYSIUM)]


def knows_of(snapshot, member):
    return [(x.name, x.user.name) for x in perception.effects(snapshot, member)]


def veil(user=WREN, target=WREN):
    return Effect(name="Unseen Passage", user=user, target=target, obscuring=True, revealed=True)


def command(**facts):
    return Effect(name="Mesmerize", user=MATEO, target=ISOLDE, **facts)


def gaze(character, on, **facts):
    facts = {"scene_id": ELYSIUM, "began_by_id": uuid4(), **facts}
    return Attention(character=character, on=on, kind="gaze", **facts)


def test_one_who_is_obscured_is_seen_only_by_her_player_and_the_storytellers():
    snapshot = scene(effects=[veil()])
    assert sees(snapshot, PIA) == ["Isolde", "Mateo"]
    assert sees(snapshot, WES) == sees(snapshot, STORYTELLER) == ["Isolde", "Mateo", "Wren"]


def test_nobody_is_hidden_from_the_one_who_hides_her():
    snapshot = scene(effects=[veil(WREN, MATEO)])
    assert "Mateo" in sees(snapshot, WES)
    assert "Mateo" not in sees(snapshot, PIA)


def test_a_veil_is_pierced_for_its_seer_alone_and_a_second_one_still_hides():
    first = veil()
    snapshot = scene(effects=[first], piercings={(first.pk, ISOLDE.pk)})
    assert "Wren" in sees(snapshot, PIA)
    assert "Wren" not in sees(snapshot, OTTO)
    assert perception.seen_by(snapshot, STORYTELLER, WREN) == ["Isolde"]
    twice = replace(snapshot, effects=[first, veil()])
    assert "Wren" not in sees(twice, PIA)
    assert perception.seen_by(twice, STORYTELLER, WREN) == []


@pytest.mark.parametrize("facts", [{"listed": False}, {"listed": True, "status": Status.DEAD}])
def test_the_unlisted_and_the_dead_are_not_shown_to_other_players(facts):
    snapshot = scene(Character(name="Zed", player=OTTO, **facts))
    assert "Zed" not in sees(snapshot, PIA)
    assert "Zed" in sees(snapshot, OTTO)


def test_a_target_knows_of_an_effect_only_once_she_is_told():
    secret = scene(effects=[command()])
    assert knows_of(secret, PIA) == knows_of(secret, WES) == []
    assert knows_of(secret, OTTO) == [("Mesmerize", "Mateo")]
    assert knows_of(scene(effects=[command(revealed=True)]), PIA) == [("Mesmerize", "Mateo")]


@pytest.mark.parametrize(("belief", "known"), [("A whim", [("A whim", "Isolde")]), ("", [])])
def test_a_belief_takes_the_place_of_the_truth_for_the_target_alone(belief, known):
    effect = command(revealed=True)
    snapshot = scene(effects=[effect], beliefs={(ISOLDE.pk, effect.pk): belief})
    assert knows_of(snapshot, PIA) == known
    assert knows_of(snapshot, OTTO) == knows_of(snapshot, STORYTELLER) == [("Mesmerize", "Mateo")]


def test_a_player_is_not_told_that_a_rival_has_suspended_her_power():
    snapshot = scene(effects=[command(yielded_to_id=uuid4())])
    assert knows_of(snapshot, OTTO) == [("Mesmerize", "Mateo")]
    assert knows_of(snapshot, STORYTELLER) == []


def test_an_overdue_effect_runs_on_only_for_the_one_whose_count_has_not_passed_it():
    snapshot = scene(effects=[command(revealed=True, end_unseen_by_target=True)])
    assert knows_of(snapshot, PIA) == [("Mesmerize", "Mateo")]
    assert knows_of(snapshot, OTTO) == knows_of(snapshot, STORYTELLER) == []


def test_attention_is_known_to_its_parties_unless_it_is_secret_or_misremembered():
    link = gaze(MATEO, ISOLDE)
    snapshot = scene(attention=[link])
    assert perception.attention(snapshot, PIA) == perception.attention(snapshot, OTTO) == [link]
    assert perception.attention(snapshot, WES) == []
    altered = replace(snapshot, misremembered={(ISOLDE.pk, link.began_by_id)})
    assert perception.attention(altered, PIA) == []
    assert perception.attention(altered, OTTO) == [link]
    secret = scene(attention=[gaze(MATEO, ISOLDE, secret_from=ISOLDE)])
    assert perception.attention(secret, PIA) == []


def test_attention_does_not_give_away_one_who_is_hidden():
    snapshot = scene(attention=[gaze(WREN, ISOLDE)], effects=[veil()])
    assert perception.attention(snapshot, PIA) == []
    assert len(perception.attention(snapshot, WES)) == 1


def test_the_count_on_a_phone_skips_fighters_who_are_hidden_or_down():
    counts = {WREN.pk: 9, MATEO.pk: 7, ISOLDE.pk: 5}
    order = Order(uuid4(), Count(1, 9), "Elysium", "ACDEF", counts)
    snapshot = scene(effects=[veil()], orders={ELYSIUM: order})
    fight = board.fight_in(snapshot, PIA, ELYSIUM)
    assert (fight.now.count, fight.fighters) == (7, [MATEO, ISOLDE])
    assert board.fight_in(snapshot, STORYTELLER, ELYSIUM).now.count == 9
    felled = replace(snapshot, conditions=[Condition(character=MATEO, slug="torpor")])
    assert board.fight_in(felled, PIA, ELYSIUM).now.count == 5

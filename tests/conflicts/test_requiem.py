"""A Requiem fight: Defence through a turn, dodging, armour, ready weapons and secret Conditions."""

import pytest

from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from conflicts.models import Item
from conflicts.queries.states import initiatives
from conflicts.services import combat, dodging, effects, items, narrators
from tests.cast import Api, refusal_codes, signed_in
from tests.conflicts.test_challenges import propose, rate, settle, slugs


@pytest.fixture
def fight(requiem):
    """Mateo's Defence is 4."""
    rate(requiem, requiem.mateo, wits=2, dexterity=2, athletics=2)
    rate(requiem, requiem.isolde, strength=4, brawl=3)
    order = {requiem.wren: 15, requiem.isolde: 12, requiem.mateo: 8}
    combat.set_order(requiem.storyteller, requiem.scene, order)
    return requiem


def punch(night, who=None, route="", **fields):
    return settle(night, who or night.isolde, night.mateo, route, attack="brawl", **fields).json()


def defence(night):
    return punch(night, route="preview/")["opposing_pool"]


def defence_on_his_phone(night):
    page = signed_in(night.other).get(night.url("tonight"))
    return dict(page.context["people"][0].pools)["Defence"].size


def advance(night, counts):
    for _count in range(counts):
        combat.advance(night.storyteller, night.scene)


def wounds(night, who):
    return {kind: n for kind, n in night.person(who).wounds.damage.items() if n}


def test_defence_falls_with_each_attack_and_returns_with_undo_or_the_next_turn(fight):
    assert [punch(fight, successes=0)["pool"] for _each in range(2)] == [3, 4]
    assert (defence(fight), defence_on_his_phone(fight)) == (2, 2)
    fight.undo()
    assert defence(fight) == 3
    advance(fight, 3)
    assert (defence(fight), defence_on_his_phone(fight)) == (4, 4)


def test_outside_a_combat_defence_does_not_fall(requiem):
    rate(requiem, requiem.mateo, athletics=2)
    punch(requiem, successes=0)
    assert defence(requiem) == 3


def test_his_own_defence_betrays_neither_a_hidden_attacker_nor_her_count(fight):
    fight.use(fight.wren, "cloak-of-night")
    punch(fight, fight.wren, successes=0)
    assert (defence(fight), defence_on_his_phone(fight)) == (3, 4)
    punch(fight, successes=0)
    advance(fight, 3)  # to Wren's count in the next turn, which he cannot see
    assert (defence(fight), defence_on_his_phone(fight)) == (4, 3)


def test_a_dodge_is_rolled_against_each_attack_until_the_turn_ends(fight):
    assert Api(fight.other).post(f"characters/{fight.mateo.pk}/dodge/").status_code == 200
    hit = punch(fight, successes=3, target_successes=2)
    assert [hit[x] for x in ("pool", "opposing_pool", "damage")] == [7, 8, 1]
    assert "2 dodged" in fight.last_deed().text
    advance(fight, 2)
    assert defence(fight) == 6
    advance(fight, 1)
    assert (defence(fight), slugs(fight.mateo)) == (4, [])


def test_dodge_is_a_button_on_the_phone_and_the_board_and_can_be_undone(fight):
    address = fight.url("dodge", fight.mateo.pk)
    phone = signed_in(fight.other)
    assert address in phone.get(fight.url("tonight")).text
    assert address in signed_in(fight.storyteller).get(fight.url("scene", fight.scene.pk)).text
    phone.post(address)
    assert slugs(fight.mateo) == ["dodging"]
    assert address not in phone.get(fight.url("tonight")).text
    fight.undo()
    assert (slugs(fight.mateo), fight.effects()) == ([], [])


def test_a_narrator_has_somebody_in_her_scene_dodge(fight):
    nora = fight.join("nora", narrator=True)
    path = f"characters/{fight.mateo.pk}/dodge/"
    assert Api(nora).post(path).status_code == 404
    narrators.set_narrators(fight.storyteller, fight.scene, [nora.pk])
    assert Api(nora).post(path).status_code == 200
    assert slugs(fight.mateo) == ["dodging"]


def test_a_dodge_that_has_been_rolled_is_undone_only_after_that_attack(fight):
    dodge = dodging.dodge(fight.other, fight.mateo)
    punch(fight)
    with pytest.raises(Conflict):
        fight.undo(dodge)
    fight.undo()
    fight.undo(dodge)
    assert not slugs(fight.mateo)


def test_a_dodge_ends_with_the_turn_though_he_cannot_see_the_next_begin(fight):
    fight.use(fight.wren, "cloak-of-night")
    advance(fight, 1)
    dodging.dodge(fight.other, fight.mateo)
    advance(fight, 2)
    assert (defence(fight), defence_on_his_phone(fight)) == (4, 8)


def test_nobody_dodges_twice_or_out_of_the_fight_or_asleep_or_for_good(fight):
    dodging.dodge(fight.other, fight.mateo)
    for member, who in ((fight.other, fight.mateo), (fight.storyteller, fight.jenny)):
        with pytest.raises(Conflict):
            dodging.dodge(member, who)
    hers = f"characters/{fight.isolde.pk}/"
    assert Api(fight.player).post(hers + "conditions/", condition="dodging").status_code == 400
    Api(fight.player).post(hers + "conditions/", condition="asleep")
    assert refusal_codes(Api(fight.player).post(hers + "dodge/")) == {"cannot-act"}


def test_a_shot_through_kevlar_leaves_two_kinds_of_wound_and_undo_takes_both(requiem):
    items.create_item(requiem.storyteller, requiem.jenny, name="Vest", gear=["kevlar-vest"])
    shot = {"attack": "firearms", "weapon": "rifle", "successes": 2}
    hit = settle(requiem, requiem.isolde, requiem.jenny, **shot).json()
    assert [hit[x] for x in ("damage", "damage_kind", "lighter_damage")] == [5, "lethal", 3]
    assert wounds(requiem, requiem.jenny) == {"lethal": 2, "bashing": 3}
    page = signed_in(requiem.storyteller).get(requiem.url("challenge", hit["id"]))
    assert "2 lethal" in page.text
    assert "3 bashing" in page.text
    requiem.undo()
    assert not wounds(requiem, requiem.jenny)


def test_one_weapon_is_ready_at_a_time(fight):
    def count():
        return initiatives(fight.rules, fight.scene.combat().pk)[fight.isolde]

    sword, knife, vest = (
        items.create_item(fight.storyteller, fight.isolde, name=x, gear=[x])
        for x in ("sword", "knife", "kevlar-vest")
    )
    assert count() == 9
    assert "Ready it" in signed_in(fight.player).get(fight.url("item", knife.pk)).text
    items.wear(fight.player, knife, True)
    assert count() == 11
    assert {*Item.objects.filter(worn=True)} == {knife, vest}
    Item.objects.filter(pk=sword.pk).update(worn=True)  # as an older release left every weapon
    assert count() == 9


def test_the_server_rolls_again_and_by_rote_and_the_log_says_so(requiem, dice):
    dice(9, 2, 8, 1, 1, 3, 4)
    asked = {"traits": ["wits", "composure"], "specialty": True, "again": 9, "rote": True}
    preview = settle(requiem, requiem.isolde, route="preview/", **asked).json()
    assert [preview[x] for x in ("pool", "again", "rote")] == [3, 9, True]
    made = settle(requiem, requiem.isolde, **asked).json()
    assert (made["dice"], made["successes"]) == ([9, 2, 8, 1, 1], 2)
    assert "(9-again; rote)" in requiem.last_deed().text
    assert settle(requiem, requiem.isolde, traits=["wits"], again=7).status_code == 400


def test_a_player_ticks_only_a_specialty_of_her_own_and_says_nothing_of_the_dice(requiem):
    assert propose(requiem, attack="brawl", specialty=True).status_code == 400
    edit_character(
        requiem.storyteller, requiem.isolde, {"specialty:boxing-brawl": 1}, reason="Test"
    )
    assert propose(requiem, attack="brawl", specialty=True).status_code == 201
    assert propose(requiem, attack="weaponry", specialty=True).status_code == 400
    use = {"character": requiem.isolde.pk, "power": "mesmerize", "targets": [requiem.mateo.pk]}
    route = f"scenes/{requiem.scene.pk}/activations/"
    for asked, status in (({"again": 8}, 403), ({"rote": True}, 403), ({"specialty": True}, 400)):
        assert (
            Api(requiem.player).post(route, **use, **asked, had_attention=True).status_code
            == status
        )


def test_a_rolled_power_takes_a_specialty_and_the_quality_of_its_dice(requiem, dice):
    dice(8, 3, *[1] * 30)
    use = requiem.use(requiem.selene, "the-spirits-touch", specialty=True, again=8)
    assert (use.parts[-1], len(use.rolls[0].dice)) == (("Specialty", 1), 12)
    route = f"scenes/{requiem.scene.pk}/activations/"
    unrolled = {"character": requiem.wren.pk, "power": "cloak-of-night", "rote": True}
    assert Api(requiem.storyteller).post(route, **unrolled).status_code == 400


@pytest.mark.parametrize(("vitae", "damage"), [(0, 1), (1, 3)])
def test_vigor_hits_harder_only_for_vitae(fight, vitae, damage):
    edit_character(fight.storyteller, fight.isolde, {"discipline:vigor": 2}, reason="Test")
    fight.use(fight.isolde, "vigor", vitae=vitae)
    assert punch(fight, successes=1)["damage"] == damage


def test_the_mesmerized_do_not_notice_until_they_are_told_of_the_power(requiem):
    def noticed():
        page = signed_in(requiem.other).get(requiem.url("tonight")).text
        listed = Api(requiem.other).get(f"characters/{requiem.mateo.pk}/conditions/").text
        return ["mesmerized" in x.lower() for x in (page, listed)]

    effect = requiem.dominate(requiem.isolde, requiem.mateo, succeeded=True)
    assert slugs(requiem.mateo) == ["mesmerized"]
    assert noticed() == [False, False]
    effects.reveal_effect(requiem.storyteller, effect)
    assert noticed() == [True, True]
    effects.end_effect(requiem.storyteller, effect)
    assert not slugs(requiem.mateo)


def test_a_breaking_points_condition_goes_with_its_undo(requiem):
    settle(requiem, requiem.isolde, breaking_point=5, successes=1, ticks=["she-becomes-wanton"])
    assert slugs(requiem.isolde) == ["wanton"]
    requiem.undo()
    assert not slugs(requiem.isolde)

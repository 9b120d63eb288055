from datetime import timedelta

import pytest

from conflicts.models import Activation, Attention
from conflicts.services import activations, attention, combat, effects, scenes
from conflicts.services.trackers import set_trackers
from tests.cast import Api, refusal_codes, refused
from tests.conflicts.night import EVENING


def post_use(night, member, character, power, *targets, **fields):
    path = f"scenes/{night.scene.pk}/activations/"
    return Api(member).post(path, character=character, power=power, targets=targets, **fields)


def test_a_power_in_lotn_is_recorded_and_not_rolled(night):
    night.attend(night.jenny, night.isolde)
    reply = post_use(
        night, night.storyteller, night.isolde, "mesmerize", night.jenny, succeeded=True
    )
    use = reply.json()
    assert (reply.status_code, use["status"], use["succeeded"]) == (201, "done", True)
    assert (use["pool"], use["opposing_pool"], use["dice"]) == (1, 2, None)
    (effect,) = use["effects"]
    assert (effect["user"], effect["target"]) == (str(night.isolde.pk), str(night.jenny.pk))
    assert (effect["ends_on"], effect["ends_at"]) == ("clock", "2026-01-15T23:00:00+01:00")
    assert Api(night.storyteller).get("effects/").json()["results"] == [effect]


def test_the_cost_is_paid_on_a_failure_and_the_power_can_be_tried_again(night):
    night.use(night.isolde, "entrancement", night.jenny, succeeded=False, rouse_failures=1)
    assert (night.effects(), night.level(night.isolde, "hunger")) == ([], 2)
    night.use(night.isolde, "entrancement", night.jenny, rouse_failures=1)
    assert (len(night.effects()), night.level(night.isolde, "hunger")) == (1, 3)


def test_hunger_stops_at_five_and_then_nothing_can_be_roused(night):
    set_trackers(night.storyteller, night.mateo, {"hunger": 4})
    assert night.use(night.mateo, "form-of-mist", rouse_failures=2).paid == {"hunger": 1}
    with refused("cannot-pay"):
        night.use(night.mateo, "coagulate")


def test_a_contested_roll_shows_both_pools_and_a_failure_shows_a_sign(requiem, dice):
    requiem.attend(requiem.mateo, requiem.isolde)
    dice(8, *[1] * 7, 9, *[1] * 5)
    use = post_use(requiem, requiem.storyteller, requiem.isolde, "mesmerize", requiem.mateo).json()
    assert (use["pool"], use["opposing_pool"], use["succeeded"]) == (8, 6, False)
    assert (use["sign"], use["effects"]) == ("The candles gutter", [])
    assert (use["successes"], use["targets"][0]["dice"]) == (1, [9, 1, 1, 1, 1, 1])


def test_a_resisted_roll_lasts_by_its_successes(requiem, dice):
    dice(8, 9, 1, 1)
    use = post_use(requiem, requiem.storyteller, requiem.isolde, "entombed-command", requiem.mateo)
    assert (use.json()["pool"], use.json()["opposing_pool"]) == (3 + 2 + 3 - 4, None)
    assert use.json()["effects"][0]["ends_at"] == "2026-01-29T22:00:00+01:00"


def test_willpower_is_spent_by_both_sides(requiem):
    both = {"spend_willpower": True, "resisting": [requiem.mateo]}
    assert requiem.use(requiem.isolde, "entombed-command", requiem.mateo, **both).pool == 4 + 3 - 2
    assert [requiem.level(x, "willpower") for x in (requiem.isolde, requiem.mateo)] == [3, 4]


def test_vitae_is_paid_and_limited_by_the_turn_in_combat(requiem):
    mateo = requiem.mateo
    combat.set_order(requiem.storyteller, requiem.scene, {mateo: 5})
    requiem.use(mateo, "beasts-skin")
    with refused("cannot-pay"):
        requiem.use(mateo, "predatory-aspect")
    combat.advance(requiem.storyteller, requiem.scene)
    requiem.use(mateo, "predatory-aspect")
    assert requiem.level(mateo, "vitae") == 11 - 2 - 1


@pytest.mark.parametrize(
    ("kind", "hers", "his"),
    [
        ("gaze", True, False),
        ("conversation", True, True),
        ("attack", True, False),
        ("compelled", True, False),
    ],
)
def test_attention_runs_one_way_unless_it_is_a_conversation(night, kind, hers, his):
    night.attend(night.mateo, night.isolde, kind)
    pairs = ((night.isolde, night.mateo), (night.mateo, night.isolde))
    replies = []
    for user, target in pairs[::-1]:  # hers would be an attack, which opens her to his
        replies.append(post_use(night, night.storyteller, user, "compel", target))
    assert [reply.status_code == 201 for reply in replies] == [his, hers]


def test_attacking_a_ventrue_opens_you_to_her_dominate_and_not_her_to_yours(night):
    night.use(night.mateo, "entrancement", night.isolde, succeeded=False)
    with refused("no-focus"):
        night.use(night.mateo, "compel", night.isolde)
    assert night.use(night.isolde, "compel", night.mateo).succeeded


def test_a_harmless_physical_power_is_no_attack(night):
    night.use(night.mateo, "coagulate", night.isolde)
    with refused("no-focus"):
        night.use(night.isolde, "compel", night.mateo)


def test_an_attack_holds_until_the_combat_is_over_and_a_conversation_beyond(night):
    combat.set_order(night.storyteller, night.scene, {night.mateo: 3})
    night.attend(night.mateo, night.isolde, "attack")
    night.attend(night.jenny, night.isolde, "conversation")
    combat.end_combat(night.storyteller, night.scene)
    assert [x.kind for x in Attention.objects.current()] == ["conversation"]
    scenes.end_scene(night.storyteller, night.scene)
    assert not Attention.objects.current()


def test_attention_is_recorded_once_and_can_be_ended(night):
    talk = night.attend(night.jenny, night.isolde, "conversation")
    assert night.attend(night.isolde, night.jenny, "conversation") == talk
    attention.end_attention(night.storyteller, talk)
    with refused("no-focus"):
        night.use(night.isolde, "compel", night.jenny)


def test_a_power_compels_several_peoples_attention_while_it_lasts(night, clock):
    first, _second = night.use(night.isolde, "monologue", night.jenny, night.mateo).effects.all()
    assert night.use(night.isolde, "compel", night.jenny, night.mateo).succeeded
    effects.end_effect(night.player, first)
    with refused("no-focus"):
        night.use(night.isolde, "compel", first.target)
    clock.shift(timedelta(hours=1))
    assert not Attention.objects.current().filter(kind="compelled")


def test_a_power_needs_no_scene_and_its_attention_then_lapses_at_dawn(night, clock):
    scenes.end_scene(night.storyteller, night.scene)
    fields = {"character": night.mateo, "power": "awe", "targets": [night.isolde]}
    assert Api(night.storyteller).post("activations/", **fields).json()["scene"] is None
    assert night.use(night.isolde, "compel", night.mateo, scene=None).succeeded
    clock.shift(timedelta(hours=10))
    assert (night.effects(), list(Attention.objects.current())) == ([], [])


def test_a_storyteller_is_refused_alike_for_one_who_is_hidden_and_one_who_has_left(night):
    night.use(night.wren, "unseen-passage")
    scenes.leave_scene(night.storyteller, night.scene, night.jenny)
    hidden, gone = (
        post_use(night, night.storyteller, night.isolde, "entrancement", x)
        for x in (night.wren, night.jenny)
    )
    assert (refusal_codes(hidden), hidden.json()) == ({"no-line-of-sight"}, gone.json())


def test_a_players_power_on_themselves_needs_no_ruling(night):
    use = post_use(night, night.player, night.isolde, "awe", rouse_failures=1).json()
    assert (use["status"], use["paid"]) == ("done", {"hunger": 1})
    ended = Api(night.player).post(f"effects/{use['effects'][0]['id']}/end/")
    assert (ended.json()["ended_on"], night.effects()) == ("choice", [])


def test_a_players_power_on_another_waits_and_costs_nothing_until_it_is_allowed(night):
    asked = post_use(
        night, night.player, night.isolde, "entrancement", night.mateo, rouse_failures=1
    )
    assert (asked.json()["status"], asked.json()["succeeded"]) == ("pending", None)
    assert (night.effects(), night.level(night.isolde, "hunger")) == ([], 1)
    allow = f"activations/{asked.json()['id']}/allow/"
    assert Api(night.storyteller).post(allow, succeeded=True).json()["status"] == "done"
    assert (len(night.effects()), night.level(night.isolde, "hunger")) == (1, 2)
    assert Api(night.storyteller).post(allow).status_code == 409


def test_a_player_cannot_overrule(night):
    reply = post_use(night, night.player, night.isolde, "compel", night.mateo, override="I insist")
    assert refusal_codes(reply) == {"no-focus"}


def test_looking_away_is_no_defence(night):
    gaze = night.attend(night.mateo, night.isolde)
    asked = night.use(night.isolde, "compel", night.mateo, by=night.player)
    attention.end_attention(night.other, gaze)
    assert activations.allow(night.storyteller, asked).succeeded


def test_a_target_who_is_asked_openly_may_relent(night):
    asked = night.use(night.isolde, "entrancement", night.mateo, by=night.player, openly=True)
    otto = Api(night.other)
    assert otto.post(f"activations/{asked.pk}/relent/").json()["succeeded"]
    assert [x["power"] for x in otto.get("effects/").json()["results"]] == ["entrancement"]


def test_a_request_can_be_declined_or_withdrawn(night):
    asked = [night.use(night.isolde, "awe", night.mateo, by=night.player) for _twice in range(2)]
    dropped = map(activations.drop_request, (night.storyteller, night.player), asked)
    assert [use.status for use in dropped] == ["declined", "withdrawn"]
    assert not Activation.objects.pending()


def test_a_claim_to_attention_counts_once_it_is_conceded(night):
    claim = night.attend(night.isolde, night.mateo, "conversation", by=night.player)
    with refused("no-focus"):
        night.use(night.isolde, "compel", night.mateo)
    attention.concede_attention(night.other, claim)
    assert night.use(night.isolde, "compel", night.mateo).succeeded


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("power", "flight"),
        ("sight", "psychic"),
        ("at", (EVENING + timedelta(days=1)).isoformat()),
        ("at", "0001-01-01T00:00:00Z"),
        ("miles", -1),
        ("miles", "NaN"),
        ("vitae", 3),
        ("rouse_failures", 2),
        ("targets", "Jenny"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(night, field, value):
    fields = {"character": night.isolde, "power": "awe", field: value}
    reply = Api(night.storyteller).post(f"scenes/{night.scene.pk}/activations/", **fields)
    assert (reply.status_code, list(reply.json())) == (400, [field])
    assert not Activation.objects.exists()


def test_stepping_out_of_a_scene_and_back_in_does_not_end_a_compulsion(night):
    night.use(night.isolde, "monologue", night.mateo)
    scenes.leave_scene(night.other, night.scene, night.mateo)
    scenes.join_scene(night.other, night.scene.code, night.mateo)
    assert night.use(night.isolde, "compel", night.mateo).succeeded

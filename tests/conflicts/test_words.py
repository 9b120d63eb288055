"""A command, trigger or planted memory keeps its words, for whoever knows of the effect."""

import pytest

from conflicts.models import Effect
from conflicts.services import combat, effects
from story.services import indexing
from story.services.memories import alter_memory
from tests.cast import Api, signed_in
from tests.conflicts.night import how_it_ended

COMMAND = "Fetch the ledger"
MEMORY = "We talked about horses"


def found_by(member, words):
    return [x["kind"] for x in Api(member).get(f"search/?q={words}").json()["results"]]


def all_that_is_told(night, member):
    lists = [Api(member).get(x).text for x in ("effects/", "activations/")]
    lists += [Api(member).get(f"characters/{x.pk}/knowledge/").text for x in night.everybody]
    return "".join(lists)


def test_the_words_go_to_the_user_and_to_the_target_once_she_is_told(night):
    sent = {"character": night.isolde.pk, "power": "mesmerize", "targets": [night.mateo.pk]}
    asked = Api(night.player).post("activations/", had_attention=True, words=COMMAND, **sent).json()
    made = Api(night.storyteller).post(f"activations/{asked['id']}/allow/", succeeded=True).json()
    assert made["words"] == made["effects"][0]["words"] == COMMAND

    def knowing():
        members = [night.player, night.other, night.watcher]
        told = [COMMAND in all_that_is_told(night, x) for x in members]
        assert [found_by(x, "ledger") == ["effect"] for x in members] == told
        return told

    assert knowing() == [True, False, False]
    effects.reveal_effect(night.player, Effect.objects.get())
    assert knowing() == [True, True, False]
    alter_memory(night.storyteller, night.mateo, Effect.objects.get().pk, "A headache")
    assert knowing() == [True, False, False]


def test_a_target_who_holds_out_is_not_given_the_words(night):
    said = {"words": COMMAND, "openly": True, "had_attention": True}
    night.use(night.isolde, "mesmerize", night.mateo, succeeded=False, **said)
    assert COMMAND not in all_that_is_told(night, night.other)


def test_a_secret_renewal_keeps_its_new_words_from_the_target_until_she_is_told(night):
    night.dominate(night.isolde, night.mateo, words="Kneel", openly=True)
    renewed = night.dominate(night.isolde, night.mateo, words=COMMAND)
    assert [x["words"] for x in Api(night.other).get("effects/").json()["results"]] == ["Kneel"]
    assert COMMAND not in all_that_is_told(night, night.other)
    assert not found_by(night.other, "ledger")
    effects.reveal_effect(night.player, renewed)
    assert COMMAND in signed_in(night.other).get(night.url("effect", renewed.pk)).text


def test_staff_find_words_by_either_name_until_the_power_is_undone(night):
    night.dominate(night.isolde, night.mateo, words=COMMAND)
    indexing.rebuild(night.chronicle.pk)
    assert found_by(night.storyteller, "mateo ledger") == ["effect"]
    night.undo()
    assert not found_by(night.storyteller, "ledger")


def test_words_have_a_limit(night):
    sent = {"target": night.mateo.pk, "name": "Geas", "words": "x" * 1001}
    assert Api(night.storyteller).post("effects/", **sent).status_code == 400


@pytest.mark.parametrize("openly", [True, False])
def test_one_tap_makes_a_planted_memory_what_its_target_believes(night, openly):
    planted = night.dominate(
        night.isolde, night.mateo, "forgetful-mind", words=MEMORY, openly=openly
    )
    staff = signed_in(night.storyteller)
    address = night.url("write-belief", planted.pk)
    assert address in staff.get(night.url("effect", planted.pk)).text
    for _twice in range(2):
        staff.post(address)
    known = Api(night.other).get(f"characters/{night.mateo.pk}/knowledge/").json()["results"]
    assert [x["believes"] for x in known] == [MEMORY]
    assert "Forgetful" not in all_that_is_told(night, night.other)


def test_undoing_the_power_takes_its_belief_away(night):
    planted = night.dominate(night.isolde, night.mateo, "forgetful-mind", words=MEMORY)
    signed_in(night.storyteller).post(night.url("write-belief", planted.pk))
    assert MEMORY in all_that_is_told(night, night.other)
    night.undo()
    assert MEMORY not in all_that_is_told(night, night.other)
    assert not found_by(night.other, "horses")


def test_a_command_is_no_belief(night):
    command = night.dominate(night.isolde, night.mateo, words=COMMAND)
    assert Api(night.storyteller).post(f"effects/{command.pk}/believe/").status_code == 409


@pytest.mark.parametrize(("target", "steps"), [("jenny", 2), ("isolde", 3), ("mateo", 4)])
def test_an_effect_can_last_until_the_end_of_its_targets_next_turn(night, target, steps):
    staff = night.storyteller
    combat.set_order(staff, night.scene, {night.isolde: 9, night.mateo: 5, night.jenny: 2})
    combat.advance(staff, night.scene)
    victim = getattr(night, target)
    dazed = effects.add_effect(staff, victim, name="Dazed", duration="target-turn-end")
    for _step in range(steps):
        assert not how_it_ended(dazed)
        combat.advance(staff, night.scene)
    assert how_it_ended(dazed) == "count"

import pytest

from chronicles.core.errors import Conflict
from conflicts.models import Attention, Clash, Condition, Scene
from conflicts.queries import sight
from conflicts.services import clashes, combat, conditions, effects, scenes
from conflicts.services.night import call_dawn, end_night
from tests.cast import Api
from tests.conflicts.night import how_it_ended


def test_undoing_a_power_gives_back_its_cost_and_takes_away_what_it_caused(night):
    use = night.use(night.isolde, "mesmerize", night.jenny, had_attention=True, rouse_failures=1)
    api, path = Api(night.storyteller), f"deeds/{use.deed_id}/undo/"
    assert [api.post(path).status_code for _twice in range(2)] == [200, 409]
    assert (night.effects(), night.level(night.isolde, "hunger")) == ([], 1)
    assert not Attention.objects.current()
    assert api.get(f"activations/{use.pk}/").json()["status"] == "undone"


def test_it_brings_back_what_the_power_replaced(night):
    wolf = night.use(night.mateo, "shapechange")
    night.use(night.mateo, "form-of-mist")
    with pytest.raises(Conflict, match="Form of Mist"):
        night.undo(wolf.deed)
    night.undo()
    assert night.effects() == [("shapechange", "Mateo", "Mateo")]
    night.undo(wolf.deed)
    assert night.effects() == []


def test_an_unrelated_later_deed_is_no_obstacle_but_one_that_used_its_attention_is(night):
    gaze, attack = (
        night.attend(night.jenny, night.isolde),
        night.attend(night.mateo, night.isolde, "attack"),
    )
    night.use(night.isolde, "compel", night.mateo)
    night.undo(gaze.began_by)
    with pytest.raises(Conflict, match="Compel"):
        night.undo(attack.began_by)


def test_undoing_a_rival_domination_withdraws_the_clash(night):
    night.dominate(night.isolde, night.jenny)
    night.undo(night.dominate(night.mateo, night.jenny).began_by)
    assert (night.offers(), night.effects()) == ([], [("mesmerize", "Isolde", "Jenny")])


def test_undoing_a_verdict_keeps_its_dice_and_offers_the_clash_again(night, dice):
    night.dominate(night.isolde, night.jenny)
    his = night.dominate(night.mateo, night.jenny)
    (offer,) = night.offers()
    clashes.change_side(night.storyteller, offer, night.isolde, aware=True, willpower=True)
    dice(8, *[1] * 9)
    clashes.settle_clash(night.storyteller, offer)
    with pytest.raises(Conflict, match="won a Clash"):
        night.undo(his.began_by)
    night.undo()
    assert (night.level(night.isolde, "willpower"), len(night.offers())) == (4, 1)
    assert night.effects() == [("mesmerize", "Mateo", "Jenny")]
    assert Clash.objects.get(status="undone").contestants.first().rolls[0].successes == 1


def test_undoing_a_seers_win_hides_the_watcher_again(night):
    night.use(night.wren, "unseen-passage")
    night.clash(
        (night.selene, "sense-the-unseen"), (night.wren, "unseen-passage"), winner=night.selene
    )
    assert not sight.hidden_from(night.storyteller, [night.selene.pk])
    night.undo()
    assert sight.hidden_from(night.storyteller, [night.selene.pk]) == {night.wren.pk}


@pytest.mark.parametrize(
    "slip",
    [
        lambda night: conditions.add_condition(night.storyteller, night.mateo, "torpor"),
        lambda night: call_dawn(night.storyteller),
        lambda night: scenes.end_scene(night.storyteller, night.scene),
        lambda night: combat.end_combat(night.storyteller, night.scene),
    ],
)
def test_whatever_a_slip_ended_comes_back(night, slip):
    combat.set_order(night.storyteller, night.scene, {night.selene: 8})
    night.use(night.mateo, "tenebrous-avatar")
    night.use(night.selene, "blood-rash", night.jenny)
    before = night.effects()
    slip(night)
    assert night.effects() != before
    night.undo()
    assert (night.effects(), Attention.objects.current().count()) == (before, 1)
    assert Scene.objects.open().get().combat()
    assert not Condition.objects.exists()


def test_an_effect_does_not_come_back_past_its_own_end(night):
    awe = night.use(night.isolde, "awe").effects.get()
    ended = effects.end_effect(night.player, awe).ended_by
    scenes.end_scene(night.storyteller, night.scene)
    night.undo(ended)
    assert how_it_ended(awe)


def test_nothing_is_undone_once_the_night_is_over(night):
    use = night.use(night.isolde, "awe", rouse_failures=1)
    for deed in (end_night(night.storyteller), use.deed):
        with pytest.raises(Conflict):
            night.undo(deed)

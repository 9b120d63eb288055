import json
from pathlib import Path

import pytest

from characters.models import Character
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from conflicts.models import (
    Attention,
    Challenge,
    Clash,
    Condition,
    Deed,
    Payment,
    Scene,
    TrackerMove,
)
from conflicts.queries import sight
from conflicts.services import (
    activations,
    beast,
    clashes,
    combat,
    conditions,
    effects,
    items,
    scenes,
    trackers,
)
from conflicts.services.challenges import agree, propose_challenge, settle_challenge
from conflicts.services.night import call_dawn, end_night
from tests.cast import Api
from tests.conflicts.night import how_it_ended
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty


def test_undoing_a_power_gives_back_its_cost_and_takes_away_what_it_caused(night):
    use = night.use(night.isolde, "mesmerize", night.jenny, had_attention=True, rouse_failures=1)
    api = Api(night.storyteller)
    path = f"deeds/{use.deed_id}/undo/"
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
    gaze = night.attend(night.jenny, night.isolde)
    attack = night.attend(night.mateo, night.isolde, "attack")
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


def test_nothing_before_the_nights_end_is_undone_until_that_is(night):
    use = night.use(night.isolde, "awe", rouse_failures=1)
    ended = end_night(night.storyteller)
    with pytest.raises(Conflict, match="night has ended"):
        night.undo(use.deed)
    night.undo(ended)
    assert night.level(night.isolde, "hunger") == 2
    night.undo(use.deed)
    assert night.level(night.isolde, "hunger") == 1


def test_undoing_a_ruling_leaves_the_request_waiting_as_it_was_sent(night):
    sam = night.storyteller
    asked = night.use(night.isolde, "entrancement", night.jenny, by=night.player, rouse_failures=1)
    sent = Api(night.player).get(f"activations/{asked.pk}/").json()
    for ruling in (
        lambda: activations.allow(sam, asked, succeeded=False, modifier=3),
        lambda: activations.drop_request(sam, asked),
    ):
        ruling()
        night.undo()
        assert Api(night.player).get(f"activations/{asked.pk}/").json() == sent
        assert night.level(night.isolde, "hunger") == 1
    allowed = activations.allow(sam, asked, throw="win")
    assert (allowed.succeeded, "modifier" in allowed.choices) == (True, False)
    assert night.level(night.isolde, "hunger") == 2


def test_undoing_an_agreed_challenge_leaves_its_proposal_waiting(night):
    asked = propose_challenge(night.player, night.isolde, night.mateo, attack="brawl", throw="win")
    agree(night.other, asked)
    night.undo()
    assert (Challenge.objects.pending().get(), night.level(night.mateo, "health")) == (asked, 4)


def test_a_handover_is_undone_but_not_past_a_later_one(night):
    vest = items.create_item(night.storyteller, night.isolde, name="Vest", gear=["ballistic"])
    items.hand_over(night.player, vest, night.mateo)
    first = night.last_deed()
    items.hand_over(night.other, vest, None)
    with pytest.raises(Conflict, match="from Mateo to the storytellers"):
        night.undo(first)
    night.undo()
    night.undo(first)
    vest.refresh_from_db()
    assert (vest.holder, vest.worn) == (night.isolde, True)


def test_a_meal_and_three_failed_checks_undone_oldest_first_leave_her_as_she_was(night):
    trackers.set_trackers(night.player, night.isolde, {"hunger": 4})
    deeds = [beast.feed(night.player, night.isolde, 3)]
    deeds += [beast.rouse(night.player, night.isolde, failed=True) for _check in range(3)]
    levels = []
    for deed in deeds:
        night.undo(deed)
        levels.append(night.level(night.isolde, "hunger"))
    assert levels == [5, 5, 5, 4]


def test_a_wound_that_met_a_full_track_counts_once_the_earlier_one_is_undone(night):
    trackers.wound(night.storyteller, night.jenny, 4, "normal")
    first = night.last_deed()
    trackers.wound(night.storyteller, night.jenny, 2, "normal")
    assert night.last_deed().text == "Jenny took 2 normal: no change"
    night.undo(first)
    assert (night.level(night.jenny, "health"), night.jenny.conditions.count()) == (2, 0)
    assert night.last_deed().text == "Jenny took 2 normal: Normal damage +2"


def test_the_log_says_how_much_a_meal_really_gave(requiem):
    trackers.set_trackers(requiem.player, requiem.isolde, {"vitae": 9})
    assert beast.feed(requiem.player, requiem.isolde, 5).text == "Isolde fed: Vitae +1"


def test_a_meal_is_not_undone_from_under_the_power_that_it_paid_for(requiem):
    trackers.set_trackers(requiem.player, requiem.isolde, {"vitae": 0})
    meal = beast.feed(requiem.player, requiem.isolde, 1)
    requiem.use(requiem.isolde, "iron-edict")
    with pytest.raises(Conflict, match="Iron Edict · Isolde: Vitae −1"):
        requiem.undo(meal)


def test_a_resonance_and_a_frenzy_follow_the_deeds_that_are_left(night):
    sam = night.storyteller
    isolde = night.isolde
    meals = [beast.feed(sam, isolde, 1, x) for x in ("choleric", "animal", "sanguine")]
    tests = [settle_challenge(sam, isolde, frenzy=True, throw="loss") for _twice in range(2)]
    night.undo(meals[1])
    night.undo(tests[0].deed)
    assert [x.slug for x in isolde.conditions.current()] == ["frenzy", "resonance-sanguine"]
    night.undo(meals[2])
    night.undo(tests[1].deed)
    assert [x.slug for x in isolde.conditions.current()] == ["resonance-choleric"]


def test_lost_humanity_is_not_given_back_past_what_a_sheet_can_hold(night):
    trackers.set_trackers(night.player, night.isolde, {"stains": 1})
    failed = beast.record_remorse(night.storyteller, night.isolde, passed=False)
    edit_character(night.storyteller, night.isolde, {"humanity": 10}, reason="Golconda")
    with pytest.raises(Conflict, match="would break a rule"):
        night.undo(failed)


def as_an_older_release_stored_it():
    TrackerMove.objects.all().delete()
    Deed.objects.update(what="")


def test_an_older_releases_deeds_are_undone_newest_first_and_under_newer_ones(night):
    deeds = []
    for amount in (4, 2):
        trackers.wound(night.storyteller, night.jenny, amount, "normal")
        deeds.append(night.last_deed())
    as_an_older_release_stored_it()
    trackers.wound(night.storyteller, night.jenny, 1, "normal")
    with pytest.raises(Conflict, match="Jenny took 2 normal"):
        night.undo(deeds[0])
    night.undo(deeds[1])
    assert night.jenny.conditions.current().get().slug == "unconscious"
    night.undo(deeds[0])
    assert (night.level(night.jenny, "health"), night.jenny.conditions.count()) == (3, 0)


@pytest.mark.slow
def test_the_night_that_a_release_exported_is_undone_to_its_start(db):
    admin = empty()
    export = Path(__file__).parents[1] / "releases/bf95406/chronicle.json"
    bring(admin, json.loads(export.read_text("utf-8")))
    moved = Character.objects.filter(pk__in=Payment.objects.values("character"))
    assert moved.get(name="Anna").trackers == {"hunger": 2}
    for deed in Deed.objects.filter(kind=Deed.Kind.ACT, undone_at=None):
        assert Api(admin).post(f"deeds/{deed.pk}/undo/").status_code == 200, deed.text
    # The release's fixture wrote that tally with no deed.
    assert dict(moved.values_list("name", "trackers")) == {"Isolde": {"tally": 1}, "Anna": {}}


def test_an_older_releases_end_of_the_night_stays_ended(night):
    ended = end_night(night.storyteller)
    as_an_older_release_stored_it()
    with pytest.raises(Conflict, match="nothing to undo"):
        night.undo(ended)

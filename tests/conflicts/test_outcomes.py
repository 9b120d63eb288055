"""Won applies it all, and one Undo takes it all back."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags
from django.utils.translation import override

from chronicles.core.errors import Conflict, Refused
from conflicts.models import Effect
from conflicts.queries.nights_end import NightsEnd
from conflicts.services import beast, combat, conditions, effects, items, trackers, undo
from conflicts.services.night import end_night
from tests.access.reading import text_of
from tests.cast import Api, refusal_codes, signed_in
from tests.conflicts.figures import attack, held, joins, own_power, sheet
from tests.pseudo import CODE


def test_cauldron_of_blood_wounds_a_vampire_and_one_undo_takes_it_all_back(night):
    witch = joins(night, "Witch", blood_sorcery=["cauldron-of-blood"])
    night.use(witch, "cauldron-of-blood", night.isolde, throw="win", rouse_failures=1, openly=True)
    after = sheet(night.player, night.isolde)
    assert (after["damage"]["aggravated"], after["hunger"]) == (2, 2)
    assert night.last_deed().text == (
        "Witch used Cauldron of Blood on Isolde (throw won; Rouse check failed)"
        " · Isolde: Aggravated damage +2, Hunger +1 · Witch: Hunger +1"
    )
    (told,) = Api(night.player).get("activations/").json()["results"]
    assert told["changes"] == [
        {"character": str(night.isolde.pk), "lines": ["2 aggravated", "Hunger +1"]}
    ]
    night.undo()
    assert [sheet(night.storyteller, x)["hunger"] for x in (night.isolde, witch)] == [1, 1]
    assert sheet(night.player, night.isolde)["health"] == 4


@pytest.mark.usefixtures("pseudo_language")
def test_a_target_is_told_what_befell_her_in_her_own_language_and_not_the_doers(night):
    witch = joins(night, "Witch", blood_sorcery=["cauldron-of-blood"])
    with override(CODE):
        night.use(witch, "cauldron-of-blood", night.isolde, throw="win", openly=True)
    (told,) = Api(night.player).get("activations/").json()["results"]
    assert told["changes"][0]["lines"] == ["2 aggravated", "Hunger +1"]


@pytest.mark.parametrize("how", ["clock", "choice", "undo"])
def test_a_condition_ends_with_the_power_that_gave_it(night, clock, how):
    ogre = joins(night, "Ogre", presence=["dread-gaze"])
    effect = night.use(ogre, "dread-gaze", night.isolde, throw="win").effects.get()
    phone = signed_in(night.player)
    assert "Frightened" in phone.get(night.url("tonight")).text
    if how == "clock":
        clock.shift(timedelta(minutes=6))
    elif how == "choice":
        effects.end_effect(night.storyteller, effect)
    else:
        night.undo()
    assert held(night.player, night.isolde) == []
    assert "Frightened" not in phone.get(night.url("tonight")).text
    if how == "choice":
        night.undo()
        assert held(night.player, night.isolde) == ["frightened"]


def test_a_condition_that_she_had_already_outlasts_the_power(night):
    ogre = joins(night, "Ogre", presence=["dread-gaze"])
    conditions.add_condition(night.storyteller, night.isolde, "frightened")
    effect = night.use(ogre, "dread-gaze", night.isolde, throw="win").effects.get()
    assert [str(x) for x in night.person(night.isolde).conditions] == ["Frightened"]
    effects.end_effect(night.storyteller, effect)
    assert held(night.player, night.isolde) == ["frightened"]


def test_a_condition_with_its_own_duration_ends_on_its_count(night):
    smoke = joins(night, "Smoke", thin_blood_alchemy=["envelop"])
    combat.set_order(night.storyteller, night.scene, {smoke: 8, night.isolde: 5})
    night.use(smoke, "envelop", night.isolde, throw="win")
    blinded = []
    for _step in range(4):
        combat.advance(night.storyteller, night.scene)
        blinded.append(held(night.player, night.isolde) == ["blinded"])
    assert blinded == [True, True, True, False]
    assert [x[0] for x in night.effects()] == ["envelop"]


def test_an_immunity_refuses_a_condition_and_says_which_power_did(night):
    rock = joins(night, "Rock", night.other, fortitude=["unyielding"])
    ogre = joins(night, "Ogre", presence=["nightmare-mantle"])
    night.use(ogre, "nightmare-mantle", rock)
    assert "Rock: immune to Weakened, by Unyielding" in night.last_deed().text
    by_hand = Api(night.storyteller).post(f"characters/{rock.pk}/conditions/", condition="weakened")
    assert (refusal_codes(by_hand), "Unyielding" in by_hand.text) == ({"immune"}, True)
    assert held(night.other, rock) == []


def test_toughness_is_a_box_of_health_and_armour_is_none_in_a_changed_form(night):
    rock = joins(night, "Rock", stamina=3, fortitude=["toughness"], protean=["shapechange"])
    assert sheet(night.storyteller, rock)["health"] == 7
    items.create_item(night.storyteller, rock, name="Coat", gear=["sturdy"])
    trackers.wound(night.storyteller, rock, 8, "normal")
    assert (sheet(night.storyteller, rock)["health"], held(night.storyteller, rock)) == (0, [])
    form = night.use(rock, "shapechange").effects.get()
    assert night.person(rock).wounds.boxes == 7
    beast.rouse(night.storyteller, rock, failed=True)
    effects.end_effect(night.storyteller, form)
    assert night.person(rock).wounds.damage["normal"] == 8


def test_a_power_that_gave_health_is_not_undone_from_under_a_later_wound(night):
    bear = joins(night, "Bear", protean=["shapechange", "metamorphosis"])
    night.use(bear, "metamorphosis", ticks=["huge"])
    grew = night.last_deed()
    trackers.wound(night.storyteller, bear, 5, "normal")
    with pytest.raises(Conflict, match="Bear took 5"):
        night.undo(grew)


def test_the_sheet_and_its_pdf_show_what_her_blood_gives_now(night):
    witch = joins(night, "Witch", night.player, blood_sorcery=["blood-of-potency"])
    night.use(witch, "blood-of-potency", throw="win")
    page = signed_in(night.player).get(night.url("sheet", witch.pk)).text
    paper = text_of(Api(night.player).get(f"paper/?characters={witch.pk}").getvalue())
    for shown in (strip_tags(page), " ".join(paper.split())):
        assert "Blood Potency now: 3" in shown
        assert "Blood Surge: +2" in shown
        assert shown.count("Mends per Rouse check") == 1


def test_the_log_says_which_figures_a_power_changed(night):
    modifiers = [
        {"changes": "initiative", "dots": "oblivion"},
        {"changes": "health", "by": -1, "on": "target"},
        {"changes": "pool", "by": -1, "on": "target", "when": ["wits"]},
    ]
    slug = own_power(night, modifiers=modifiers)
    night.use(joins(night, "Witch", oblivion=[slug]), slug, night.isolde, night.jenny)
    assert night.last_deed().text.endswith(
        " · Witch: Initiative +1 · Isolde: Health −1 · Jenny: Health −1"
    )


def test_at_the_nights_end_a_powers_condition_lasts_as_long_as_the_power(night):
    for name, duration, condition in (("Hex", "month", "weakened"), ("Jinx", "night", "prone")):
        outcomes = [{"on": "target", "condition": condition}]
        slug = own_power(night, name=name, duration=duration, outcomes=outcomes)
        effects.add_effect(night.storyteller, night.isolde, user=night.selene, power=slug)
    assert NightsEnd(night.storyteller).conditions == []
    end_night(night.storyteller)
    assert held(night.storyteller, night.isolde) == ["weakened"]


@pytest.mark.parametrize(
    ("lifted", "undone", "left"),
    [(False, [0], True), (False, [1], True), (False, [0, 1], False), (True, [1], False)],
)
def test_a_condition_that_two_powers_gave_stays_while_either_stands(night, lifted, undone, left):
    slug = own_power(night, duration="instant", outcomes=[{"on": "target", "condition": "prone"}])
    witch = joins(night, "Witch", oblivion=[slug])
    deeds = [night.use(witch, slug, night.jenny).deed for _twice in range(2)]
    assert held(night.storyteller, night.jenny) == ["prone"]
    if lifted:
        conditions.lift_condition(night.storyteller, night.jenny.conditions.current().get())
    for which in undone:
        undo.undo(night.storyteller, deeds[which])
    assert held(night.storyteller, night.jenny) == (["prone"] if left else [])


def test_a_rouse_check_under_blood_rash_distracts(night):
    night.use(night.selene, "blood-rash", night.isolde, throw="win")
    assert held(night.player, night.isolde) == []
    beast.rouse(night.player, night.isolde, failed=False)
    assert held(night.player, night.isolde) == ["distracted"]
    night.undo()
    assert held(night.player, night.isolde) == []


def test_coagulate_counts_once(night):
    witch = joins(night, "Witch", blood_sorcery=["theft-of-vitae"])
    night.use(night.mateo, "coagulate")
    hunger = []
    for _use in range(2):
        night.use(witch, "theft-of-vitae", night.mateo, throw="win")
        hunger.append(night.level(night.mateo, "hunger"))
    assert hunger == [1, 2]


def test_a_tick_is_offered_paid_for_and_logged_and_no_other_is_taken(night, monkeypatch):
    monkeypatch.setattr("rulebook.play.harm.failed_checks", lambda rules, checks, source: checks)
    flash = joins(night, "Flash", celerity=["lightning-strike"])
    (tick,) = attack(night, flash, night.isolde, "preview/").json()["ticks"]
    assert (tick["source"], tick["kind"]) == ("Lightning Strike", "tick")
    assert attack(night, flash, night.isolde, throw="win", ticks=["sunlight"]).status_code == 400
    assert attack(night, flash, night.isolde, ticks=[tick["slug"]]).json()["damage"] == 1
    assert night.level(flash, "hunger") == 2
    assert tick["label"] in night.last_deed().text
    trackers.set_trackers(night.storyteller, flash, {"hunger": 5})
    assert refusal_codes(attack(night, flash, night.isolde, ticks=[tick["slug"]])) == {"cannot-pay"}


def test_a_target_at_hunger_5_has_no_defence_that_costs_a_rouse_check(night):
    shaker = joins(night, "Shaker", potence=["earth-shock"])
    rooted = joins(night, "Rooted", night.other, fortitude=["roots-of-the-mountain"])
    trackers.set_trackers(night.storyteller, rooted, {"hunger": 5})
    ticks = ["stays-standing-a-rouse-check-once-a-turn"]
    with pytest.raises(Refused, match="Rooted is at Hunger 5"):
        night.use(shaker, "earth-shock", rooted, throw="win", ticks=ticks)
    trackers.set_trackers(night.storyteller, rooted, {"hunger": 4})
    night.use(shaker, "earth-shock", rooted, throw="win", ticks=ticks)
    assert "Stays standing" in night.last_deed().text


def test_a_defender_adds_her_own_ticks_as_she_agrees(night):
    eel = joins(night, "Eel", night.other, celerity=["velocity"])
    brute = joins(night, "Brute", night.player, strength=5)
    slug = "velocity-a-rouse-check-once-a-turn"
    sides = {"character": brute.pk, "target": eel.pk, "attack": "brawl", "throw": "win"}
    player = Api(night.player)
    assert player.post("challenges/propose/", **sides, ticks=[slug]).status_code == 400
    asked = player.post("challenges/propose/", **sides).json()["id"]
    assert Api(night.other).post(f"challenges/{asked}/agree/", ticks=[slug]).json()["damage"] == 1


def test_the_first_surge_of_a_wild_ride_is_free(night):
    wolf = joins(night, "Wolf", animalism=["enhance-the-wild-ride"])
    conditions.add_condition(night.storyteller, wolf, "frenzy")
    hunger = []
    for _surge in range(2):
        beast.surge(night.storyteller, wolf, failed=True)
        hunger.append(night.level(wolf, "hunger"))
        attack(night, wolf, night.isolde, throw="loss")
    assert hunger == [1, 2]


def test_putting_the_heart_back_costs_a_wound(night):
    fiend = joins(night, "Fiend", protean=["heart-of-darkness"])
    effect = night.use(fiend, "heart-of-darkness").effects.get()
    effects.end_effect(night.storyteller, effect)
    assert night.person(fiend).wounds.damage["aggravated"] == 3


def test_a_power_gives_humanity_and_undo_takes_it_back(night):
    saint = joins(night, "Saint", auspex=["panacea", "unburdening-the-bestial-soul"])
    night.use(
        saint, "unburdening-the-bestial-soul", night.isolde, ticks=["give-1-humanity-once-ever"]
    )
    assert sheet(night.player, night.isolde)["humanity"] == 8
    night.undo()
    assert sheet(night.player, night.isolde)["humanity"] == 7


def test_a_power_of_an_earlier_night_wounds_nobody_tonight(night, clock):
    witch = joins(night, "Witch", blood_sorcery=["cauldron-of-blood"])
    then = night.scene.created_at - timedelta(days=3)
    night.use(witch, "cauldron-of-blood", night.isolde, throw="win", at=then)
    assert night.level(night.isolde, "health") == 4


def test_thirty_effects_in_force_cost_no_further_query(night):
    def queries():
        pages = [night.url("scene", night.scene.pk), night.url("sheet", night.isolde.pk)]
        client = signed_in(night.storyteller)
        with CaptureQueriesContext(connection) as made:
            assert all(client.get(x).status_code == 200 for x in pages)
            pool = attack(night, night.isolde, night.mateo, "preview/").json()["pool"]
        return len(made), pool

    def add(numbers):
        for number in numbers:
            slug = own_power(night, name=f"Boon {number}", modifiers=[{"changes": "pool", "by": 1}])
            effects.add_effect(night.storyteller, night.isolde, user=night.isolde, power=slug)

    queries()  # so that both counts find an older snapshot in the cache
    add([0])
    few, pool = queries()
    add(range(1, 30))
    assert queries() == (few, pool + 29)


@pytest.mark.parametrize(("throw", "added"), [("win", 2), ("loss", 1)])
def test_a_player_throws_for_blood_of_potency_herself(night, throw, added):
    witch = joins(night, "Witch", night.player, blood_sorcery=["blood-of-potency"])
    phone = signed_in(night.player)
    address = f"{night.url('act')}?character={witch.pk}&power=blood-of-potency"
    assert f'value="{throw}"' in phone.get(address).text
    phone.post(address, {"outcome": throw})
    assert [x["by"] for x in Effect.objects.get().modifiers] == [added]

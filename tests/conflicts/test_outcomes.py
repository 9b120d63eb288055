"""Won applies it all, one Undo takes it all back, and a secret stays out of her own figures."""

from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.services.catalogue import add_listing
from conflicts.models import Effect
from conflicts.queries.nights_end import NightsEnd
from conflicts.services import beast, combat, conditions, effects, items, trackers, undo
from conflicts.services.night import end_night
from conflicts.services.scenes import bring_into_scene
from tests.access.reading import text_of
from tests.cast import Api, refusal_codes, signed_in


def joins(night, name, player=None, **ratings):
    made = night.vampire(name, "caitiff", player, fields={"listed": True}, **ratings)
    bring_into_scene(night.storyteller, night.scene, [made])
    return made


def sheet(member, who):
    return Api(member).get(f"characters/{who.pk}/").json()


def held(member, who):
    found = Api(member).get(f"characters/{who.pk}/conditions/").json()["results"]
    return [x["condition"] for x in found]


def attack(night, who, target, route="", **fields):
    fields = {"character": who.pk, "target": target.pk, "attack": "brawl", **fields}
    return Api(night.storyteller).post(f"challenges/{route}", **fields)


def own_power(night, **facts):
    facts = {"name": "Hex", "discipline": "oblivion", "duration": "scene", **facts}
    made = add_listing(night.admin, "powers", facts)
    for member in (night.storyteller, night.player, night.other):
        member.refresh_from_db()
    return made.slug


def hex_on(night, target, modifier, **options):
    slug = own_power(night, modifiers=[{"on": "target", **modifier}])
    return effects.add_effect(night.storyteller, target, user=night.selene, power=slug, **options)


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


def test_its_user_is_not_told_what_befell_her_target(night):
    witch = joins(night, "Witch", night.other, blood_sorcery=["cauldron-of-blood"])
    night.use(witch, "cauldron-of-blood", night.jenny, throw="win")
    assert held(night.storyteller, night.jenny) == ["impaired"]
    assert Api(night.other).get("activations/").json()["results"][0]["changes"] == []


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


def test_fleetness_changes_the_order_while_it_lasts(night):
    hare = joins(night, "Hare", composure=2, celerity=["cats-grace", "fleetness", "blink"])
    staff = Api(night.storyteller)

    def order():
        found = staff.get(f"scenes/{night.scene.pk}/combat/").json()["order"]
        return [(x["character"] == str(hare.pk), x["initiative"]) for x in found]

    combat.set_order(night.storyteller, night.scene, {night.isolde: 4, hare: None})
    night.use(hare, "fleetness")
    assert order() == [(True, 5), (False, 4)]
    combat.set_order(night.storyteller, night.scene, {night.isolde: None, hare: None})
    assert order() == [(True, 5), (False, 4)]
    effects.end_effect(night.storyteller, Effect.objects.get())
    assert order() == [(False, 4), (True, 2)]


def test_the_sheet_and_its_pdf_show_what_her_blood_gives_now(night):
    witch = joins(night, "Witch", night.player, blood_sorcery=["blood-of-potency"])
    night.use(witch, "blood-of-potency", throw="win")
    page = signed_in(night.player).get(night.url("sheet", witch.pk)).text
    paper = text_of(Api(night.player).get(f"paper/?characters={witch.pk}").getvalue())
    for shown in (page, " ".join(paper.split())):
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


@pytest.mark.parametrize("button", ["rouse", "surge", "mend"])
def test_what_her_own_button_tells_her_names_no_secret(night, button):
    slug = own_power(
        night,
        modifiers=[{"on": "target", "changes": "immunity", "to": "prone"}],
        outcomes=[{"on": "target", "at": "rouse", "condition": x} for x in ("prone", "weakened")],
    )
    effects.add_effect(night.storyteller, night.isolde, user=night.selene, power=slug)
    trackers.wound(night.storyteller, night.isolde, 1, "normal")
    reply = signed_in(night.player).post(night.url(button, night.isolde.pk))
    (told,) = map(str, get_messages(reply.wsgi_request))
    assert told.endswith(" · Weakened")
    assert "Hex" not in told
    assert "immune to Prone, by Hex, Weakened · Isolde: " in night.last_deed().text


def test_at_the_nights_end_a_powers_condition_lasts_as_long_as_the_power(night):
    for name, duration, condition in (("Hex", "month", "weakened"), ("Jinx", "night", "prone")):
        outcomes = [{"on": "target", "condition": condition}]
        slug = own_power(night, name=name, duration=duration, outcomes=outcomes)
        effects.add_effect(night.storyteller, night.isolde, user=night.selene, power=slug)
    assert NightsEnd(night.storyteller).conditions == []
    end_night(night.storyteller)
    assert held(night.storyteller, night.isolde) == ["weakened"]


def who_acts(night, steps, member=None):
    """The turn and the names, now and after each step."""
    api = Api(night.storyteller)
    path = f"scenes/{night.scene.pk}/combat/"
    names = {str(x.pk): x.name for x in Character.objects.all()}
    found = []
    for step in ["", *steps]:
        if step:
            assert api.post(f"{path}{step}/").status_code == 200
        now = Api(member or night.storyteller).get(path).json()
        found.append((now["turn"], *sorted(names[pk] for pk in now["acting"])))
    return found


def test_she_who_rises_past_the_count_acts_at_once_and_takes_that_turns_damage(night):
    hare = joins(night, "Hare", celerity=["cats-grace", "fleetness", "blink"])
    combat.set_order(night.storyteller, night.scene, {night.isolde: 8, hare: 6, night.jenny: 2})
    night.use(hare, "fleetness")
    hex_on(night, night.jenny, {"changes": "initiative", "by": 9})
    night.use(joins(night, "Rot", oblivion=["aura-of-decay"]), "aura-of-decay", night.jenny)
    whole = night.level(night.jenny, "health")
    assert who_acts(night, [], night.player) == [(1, "Hare", "Isolde", "Jenny")]
    assert who_acts(night, ["advance"] * 3) == [
        (1, "Hare", "Isolde", "Jenny"),
        (2, "Jenny"),
        (2, "Hare"),
        (2, "Isolde"),
    ]
    assert night.level(night.jenny, "health") == whole - 2


def test_she_who_is_slowed_after_her_count_does_not_act_again(night):
    order = {night.isolde: 8, night.selene: 6, night.jenny: 4}
    combat.set_order(night.storyteller, night.scene, order)
    hex_on(night, night.isolde, {"changes": "initiative", "by": -3})
    combat.set_order(night.storyteller, night.scene, dict.fromkeys(order))
    assert who_acts(night, ["advance", "back", *["advance"] * 4]) == [
        (1, "Isolde"),
        (1, "Selene"),
        (1, "Isolde"),
        (1, "Selene"),
        (1, "Jenny"),
        (2, "Selene"),
        (2, "Isolde"),
    ]


def test_her_phone_does_not_show_that_she_was_secretly_hastened(night):
    combat.set_order(night.storyteller, night.scene, {night.selene: 8, night.isolde: 6})
    hex_on(night, night.isolde, {"changes": "initiative", "by": 3})
    assert who_acts(night, []) == [(1, "Isolde", "Selene")]
    assert who_acts(night, [], night.player) == [(1, "Selene")]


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


def test_damage_for_each_turn_falls_as_her_count_passes_and_back_takes_it_away(night):
    rot = joins(night, "Rot", oblivion=["aura-of-decay"])
    combat.set_order(night.storyteller, night.scene, {rot: 8, night.jenny: 5, night.isolde: 3})
    night.use(rot, "aura-of-decay", night.jenny, night.isolde)
    began = night.last_deed()
    left = []
    for step in (*[combat.advance] * 4, combat.go_back, combat.advance):
        step(night.storyteller, night.scene)
        left.append(night.level(night.jenny, "health"))
    assert (left, night.level(night.isolde, "health")) == ([3, 3, 3, 2, 3, 2], 4)
    assert night.last_deed().text == "Turn 2 of Aura of Decay · Jenny: Normal damage +1"
    with pytest.raises(Conflict, match=r"Turn \d of Aura of Decay"):
        night.undo(began)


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


def test_a_secret_modifier_settles_her_challenge_and_is_not_in_her_pool(night):
    hex_on(night, night.isolde, {"changes": "pool", "by": -5})
    edge = {"character": night.isolde.pk, "target": night.mateo.pk, "throw": "tie"}
    asked = Api(night.player).post(
        "challenges/propose/", **edge, traits=["resolve"], against=["wits"]
    )
    path = f"challenges/{asked.json()['id']}/"
    Api(night.other).post(f"{path}agree/")
    hers, true = (Api(x).get(path).json() for x in (night.player, night.storyteller))
    assert (hers["pool"], true["pool"], hers["succeeded"]) == (3, -2, False)
    pages = [
        night.url("tonight"),
        night.url("sheet", night.isolde.pk),
        night.url("challenge", hers["id"]),
    ]
    assert not any("Hex" in signed_in(night.player).get(x).text for x in pages)


def test_her_dice_do_not_give_a_secret_modifier_away(requiem):
    slug = own_power(
        requiem, discipline="nightmare", modifiers=[{"on": "target", "changes": "pool", "by": 6}]
    )
    effects.add_effect(requiem.storyteller, requiem.isolde, power=slug)
    hers = (
        Api(requiem.player)
        .post("challenges/propose/", character=requiem.isolde.pk, traits=["resolve"])
        .json()
    )
    true = Api(requiem.storyteller).get(f"challenges/{hers['id']}/").json()
    first_rolls = [len(x["dice"]) - x["dice"].count(10) for x in (hers, true)]
    assert (first_rolls, hers["successes"]) == ([3, 9], true["successes"])


@pytest.mark.parametrize(("revealed", "known"), [(False, 4), (True, 6)])
def test_secret_health_counts_and_her_own_screen_leaves_it_out(night, revealed, known):
    hex_on(night, night.isolde, {"changes": "health", "by": 2}, revealed=revealed)
    assert [sheet(x, night.isolde)["health"] for x in (night.storyteller, night.player)] == [
        6,
        known,
    ]
    Api(night.player).patch(f"characters/{night.isolde.pk}/", health=known - 1)
    assert sheet(night.storyteller, night.isolde)["health"] == 5
    trackers.wound(night.storyteller, night.isolde, 5, "normal")
    assert held(night.storyteller, night.isolde) == []


def test_secret_initiative_is_not_in_her_own_count(night):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 4})
    hex_on(night, night.isolde, {"changes": "initiative", "by": 3})
    path = f"scenes/{night.scene.pk}/combat/"
    counts = [
        Api(x).get(path).json()["order"][0]["initiative"] for x in (night.storyteller, night.player)
    ]
    assert counts == [7, 4]


def test_a_secret_immunity_is_in_no_refusal_or_report_of_hers(night):
    hex_on(night, night.isolde, {"changes": "immunity", "to": "frightened"})
    ogre = joins(night, "Ogre", presence=["dread-gaze"])
    night.use(ogre, "dread-gaze", night.isolde, throw="win", openly=True)
    assert "by Hex" in night.last_deed().text
    assert "Hex" not in Api(night.player).get("activations/").text
    given = Api(night.player).post(
        f"characters/{night.isolde.pk}/conditions/", condition="frightened"
    )
    assert given.status_code == 201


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

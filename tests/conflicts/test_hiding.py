"""A hidden fighter or a secret effect shows through no count, guess or message."""

import re
from itertools import permutations

import pytest
from django.utils import timezone

from conflicts.models import Clash, Piercing
from conflicts.queries.lineup import Side
from conflicts.services import activations, clashes, combat, effects, scenes
from rulebook.play.clash import Basis
from rulebook.play.combat import Count
from tests.cast import Api, signed_in
from tests.conflicts.night import how_it_ended
from tests.disciplines.downtime import amend


@pytest.fixture
def odile(night):
    """Otto's seer, who is the only one with Auspex in the scene."""
    scenes.leave_scene(night.storyteller, night.scene, night.selene)
    seer = night.vampire("Odile", "tremere", night.other, auspex=["sense-the-unseen"])
    scenes.add_to_scene(night.storyteller, night.scene, [seer])
    return seer


def tonight(night, member):
    return signed_in(member).get(night.url("tonight")).text


def sees_wren(night):
    """By the board, and by Otto's phone."""
    board = signed_in(night.storyteller).get(night.url("scene", night.scene.pk)).text
    return "Seen by Odile" in board, "Wren" in tonight(night, night.other)


@pytest.fixture
def ambush(night):
    """Wren is obscured on count 12. The fight stands there, in its second turn."""
    night.use(night.wren, "unseen-passage")
    order = {night.wren: 12, night.isolde: 8, night.mateo: 3}
    combat.set_order(night.storyteller, night.scene, order)
    step(night, 3)


def step(night, times):
    for _time in range(times):
        combat.advance(night.storyteller, night.scene)


def ask(night):
    return night.use(night.isolde, "compel", night.jenny, by=night.player, had_attention=True)


@pytest.mark.parametrize("late", [0, 1])
def test_a_request_begins_on_the_count_that_her_phone_showed(night, ambush, late):
    assert "Turn 1, count 3" in tonight(night, night.player)
    asked = ask(night)
    step(night, late)
    effect = activations.allow(night.storyteller, asked).effects.get()
    assert (effect.last_count, effect.over) == (Count(3, 3), None)
    assert "count 12" not in tonight(night, night.player)


def test_a_ruling_after_the_count_on_which_it_would_end_leaves_nothing_running(night, ambush):
    asked = ask(night)
    step(night, 5)
    assert how_it_ended(activations.allow(night.storyteller, asked).effects.get()) == "count"


def test_a_power_that_a_storyteller_records_does_not_begin_on_a_hidden_count(night, ambush):
    assert night.dominate(night.isolde, night.jenny, "compel").last_count == Count(3, 3)


def test_a_hidden_fighters_power_does_not_tell_its_target_her_count(night, ambush):
    told = {"user": night.wren, "name": "Dread", "duration": "turns:2", "revealed": True}
    dread = effects.add_effect(night.storyteller, night.mateo, **told)
    assert dread.last_count == Count(4, 12)
    read = [Api(x).get(f"effects/{dread.pk}/").json() for x in (night.other, night.watcher)]
    assert [x["ends_count"] for x in read] == [None, 12]
    sheet = signed_in(night.other).get(night.url("sheet", night.mateo.pk)).text
    for page in (sheet, tonight(night, night.other)):
        assert ("for some turns" in page, "count 12" in page) == (True, False)


def test_an_effect_that_ends_on_a_hidden_fighters_count_does_not_give_her_away(night, ambush):
    def shown():
        members = night.other, night.watcher, night.storyteller
        lists = (Api(x).get("effects/").json()["results"] for x in members)
        return [str(dread.pk) in {x["id"] for x in found} for found in lists]

    told = {"user": night.wren, "name": "Dread", "duration": "turns:1", "revealed": True}
    dread = effects.add_effect(night.storyteller, night.mateo, **told)
    step(night, 2)
    before = Api(night.other).get(f"effects/{dread.pk}/").json()
    step(night, 1)
    assert Api(night.other).get(f"effects/{dread.pk}/").json() == before
    seen = [shown()]
    for move in (combat.advance, combat.go_back, combat.go_back):
        move(night.storyteller, night.scene)
        seen.append(shown())
    assert seen == [[True, False, False], [False] * 3, [True, False, False], [True] * 3]


@pytest.fixture
def forgetting(night):
    night.use(night.wren, "unseen-passage")
    return effects.add_effect(
        night.storyteller, night.jenny, user=night.wren, power="forgetful-mind"
    )


def line_up(night, characters, **chosen):
    """Adds them one at a time, sending back what the page holds, as a browser does."""
    staff = signed_in(night.storyteller)
    form = {"who": []}
    for character in characters:
        page = staff.get(night.url("new-clash"), form | chosen | {"add": character.pk})
        form = dict(re.findall(r'name="([\w-]+-guessed)" value="([^"]*)"', page.text))
        form |= re.findall(r'name="([\w-]+-using)" value="([^"]*)" checked', page.text)
        form["who"] = re.findall(r'name="who" value="([^"]*)"', page.text)
    return {x.character.name: x.name for x in page.context["contestants"]}


def test_powers_are_guessed_again_as_contestants_are_added_in_any_order(night, odile, forgetting):
    for order in permutations([night.wren, odile, night.isolde]):
        guessed = line_up(night, order)
        assert (guessed["Wren"], guessed["Odile"]) == ("Unseen Passage", "Sense the Unseen")
    for order in permutations([night.wren, night.selene]):  # who could also read a memory
        assert line_up(night, order)["Wren"] == "Unseen Passage"


def test_a_power_that_was_chosen_is_kept_and_the_others_are_guessed_to_fit(night, forgetting):
    chosen = {f"{night.wren.pk}-using": str(forgetting.pk)}
    guessed = line_up(night, [night.wren, night.selene], **chosen)
    assert guessed == {"Wren": "Forgetful Mind", "Selene": "Scry the Soul"}


@pytest.mark.parametrize(
    ("power", "pierced"),
    [("sense-the-unseen", False), ("mesmerize", False), ("scry-the-soul", True)],
)
def test_a_winner_pierces_only_what_her_power_opposes(night, forgetting, power, pierced):
    sides = [Side(night.wren, effect=forgetting), Side(night.selene, power)]
    clashes.call_clash(night.storyteller, sides, winner=night.selene)
    assert Piercing.objects.exists() == pierced


def test_a_power_from_outside_the_catalogue_pierces_what_it_is_set_against(night):
    night.use(night.wren, "unseen-passage")
    sides = [Side(night.wren, "unseen-passage"), Side(night.mateo, basis=Basis(dots=3))]
    clashes.call_clash(night.storyteller, sides, winner=night.mateo)
    assert "You see through Unseen Passage on Wren" in tonight(night, night.other)


def test_naming_a_power_does_not_pick_one_of_its_victims_at_random(night):
    for victim in (night.jenny, night.mateo):
        night.dominate(night.isolde, victim, "forgetful-mind")
    sides = (night.isolde, "forgetful-mind"), (night.selene, "scry-the-soul")
    night.clash(*sides, winner=night.selene)
    assert not Piercing.objects.exists()


def test_hiding_again_starts_the_duration_over_and_keeps_a_won_piercing(night, odile):
    night.use(night.wren, "unseen-passage")
    night.use(odile, "sense-the-unseen")
    night.verdict(odile)
    night.use(night.wren, "unseen-passage")
    assert (sees_wren(night), night.offers()) == ((True, True), [])
    night.undo()
    assert sees_wren(night) == (True, True)


def test_a_power_told_late_reaches_whom_its_user_then_saw_through_a_veil(night, clock):
    hiding = night.use(night.wren, "unseen-passage").effects.get()
    sides = [Side(night.wren, "unseen-passage"), Side(night.mateo, basis=Basis(dots=3))]
    clashes.call_clash(night.storyteller, sides, winner=night.mateo)
    clock.shift(60)
    then = timezone.now()
    clock.shift(60)
    effects.end_effect(night.storyteller, hiding)
    assert night.use(night.mateo, "awe", night.wren, at=then, succeeded=True).succeeded


@pytest.fixture
def always_on(night):
    amend(night, "powers", "sense-the-unseen", duration="passive")


def test_a_sense_that_is_paid_for_at_each_use_meets_nobody_who_hides_later(night, odile):
    night.use(odile, "sense-the-unseen")
    night.use(night.wren, "unseen-passage")
    assert not Clash.objects.exists()


def test_a_second_hiding_power_needs_a_clash_of_its_own(night, odile, always_on):
    night.use(night.wren, "unseen-passage")
    night.use(odile, "sense-the-unseen")
    night.verdict(odile)
    effects.add_effect(night.storyteller, night.wren, user=night.wren, power="conceal")
    assert sees_wren(night) == (False, False)
    night.verdict(odile)
    assert sees_wren(night) == (True, True)


@pytest.mark.parametrize("arrives", ["nobody", "seer", "hider", "both"])
def test_an_always_on_sense_that_is_in_use_meets_whoever_hides_later(
    night, odile, arrives, always_on
):
    away = {"nobody": [], "seer": [odile], "hider": [night.wren], "both": [odile, night.wren]}
    night.use(odile, "sense-the-unseen")
    for character in away[arrives]:
        scenes.leave_scene(night.storyteller, night.scene, character)
    night.use(night.wren, "unseen-passage", scene=None)
    scenes.add_to_scene(night.storyteller, night.scene, away[arrives])
    (offer,) = night.offers()
    assert {x.name for x in offer.contestants.all()} == {"Unseen Passage", "Sense the Unseen"}


def test_a_sense_that_was_used_last_night_meets_nothing(night, odile, clock, always_on):
    night.use(odile, "sense-the-unseen")
    clock.shift(22 * 3600)
    night.use(night.wren, "unseen-passage")
    assert not Clash.objects.exists()


def test_a_target_who_hides_while_the_aim_page_is_open_is_like_one_who_left(night):
    pia = signed_in(night.player)
    aim = f"{night.url('act')}?character={night.isolde.pk}&power=entrancement"
    meet = night.url("meet", night.scene.pk, night.wren.pk)
    gaze = {"character": night.isolde.pk, "on": night.wren.pk, "kind": "gaze"}

    def answers():
        pages = [pia.post(aim, {"target": night.wren.pk}), pia.get(meet)]
        pages.append(pia.post(night.url("record-attention", night.scene.pk), gaze))
        return [re.sub(r'(once|token)" value="\w+', "", x.text) for x in pages]

    hiding = night.use(night.wren, "unseen-passage").effects.get()
    hidden = answers()
    assert not any("Wren" in page for page in hidden)
    assert "is no longer there" in hidden[0]
    assert all("Not there any more" in page for page in hidden[1:])
    assert "On whom?" in hidden[0]
    effects.end_effect(night.watcher, hiding)
    scenes.leave_scene(night.watcher, night.scene, night.wren)
    assert answers() == hidden

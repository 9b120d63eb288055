"""A tap from a page that was left open does what its user saw, or nothing."""

import html
import re

import pytest

from conflicts.models import Activation, Clash, Combat
from conflicts.services import activations, clashes, combat, scenes
from tests.cast import Api, signed_in


@pytest.fixture
def staff(night):
    return signed_in(night.storyteller)


def button(browser, url, label):
    """Reads the page now, and returns a tap for later."""
    (tag,) = re.findall(rf"<button([^>]*)>{label}</button>", browser.get(url).text)
    said = {name: html.unescape(x) for name, x in re.findall(r'(\w+)="([^"]*)"', tag)}
    form = {"next": url} | ({said["name"]: said["value"]} if "name" in said else {})
    return lambda: browser.post(said["formaction"], form, follow=True).text


@pytest.mark.parametrize("label", ["Next count", "Back", "End the combat"])
def test_the_count_does_not_move_through_an_order_that_was_not_shown(night, staff, label):
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, night.mateo: 5})
    combat.advance(night.storyteller, night.scene)
    board = night.url("scene", night.scene.pk)
    tap = button(staff, board, label)
    combat.set_order(night.storyteller, night.scene, {night.jenny: 2}, keep_others=True)
    assert "Now: 2 Jenny." in tap()
    fight = Combat.objects.values_list("turn", "count", "ended_at")
    assert fight.get() == (1, 5, None)
    button(staff, board, label)()
    assert fight.get() != (1, 5, None)


@pytest.mark.parametrize("label", ["Won", "Lost", "Decline"])
def test_a_ruling_is_refused_if_a_target_has_relented_since(night, staff, label):
    targets = night.mateo, night.jenny
    asked = night.use(night.isolde, "entrancement", *targets, by=night.player, openly=True)
    tap = button(staff, night.url("tonight"), label)
    activations.relent(night.other, asked)
    assert "Now: Entrancement → Mateo (relents), Jenny." in html.unescape(tap())
    assert Activation.objects.pending().exists()
    button(staff, night.url("tonight"), label)()
    assert not Activation.objects.pending().exists()


def test_a_clash_is_not_rolled_with_pools_that_were_not_shown(night, staff):
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"), wait=True)
    page = night.url("clash", clash.pk)
    tap = button(staff, page, "Roll")
    clashes.change_side(night.storyteller, clash, night.isolde, aware=True, willpower=True)
    assert "Now: Isolde with 7 dice" in tap()
    assert Clash.objects.waiting().exists()
    assert " wins" in button(staff, page, "Roll")()


def hidden_fields(page, *names):
    pattern = 'type="hidden" name="{}" value="([^"]*)"'
    return {name: html.unescape(re.search(pattern.format(name), page)[1]) for name in names}


def test_real_dice_are_taken_for_the_pool_that_the_panel_now_shows(night, staff):
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"), wait=True)
    page = night.url("clash", clash.pk)
    opened = hidden_fields(staff.get(page).text, "shown", "round")
    clashes.change_side(night.storyteller, clash, night.isolde, aware=True, willpower=True)
    form = {str(night.isolde.pk): 3, str(night.mateo.pk): 1, **opened}
    assert "Now: Isolde with 7 dice" in staff.post(page, form).text
    panel = staff.get(page + "?seen=old", headers={"HX-Request": "true"}).text
    assert ('form="real-dice"' in panel, 'id="real-dice"' in panel) == (True, False)
    staff.post(page, form | hidden_fields(panel, "shown"))
    assert Clash.objects.get().winner == night.isolde


def test_one_round_of_real_dice_is_not_recorded_twice_by_two_storytellers(night, staff):
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"), wait=True)
    page = night.url("clash", clash.pk)
    form = {str(night.isolde.pk): 2, str(night.mateo.pk): 2}
    form |= hidden_fields(staff.get(page).text, "shown", "round")
    assert [staff.post(page, form).status_code for _twice in range(2)] == [302, 400]
    assert [len(x.throws) for x in clash.contestants.all()] == [1, 1]


def test_a_player_who_leaves_a_fight_is_skipped_and_can_go_back_to_her_place(night):
    sam = night.storyteller
    pia = signed_in(night.player)
    combat.set_order(sam, night.scene, {night.mateo: 9, night.isolde: 7, night.jenny: 5})
    assert "Leave in the middle of the fight?" in pia.get(night.url("tonight")).text
    page = button(pia, night.url("tonight"), "Leave")()
    assert combat.advance(sam, night.scene).count == 5
    combat.set_order(sam, night.scene, {night.mateo: 9, night.jenny: 4})

    way_back = html.unescape(re.search(r'href="([^"]+)">Go back', page)[1])
    pia.post(way_back, pia.get(way_back).context["form"].initial)
    order = Api(night.player).get(f"scenes/{night.scene.pk}/combat/").json()["order"]
    assert [x["initiative"] for x in order] == [9, 7, 4]
    assert "Go back" not in pia.get(night.url("tonight")).text


def test_one_whom_a_storyteller_sends_out_of_a_fight_is_offered_no_way_back(night):
    combat.set_order(night.storyteller, night.scene, {night.mateo: 9, night.isolde: 7})
    scenes.leave_scene(night.storyteller, night.scene, night.isolde)
    assert "Go back" not in signed_in(night.player).get(night.url("tonight")).text


def test_a_tap_past_a_trackers_end_says_so(night):
    url = night.url("night-tracker", night.isolde.pk)
    form = {"tracker": "health", "step": 1}
    assert "Health is at 4 already" in signed_in(night.player).post(url, form, follow=True).text

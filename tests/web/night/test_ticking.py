"""What only the table knows is ticked on the page, by whoever may know of it."""

import html
import re

import pytest

from chronicles.core.errors import Conflict
from conflicts.models import Activation, Challenge
from conflicts.services import activations, conditions, items, scenes, trackers
from conflicts.services.challenges import propose_challenge
from tests.cast import signed_in
from tests.web.night.test_acting import address, tonight

AEGIS = "aegis-takes-this-one-once-a-turn-not-sunlight"


def joins(night, name, player=None, **powers):
    made = night.vampire(name, "tremere", player, fields={"listed": True}, **powers)
    scenes.add_to_scene(night.storyteller, night.scene, [made])
    return made


def untouched(page):
    """What its form would send as it is drawn, besides its own fields."""
    hidden = re.findall(r'type="hidden" name="(shown|drawn|figures)" value="([^"]*)"', page.text)
    ticked = re.findall(r'name="(ticks[^"]*)" value="([^"]*)" checked', page.text)
    return {name: html.unescape(x) for name, x in (*hidden, *ticked)}


def test_the_page_says_what_won_will_do_and_the_victim_reads_what_it_did(night):
    witch = joins(night, "Witch", blood_sorcery=["cauldron-of-blood"])
    staff = signed_in(night.storyteller)
    url = address(night, witch, night.mateo, power="cauldron-of-blood")
    page = staff.get(url)
    (will,) = page.context["preview"].if_won
    assert ("2 aggravated" in will, will in page.text) == (True, True)
    staff.post(url, untouched(page) | {"outcome": "win", "openly": "on", "rouse_failures": 0})
    news = tonight(night, night.other).partition("Just now")[2].partition("</ul>")[0]
    assert ("worked on you" in news, "2 aggravated" in news) == (True, True)


def test_a_choice_redraws_the_pools_and_is_the_one_recorded(night):
    conditions.add_condition(night.storyteller, night.mateo, "prone")
    staff = signed_in(night.storyteller)
    url = address(night, night.isolde, night.mateo, attack="marksmanship")
    assert "Prone\xa03" in staff.get(url).text
    near = {"ticks:Prone": "the-shot-is-from-within-2-steps"}
    page = staff.get(f"{url}&ticks:Prone={near['ticks:Prone']}")
    assert "− Prone\xa02" in page.text
    staff.post(url, untouched(page) | {"outcome": "tie"})
    assert ["Prone", -2] in Challenge.objects.get().opposing


def test_a_default_choice_does_not_switch_off_the_check_of_what_was_shown(night):
    conditions.add_condition(night.storyteller, night.mateo, "prone")
    staff = signed_in(night.storyteller)
    url = address(night, night.isolde, night.mateo, attack="marksmanship")
    seen = untouched(staff.get(url))
    conditions.add_condition(night.storyteller, night.isolde, "impaired")
    assert "has changed since" in staff.post(url, seen | {"outcome": "win"}).text


def test_a_blow_is_not_dealt_through_armour_that_was_not_shown(requiem):
    staff = signed_in(requiem.storyteller)
    vest = items.create_item(requiem.storyteller, requiem.mateo, name="Vest", gear=["kevlar-vest"])
    items.wear(requiem.storyteller, vest, False)
    url = address(requiem, requiem.isolde, requiem.mateo, attack="brawl")
    seen = untouched(staff.get(url))
    items.wear(requiem.storyteller, vest, True)
    assert "has changed since" in staff.post(url, seen | {"successes": 3}).text


def test_a_ruling_starts_from_what_was_asked_and_may_change_it(night):
    healer = joins(night, "Healer", night.player, auspex=["panacea"])
    trackers.set_trackers(night.storyteller, night.jenny, {"willpower": 1})
    url = address(night, healer, night.jenny, power="panacea")
    signed_in(night.player).post(url, {"ticks:Panacea": "lift-weakened"})
    assert "Lift Weakened" in tonight(night, night.storyteller)

    staff = signed_in(night.storyteller)
    asked = Activation.objects.get()
    ruling = night.url("activation", asked.pk)
    assert untouched(staff.get(ruling))["ticks:Panacea"] == "lift-weakened"
    changed = staff.get(ruling, {"drawn": "", "ticks:Panacea": "give-back-1-willpower"})
    staff.post(night.url("allow-power", asked.pk), untouched(changed) | {"outcome": "win"})
    assert night.level(night.jenny, "willpower") == 2


def test_a_ruling_is_refused_if_its_pools_have_changed(night):
    asked = night.use(night.isolde, "entrancement", night.jenny, by=night.player)
    staff = signed_in(night.storyteller)
    seen = untouched(staff.get(night.url("activation", asked.pk)))
    conditions.add_condition(night.storyteller, night.isolde, "impaired")
    page = staff.post(night.url("allow-power", asked.pk), seen | {"outcome": "win"}, follow=True)
    assert ("has changed since" in page.text, night.effects()) == (True, [])


def test_staff_do_not_agree_to_a_blow_whose_pools_have_changed(night):
    blow = {"attack": "brawl", "throw": "win"}
    proposal = propose_challenge(night.player, night.isolde, night.mateo, **blow)
    staff = signed_in(night.storyteller)
    page = night.url("challenge", proposal.pk)
    seen = untouched(staff.get(page))
    conditions.add_condition(night.storyteller, night.mateo, "impaired")
    staff.post(night.url("agree-challenge", proposal.pk), seen)
    assert Challenge.objects.pending().exists()
    staff.post(night.url("agree-challenge", proposal.pk), untouched(staff.get(page)))
    assert Challenge.objects.get().succeeded


def test_a_card_keeps_the_rouse_result_that_the_player_gave(night):
    said = {"by": night.player, "rouse_failures": 1}
    asked = night.use(night.isolde, "entrancement", night.jenny, **said)
    signed_in(night.storyteller).post(night.url("allow-power", asked.pk), {"outcome": "win"})
    assert Activation.objects.get().choices["rouse_failures"] == 1


def test_a_player_who_would_heal_herself_needs_somebody_to_throw_against(night):
    healer = joins(night, "Healer", night.player, auspex=["panacea"])
    pia = signed_in(night.player)
    assert "On themselves" in pia.get(address(night, healer, power="panacea")).text
    pia.post(address(night, healer, healer, power="panacea"))
    assert Activation.objects.get().status == "pending"


def test_a_defender_ticks_her_own_power_as_she_agrees_to_an_attack(night):
    swift = joins(night, "Swift", night.other, celerity=["velocity"])
    proposal = propose_challenge(night.player, night.isolde, swift, attack="brawl", throw="win")
    assert "Velocity" not in signed_in(night.player).get(night.url("challenge", proposal.pk)).text
    assert "Defences and circumstances" in tonight(night, night.other)
    otto = signed_in(night.other)
    (box,) = otto.get(night.url("challenge", proposal.pk)).context["form"].boxes
    otto.post(night.url("agree-challenge", proposal.pk), {box.name: box.tick.slug})
    assert "Velocity" in night.last_deed().text


@pytest.fixture
def boiled(night):
    """Pia claims a Cauldron of Blood on somebody of Otto's who has Aegis."""
    witch = joins(night, "Witch", night.player, blood_sorcery=["cauldron-of-blood"])
    tough = joins(night, "Tough", night.other, fortitude=["aegis"])
    night.use(tough, "aegis")

    def claim(*others):
        said = {"by": night.player, "openly": True, "throw": "win"}
        return night.use(witch, "cauldron-of-blood", tough, *others, **said)

    return tough, claim


def test_a_target_ticks_her_own_power_as_she_agrees_and_an_undo_forgets_it(night, boiled):
    tough, claim = boiled
    asked = claim()
    otto = signed_in(night.other)
    assert f'value="{AEGIS}"' in otto.get(night.url("activation", asked.pk)).text
    assert "Aegis" not in signed_in(night.player).get(night.url("activation", asked.pk)).text
    otto.post(night.url("agree-power", asked.pk), {"ticks": AEGIS})
    tough.refresh_from_db()
    assert tough.trackers.get("normal") == 2
    assert "Aegis" not in tonight(night, night.player)
    night.undo()
    activations.agree(night.other, asked)
    tough.refresh_from_db()
    assert tough.trackers.get("aggravated") == 2


def test_one_of_several_targets_ticks_nothing_for_the_others(night, boiled):
    _tough, claim = boiled
    asked = claim(night.wren)
    with pytest.raises(Conflict, match="needs a storyteller"):
        activations.agree(night.other, asked, ticks=[AEGIS])
    assert not asked.aims.filter(agrees=True).exists()


def test_her_phone_gives_the_sum_of_her_health(night):
    joins(night, "Tough", night.other, fortitude=["toughness"])
    assert "Toughness\xa01" in tonight(night, night.other)

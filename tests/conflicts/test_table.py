"""What the table needs of the pages, and that pages and API can do the same."""

import pytest

from characters.models import Character
from conflicts.models import Activation, Clash, Condition, Effect
from conflicts.services import activations, combat, conditions, effects, scenes
from conflicts.services.night import end_night
from tests.cast import Api, as_posted, refused, signed_in
from tests.conflicts.test_growth import copy


@pytest.fixture
def staff(night):
    return signed_in(night.storyteller)


def test_a_player_may_ask_for_a_power_that_costs_more_than_a_turn_allows(requiem):
    sam = requiem.storyteller
    bruno = requiem.vampire("Bruno", "gangrel", requiem.other, protean=3)
    combat.set_order(sam, requiem.scene, {bruno: 5})
    asked = requiem.use(bruno, "beasts-skin", by=requiem.other)
    assert (asked.status, requiem.level(bruno, "vitae")) == ("pending", 10)
    with refused("cannot-pay"):
        activations.allow(sam, asked)
    assert activations.allow(sam, asked, "Over two turns").paid == {"vitae": -2}
    with refused("cannot-pay"):  # this one she can pay for by waiting
        requiem.use(bruno, "predatory-aspect", by=requiem.other)


def test_no_two_passers_by_share_a_name(night, clock):
    def add():
        clock.shift(1)
        return scenes.add_mortal(night.storyteller, night.scene)

    first = add()
    _second = add()
    _third = add()
    scenes.leave_scene(night.storyteller, night.scene, first)
    kept = add()
    assert kept.name == "Mortal 4"
    night.dominate(night.isolde, kept, "forgetful-mind")
    end_night(night.storyteller)
    night.scene = scenes.start_scene(night.storyteller, "A month later")
    assert [add().name[-1] for _one in range(4)] == ["1", "2", "3", "5"]


@pytest.mark.parametrize(
    ("failed", "words"), [(0, "passed the Rouse"), (1, "1 Rouse check failed")]
)
def test_the_ruling_card_shows_the_players_rouse_result(night, staff, failed, words):
    night.use(night.isolde, "entrancement", night.jenny, by=night.player, rouse_failures=failed)
    assert words in staff.get(night.url("tonight")).text


def test_a_request_can_be_ruled_on_with_real_dice(requiem):
    asked = requiem.use(requiem.isolde, "entombed-command", requiem.jenny, by=requiem.player)
    staff = signed_in(requiem.storyteller)
    page = requiem.url("activation", asked.pk)
    assert page in staff.get(requiem.url("tonight")).text
    assert 'name="successes"' in staff.get(page).text
    assert 'name="successes"' not in signed_in(requiem.player).get(page).text
    staff.post(requiem.url("allow-power", asked.pk), {"successes": 3})
    assert Activation.objects.get().throws == [[None, 3]]


def test_a_gaze_power_with_no_target_is_on_its_user_by_page_or_api(night, staff):
    aim = f"{night.url('act')}?character={night.isolde.pk}&power=mesmerize"
    assert "On whom?" in staff.post(aim).text
    staff.post(aim, {"nobody": "on"})
    Api(night.storyteller).post("activations/", character=night.isolde, power="mesmerize")
    assert [x.target for x in Effect.objects.all()] == [night.isolde] * 2


def test_a_clash_is_in_the_contestants_scene_by_page_or_api(night, staff):
    both = night.isolde, night.mateo
    staff.post(night.url("new-clash"), {"who": [x.pk for x in both], "how": "wait"})
    sides = [{"character": x, "power": "compel"} for x in both]
    Api(night.storyteller).post("clashes/", contestants=sides)
    assert [x.scene for x in Clash.objects.all()] == [night.scene] * 2


@pytest.mark.parametrize("player", ["pia", ""])
@pytest.mark.parametrize(("choice", "listed"), [("", None), ("on", True), ("off", False)])
def test_a_new_character_is_listed_alike_by_page_or_api(night, staff, player, choice, listed):
    url = night.url("new-character")
    fields = {"name": "New", "player": player, "clan": "brujah"}
    staff.post(url, as_posted(staff.get(url).context["form"]) | fields | {"listed": choice})
    Api(night.storyteller).post("characters/", listed=listed, **fields | {"player": player or None})
    expected = bool(player) if listed is None else listed
    assert [x.listed for x in Character.objects.filter(name="New")] == [expected] * 2


def test_a_sheet_shows_the_effects_and_conditions_that_its_reader_knows_of(night, staff):
    night.use(night.mateo, "shapechange")
    effects.add_effect(night.storyteller, night.mateo, name="Curse")
    conditions.add_condition(night.storyteller, night.mateo, "prone")
    url = night.url("sheet", night.mateo.pk)
    for browser, secret in ((staff, True), (signed_in(night.other), False)):
        panel = browser.get(url).text.partition("Effects and Conditions")[2].partition("</form>")[0]
        assert [x in panel for x in ("Shapechange", "Prone", "Curse")] == [True, True, secret]


def test_health_comes_before_attention_on_a_characters_page(night, staff):
    page = staff.get(night.url("scene-person", night.scene.pk, night.isolde.pk)).text
    assert page.index("Health") < page.index("Their attention")


def test_the_end_of_the_night_says_what_it_has_no_room_to_ask_about(night, staff):
    curse = effects.add_effect(night.storyteller, night.jenny, name="Curse")
    conditions.add_condition(night.storyteller, night.jenny, "cursed")
    assert "The others stay" not in staff.get(night.url("end-night")).text
    copy(curse, [{}] * 999)
    copy(Condition.objects.get(), [{}] * 400)
    page = staff.get(night.url("end-night")).text
    assert ("400 of 1000" in page, "400 of 401" in page) == (True, True)


def test_every_list_that_is_cut_short_says_so(night, staff):
    aim = f"{night.url('act')}?character={night.isolde.pk}&power=awe"
    pages = [night.url(x) for x in ("act", "new-clash", "new-scene")]
    pages += [aim, night.url("scene-people", night.scene.pk)]
    asked = night.use(night.isolde, "entrancement", night.jenny, by=night.player)
    assert not any("There are more" in staff.get(url).text for url in pages)
    assert "More are waiting" not in staff.get(night.url("tonight")).text
    copy(night.jenny, [{}] * 41)
    copy(asked, [{}] * 30)
    assert all("There are more" in staff.get(url).text for url in pages)
    assert "More are waiting" in staff.get(night.url("tonight")).text


def test_a_contestant_past_the_limit_is_refused_and_not_dropped(night, staff):
    crowd = [x.pk for x in copy(night.jenny, [{}] * 21)]
    page = staff.post(night.url("new-clash"), {"who": crowd, "how": "roll"})
    assert ("from 2 to 20 contestants" in page.text, Clash.objects.exists()) == (True, False)

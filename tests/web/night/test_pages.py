"""The pages as plain forms, with no JavaScript."""

import re
from datetime import date
from urllib.parse import urlencode

import pytest

from characters.services import games
from conflicts.models import Activation, Attention, Clash, Combat, Effect, Scene
from conflicts.services import combat, scenes
from conflicts.services.night import end_night
from conflicts.services.trackers import set_trackers
from tests.cast import Api, signed_in
from web.common.once import FORMS

SCRIPT = '<script>alert("x")</script>'


@pytest.fixture
def staff(night):
    return signed_in(night.storyteller)


def aiming(night, character, power):
    return f"{night.url('act')}?character={character.pk}&power={power}"


def test_the_clash_page_guesses_the_powers_and_shows_sums_and_odds(night, staff):
    page = staff.post(night.url("new-clash"), {"who": night.selene.pk, "add": night.wren.pk})
    assert page.context["contestants"][1].name == "Unseen Passage"
    assert re.findall(r">([\d.]+%)<", page.text) == ["75.2%", "24.8%"]
    assert "Blood Potency 1 + Auspex 3 = 4 dice" in page.text
    assert not Clash.objects.exists()


def test_a_double_tap_and_a_reload_roll_once(night, staff):
    form = {"who": [night.isolde.pk, night.mateo.pk], "how": "roll", "once": "key"}
    first, again = (
        staff.post(night.url("new-clash"), urlencode(form, True), FORMS[0]) for _tap in range(2)
    )
    assert (first["Location"], Clash.objects.count()) == (again["Location"], 1)
    dice = [
        re.findall(r'class="die[^>]*>(\d+)', staff.get(first["Location"]).text) for _ in range(2)
    ]
    assert dice[0] == dice[1]
    assert len(dice[0]) >= 4 + 3


def test_the_clash_page_names_a_refusal_and_overrules_it_in_one_tap(night, staff):
    form = {
        "who": [night.isolde.pk, night.jenny.pk],
        f"{night.isolde.pk}-willpower": "on",
        "how": "roll",
    }
    page = staff.post(night.url("new-clash"), form)
    assert (page.status_code, 'data-code="not-aware"' in page.text) == (400, True)
    staff.post(night.url("new-clash"), form | {"overrule": "1"})
    assert night.last_deed().overruled == ["not-aware"]


def test_real_dice_on_the_clash_page(night, staff):
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"), wait=True)

    def type_in(hers, his):
        form = {str(night.isolde.pk): hers, str(night.mateo.pk): his}
        return staff.post(night.url("clash", clash.pk), form, follow=True)

    slip = type_in(7, -1)
    assert (slip.status_code, 'value="7"' in slip.text) == (400, True)
    assert "A tie." in type_in(2, 2).text
    assert "Mateo wins" in type_in(0, 1).text


def test_missing_attention_is_a_question_and_the_result_survives_it(night, staff):
    url = aiming(night, night.isolde, "compel")
    form = {"target": night.jenny.pk}
    assert "Not paying attention to Isolde" in staff.get(url).text
    asked = staff.post(url, form | {"outcome": "failed"}).text
    assert "Did Isolde have their attention?" in asked
    assert 'name="asked" value="failed"' in asked
    staff.post(url, form | {"asked": "failed", "had_attention": "yes"})
    assert Activation.objects.get().succeeded is False
    assert {x.kind for x in Attention.objects.current()} == {"gaze", "attack"}


def test_any_other_refusal_is_overruled_in_one_tap(night, staff):
    set_trackers(night.storyteller, night.isolde, {"hunger": 5})
    url = aiming(night, night.isolde, "mesmerize")
    form = {"target": night.jenny.pk}
    assert "Allow it anyway" in staff.post(url, form).text
    staff.post(url, form | {"overrule": "yes"})
    assert night.last_deed().overruled == ["cannot-pay", "no-focus"]


def test_a_ruling_from_the_board_asks_too(night, staff):
    asked = night.use(night.isolde, "entrancement", night.wren, by=night.player)
    night.use(night.wren, "unseen-passage")
    url = night.url("allow-power", asked.pk)
    assert 'data-code="no-line-of-sight"' in staff.post(url, {"outcome": "worked"}).text
    staff.post(url, {"outcome": "worked", "overrule": "yes"})
    assert ("entrancement", "Isolde", "Wren") in night.effects()


def test_a_player_cannot_post_a_result_of_their_own(night):
    form = {"target": night.jenny.pk, "outcome": "worked"}
    assert signed_in(night.player).post(aiming(night, night.isolde, "awe"), form).status_code == 403


def test_the_phone_reminds_of_the_fist_and_of_weapons(night):
    night.use(night.wren, "unseen-passage")
    night.use(night.mateo, "shapechange")
    wes, otto = (signed_in(x).get(night.url("tonight")).text for x in (night.watcher, night.other))
    assert ("closed fist" in wes, "no weapons" in wes) == (True, False)
    assert ("closed fist" in otto, "no weapons" in otto) == (False, True)


def test_a_player_joins_by_code_and_so_leaves_the_scene_before(night):
    garden = scenes.start_scene(night.storyteller, "Garden")
    pia = signed_in(night.player)
    wrong = pia.post(night.url("join-scene"), {"code": "00000", "character": night.isolde.pk})
    assert "No scene has that code" in wrong.text
    pia.post(night.url("join-scene"), {"code": garden.code.lower(), "character": night.isolde.pk})
    assert list(Scene.objects.visible_to(night.player)) == [garden]


def test_those_checked_in_tonight_are_offered_first(night, staff):
    game = games.schedule_game(night.storyteller, "Court", date(2026, 1, 15))
    games.check_in(night.storyteller, game, night.wren)
    assert staff.get(night.url("new-scene")).context["checked_in"].items == [night.wren]


def test_initiative_is_typed_or_left_to_the_sheet(night, staff):
    form = {f"in-{x.pk}": "on" for x in (night.isolde, night.jenny)} | {f"at-{night.jenny.pk}": 9}
    staff.post(night.url("combat", night.scene.pk), form)
    assert [x.initiative for x in Combat.objects.get().fighters.all()] == [9, 1]


def test_the_board_says_what_ends_on_this_count(night, staff):
    combat.set_order(night.storyteller, night.scene, {night.selene: 8, night.jenny: 2})
    night.use(night.selene, "blood-rash", night.jenny)
    said = []
    for _step in range(5):
        combat.advance(night.storyteller, night.scene)
        said.append("ends on this count" in staff.get(night.url("scene", night.scene.pk)).text)
    assert said == [False, False, False, True, False]


def test_an_old_effect_can_be_found_and_clashed_with(night, staff):
    form = {"name": "forgetful mind", "target": night.jenny.pk, "user": night.isolde.pk}
    staff.post(night.url("new-effect"), form | {"at": "2025-04-01T23:00"})
    found = staff.get(night.url("effects"), {"q": "jenny"}).text
    link = re.search(r'href="([^"]+\?who=[^"]+)"', found)[1].replace("&amp;", "&")
    assert "Blood Potency 1 + Dominate 3 + Permanent 4 = 8 dice" in staff.get(link).text


def test_ending_the_night_drops_only_what_was_asked_about_and_unticked(night, staff):
    asked = night.use(night.wren, "unseen-passage").effects.get()
    assert str(asked.pk) in staff.get(night.url("end-night")).text
    since = night.use(night.selene, "heightened-senses").effects.get()
    staff.post(night.url("end-night"), {"offered": asked.pk})
    assert list(Effect.objects.in_force()) == [since]


def test_names_are_shown_as_text(night, staff):
    mortal = scenes.add_mortal(night.storyteller, night.scene, SCRIPT)
    night.dominate(night.isolde, mortal)
    staff.post(night.url("new-effect"), {"name": SCRIPT, "target": mortal.pk})
    pages = [night.url("scene", night.scene.pk), night.url("effects"), night.url("night-log")]
    pages.append(f"{night.url('new-clash')}?who={mortal.pk}&add={night.isolde.pk}")
    shown = [staff.get(url).text for url in pages]
    for text in [*shown, signed_in(night.player).get(night.url("tonight")).text]:
        assert ("&lt;script&gt;" in text, "<script>" in text) == (True, False)


@pytest.mark.parametrize("junk", ["", "x", "-1", "9" * 40, "%s", "dots:99", "\u0663"])
def test_junk_in_any_field_is_never_a_500(night, staff, junk):
    isolde = night.isolde.pk
    scene = night.scene.pk
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"), wait=True).pk
    side = [f"{isolde}-{x}" for x in ("using", "basis", "name", "duration", "modifier")]
    forms = {
        night.url("new-clash") + f"?who={isolde}": ["add", "drop", "q", *side],
        night.url("act"): ["character", "power", "attack", "test", "scene", "q"],
        aiming(night, night.isolde, "awe"): ["target", "rouse_failures", "at", "sight", "outcome"],
        aiming(night, night.isolde, "entrancement") + f"&target={night.mateo.pk}": [
            "modifier",
            "difficulty",
            "rouse_failures",
            "outcome",
        ],
        f"{night.url('act')}?character={isolde}&test=traits&nobody=on": ["first", "difficulty"],
        night.url("clash", clash): ["typed", str(isolde)],
        night.url("change-side", clash): ["character", "duration", "aware"],
        night.url("settle-clash", clash): ["winner"],
        night.url("record-attention", scene): ["character", "on", "kind"],
        night.url("combat", scene): [f"in-{isolde}", f"at-{isolde}"],
        night.url("next-count", scene): ["turn", "count"],
        night.url("new-effect"): ["name", "target", "duration", "marks", "basis", "at"],
        night.url("add-condition", isolde): ["condition"],
        night.url("night-tracker", isolde): ["tracker", "step"],
        night.url("new-scene"): ["name", "character"],
        night.url("end-night"): ["offered", "keep"],
    }
    for url, fields in forms.items():
        data = dict.fromkeys(fields, junk)
        assert staff.post(url, data | {"who": [isolde, night.mateo.pk]}).status_code < 500
        assert staff.get(url.partition("?")[0], data | {"who": isolde}).status_code < 500


def test_a_power_with_no_dice_to_show_still_says_how_it_went_and_what_it_cost(night, staff):
    form = {"outcome": "failed", "rouse_failures": 1}
    page = staff.post(aiming(night, night.isolde, "awe"), form, follow=True)
    assert "Awe: It failed. Hunger +1." in page.text

    phone = signed_in(night.player)
    form = {"target": night.jenny.pk, "rouse_failures": 1}
    phone.post(aiming(night, night.isolde, "entrancement"), form)
    allow = night.url("allow-power", Activation.objects.pending().get().pk)
    page = staff.post(allow, {"outcome": "worked", "next": night.url("tonight")}, follow=True)
    assert "Entrancement: It worked. Hunger +1." in page.text


def test_a_players_request_in_requiem_can_be_decided_at_the_table(requiem):
    asked = requiem.use(requiem.isolde, "entombed-command", requiem.jenny, by=requiem.player)
    staff = signed_in(requiem.storyteller)
    assert 'name="outcome" value="failed"' in staff.get(requiem.url("tonight")).text
    staff.post(requiem.url("allow-power", asked.pk), {"outcome": "failed"})
    asked.refresh_from_db()
    assert (asked.succeeded, asked.throws) == (False, [])


@pytest.mark.parametrize(("sight", "unfolded"), [("own-senses", False), ("technology", True)])
def test_a_question_unfolds_the_rarer_choices_only_if_one_was_made(night, staff, sight, unfolded):
    form = {"target": night.jenny.pk, "outcome": "worked", "sight": sight}
    page = staff.post(aiming(night, night.isolde, "compel"), form)
    assert ("<details open>" in page.text) == unfolded


def test_once_the_night_has_ended_only_its_end_offers_undo(night, staff):
    night.attend(night.jenny, night.isolde)
    pages = (night.url("tonight"), night.url("scene", night.scene.pk))
    assert all("/undo/" in staff.get(page).text for page in pages)
    ended = end_night(night.storyteller)
    assert [staff.get(page).text.count("/undo/") for page in pages] == [1, 0]
    deeds = Api(night.storyteller).get("deeds/").json()["results"]
    assert [x["id"] for x in deeds if x["undoable"]] == [str(ended.pk)]


def test_a_ruling_card_has_three_results_and_its_page_has_the_rest(night, staff):
    asked = night.use(night.isolde, "entrancement", night.jenny, by=night.player)
    pages = [night.url("tonight"), night.url("activation", asked.pk)]
    results = [re.findall(r'name="outcome" value="(\w+)"', staff.get(x).text) for x in pages]
    assert results == [["win", "tie", "loss"], ["win", "tie", "loss", "worked", "failed"]]

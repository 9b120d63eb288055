"""Each test plants a secret, and then compares all that a player can get, before and after."""

import re
from uuid import uuid4

import pytest

from conflicts.services import activations, combat, conditions, effects, scenes
from conflicts.services.trackers import set_trackers
from rulebook.play.combat import Count
from tests.cast import Api, signed_in

RANDOM = re.compile(r'name="(once|csrfmiddlewaretoken)" value="\w+"|data-now="[^"]+"')


class Phone:
    def __init__(self, night, member, character):
        self.night = night
        self.character = character
        self.api = Api(member)
        self.browser = signed_in(member)

    def everything(self):
        night = self.night
        scene = f"scenes/{self.night.scene.pk}/"
        routes = ["scenes/", "effects/", "attention/", "activations/", "clashes/", scene]
        routes += [scene + x for x in ("attention/", "activations/", "combat/")]
        aim = f"?character={self.character.pk}&power=mesmerize"
        pages = [night.url("home"), night.url("tonight"), night.url("act") + aim]
        pages.append(night.url("meet", night.scene.pk, night.wren.pk))
        seen = {route: self.api.get(route).text for route in routes}
        return seen | {url: RANDOM.sub("", self.browser.get(url).text) for url in pages}

    def watch(self):
        """Returns a poll, as the open page would send it."""
        url = re.search(
            r'hx-get="([^"]+seen=\w+)"', self.browser.get(self.night.url("tonight")).text
        )
        return lambda: self.browser.get(url[1], headers={"HX-Request": "true"})

    def aim_at(self, target, power="entrancement"):
        fields = {"character": self.character, "power": power, "targets": [target]}
        reply = self.api.post(f"scenes/{self.night.scene.pk}/activations/", **fields)
        return reply.status_code, reply.json()


@pytest.fixture
def otto(night):
    return Phone(night, night.other, night.mateo)


@pytest.fixture
def pia(night):
    return Phone(night, night.player, night.isolde)


def test_a_target_knows_nothing_of_a_power_until_it_is_revealed(night, otto):
    before = otto.everything()
    poll = otto.watch()
    refusal = otto.aim_at(night.isolde, "compel")
    asked = night.use(night.isolde, "monologue", night.mateo, by=night.player)
    effect = activations.allow(night.storyteller, asked).effects.get()
    assert (poll().status_code, otto.everything()) == (204, before)
    assert otto.aim_at(night.isolde, "compel") == refusal

    effects.reveal_effect(night.player, effect)
    assert "Monologue" in poll().text
    kinds = {x["kind"] for x in otto.api.get("attention/").json()["results"]}
    assert kinds == {"attack", "compelled"}


def test_a_third_player_sees_none_of_it_even_then(night, otto):
    before = otto.everything()
    poll = otto.watch()
    night.attend(night.jenny, night.isolde, "conversation")
    night.use(night.isolde, "mesmerize", night.jenny, openly=True)
    set_trackers(night.player, night.isolde, {"health": 1})
    assert (poll().status_code, otto.everything()) == (204, before)


def test_a_phone_gets_the_same_with_and_without_a_watcher(night, otto):
    staff = night.storyteller
    scene = night.scene
    scenes.leave_scene(night.watcher, scene, night.wren)
    combat.set_order(staff, scene, {night.isolde: 9, night.mateo: 4})
    before = otto.everything()
    poll = otto.watch()

    night.use(night.wren, "unseen-passage", by=night.watcher, scene=None)
    scenes.join_scene(night.watcher, scene.code, night.wren)
    night.attend(night.wren, night.mateo, by=night.watcher)
    combat.set_order(staff, scene, {night.wren: 6}, keep_others=True)
    assert combat.advance(staff, scene).count == 6
    assert (poll().status_code, otto.everything()) == (204, before)
    combat.advance(staff, scene)
    assert "count 4" in poll().text


def test_one_who_hides_looks_just_like_one_who_leaves(night, otto):
    night.attend(night.wren, night.mateo, "attack")
    hiding = night.use(night.wren, "unseen-passage").effects.get()
    hidden = otto.everything()
    effects.end_effect(night.watcher, hiding)
    assert otto.everything() != hidden
    scenes.leave_scene(night.watcher, night.scene, night.wren)
    assert otto.everything() == hidden


def test_aiming_at_the_hidden_fails_like_aiming_at_the_absent_or_at_nobody(night, otto):
    night.use(night.wren, "unseen-passage")
    night.use(night.selene, "subsume-the-spirit", body_location="The crypt")
    scenes.leave_scene(night.storyteller, night.scene, night.jenny)
    answers = [otto.aim_at(x) for x in (night.wren, night.selene, night.jenny, uuid4())]
    assert answers == [(404, {"detail": "Not found."})] * 4


def test_an_ended_scene_does_not_give_its_watcher_away_later(night, otto):
    hiding = night.use(night.wren, "unseen-passage").effects.get()
    scenes.end_scene(night.storyteller, night.scene)
    effects.end_effect(night.watcher, hiding)
    assert str(night.wren.pk) not in otto.api.get("scenes/").text


def test_a_revealed_effect_does_not_name_a_hidden_user(night, otto):
    night.use(night.wren, "unseen-passage")
    dread = effects.add_effect(night.storyteller, night.mateo, user=night.wren, name="Dread")
    effects.reveal_effect(night.storyteller, dread)
    seen = otto.everything()
    assert "Dread" in seen["effects/"]
    assert not re.search(f"Wren|{night.wren.pk}", "".join(seen.values()))


def test_a_sense_power_answers_alike_until_its_clash_is_won(night):
    seer = night.vampire("Odile", "tremere", night.other, auspex=["sense-the-unseen"])
    scenes.add_to_scene(night.storyteller, night.scene, [seer])
    phone = Phone(night, night.other, seer)

    def sense():
        fields = {"character": seer, "power": "sense-the-unseen", "rouse_failures": 0}
        return phone.api.post("activations/", **fields).json() | {"id": None}

    with_nobody = sense()
    night.use(night.wren, "unseen-passage")
    assert sense() == with_nobody
    before = phone.everything()
    poll = phone.watch()
    night.verdict(night.wren)
    assert (poll().status_code, phone.everything()) == (204, before)
    sense()
    night.verdict(seer)
    assert "You see through Unseen Passage on Wren" in poll().text


def test_one_who_is_not_aware_is_told_nothing_of_a_clash_that_they_win(night, pia):
    night.dominate(night.isolde, night.jenny)
    before = pia.everything()
    poll = pia.watch()
    night.dominate(night.mateo, night.jenny)
    assert (poll().status_code, pia.everything()) == (204, before)
    night.verdict(night.isolde)
    assert (poll().status_code, pia.everything()) == (204, before)


def test_one_who_loses_unawares_sees_their_power_end_but_not_why(night, pia):
    hers = night.dominate(night.isolde, night.jenny)
    night.dominate(night.mateo, night.jenny)
    night.verdict(night.mateo)
    assert pia.api.get("effects/").json()["results"] == []
    assert pia.api.get(f"effects/{hers.pk}/").json()["ended_on"] is None


@pytest.mark.parametrize("power", ["mesmerize", "entombed-command"])
def test_an_opponents_pool_cannot_be_read_from_a_roll(requiem, power):
    use = requiem.use(requiem.isolde, power, requiem.mateo, had_attention=True)
    told = Api(requiem.player).get(f"activations/{use.pk}/").json()
    assert (told["pool"], told["opposing_pool"], told["targets"][0]["dice"]) == (8, None, None)
    assert (told["dice"] is None) == (power == "entombed-command")
    pages = [requiem.url("activation", use.pk)]
    pages.append(f"{requiem.url('act')}?character={requiem.isolde.pk}&power={power}")
    pages[-1] += f"&target={requiem.mateo.pk}"
    for url in pages:
        assert "Resolve 4" in signed_in(requiem.storyteller).get(url).text
        assert "Resolve" not in signed_in(requiem.player).get(url).text


def test_no_refusal_gives_away_a_form_that_was_put_on_in_secret(night):
    toad = {"user": night.selene, "name": "Toad", "marks": ["transformative"]}
    effects.add_effect(night.storyteller, night.mateo, **toad)
    assert night.attend(night.mateo, night.jenny, "attack", by=night.other, weapon=True).pk
    assert night.use(night.mateo, "coagulate", by=night.other, weapon=True).succeeded


def test_an_effect_added_by_hand_with_no_user_is_a_secret_like_any_other(night, otto):
    before = otto.everything()
    poll = otto.watch()
    curse = effects.add_effect(night.storyteller, night.mateo, name="Curse")
    assert (poll().status_code, otto.everything()) == (204, before)
    for page in (night.url("effects"), night.url("scene-person", night.scene.pk, night.mateo.pk)):
        assert f"{curse.pk}/reveal/" in signed_in(night.storyteller).get(page).text
    effects.reveal_effect(night.storyteller, curse)
    assert "Curse" in poll().text


def test_one_who_is_named_as_the_user_of_an_effect_on_themselves_knows_of_it(night, otto):
    effects.add_effect(night.storyteller, night.mateo, user=night.mateo, name="War form")
    assert "War form" in otto.everything()["effects/"]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("openly", [True, False])
def test_a_hidden_user_is_never_named_by_a_power_that_its_target_knows_of(
    night, otto, together, openly
):
    hiding = night.use(night.wren, "unseen-passage").effects.get()
    if not together:
        scenes.leave_scene(night.watcher, night.scene, night.wren)
    told = {"openly": openly, "override": "For the story", "scene": None}
    effect = night.use(night.wren, "monologue", night.mateo, **told).effects.get()
    effects.reveal_effect(night.storyteller, effect)
    effects.end_effect(night.watcher, hiding)
    scenes.add_to_scene(night.storyteller, night.scene, [night.wren])
    seen = otto.everything()
    assert "Monologue" in seen["effects/"]
    assert str(night.wren.pk) not in seen["effects/"] + seen["activations/"] + seen["attention/"]


def test_a_hidden_player_can_ask_a_target_to_relent_without_being_named(night, otto):
    night.use(night.isolde, "unseen-passage", override="For the story")
    night.use(night.isolde, "entrancement", night.mateo, by=night.player, openly=True)
    seen = otto.everything()
    assert "<strong>Somebody</strong> uses" in seen[night.url("tonight")]
    assert not re.search(f"Isolde|{night.isolde.pk}", "".join(seen.values()))


@pytest.mark.parametrize("count", [6, 5])
def test_a_hidden_fighter_does_not_make_the_count_stop_at_one_who_is_down(night, otto, count):
    night.use(night.wren, "unseen-passage")
    conditions.add_condition(night.storyteller, night.jenny, "unconscious")
    order = {night.isolde: 9, night.jenny: 6, night.wren: count, night.mateo: 4}
    combat.set_order(night.storyteller, night.scene, order)
    before = otto.everything()
    poll = otto.watch()
    combat.advance(night.storyteller, night.scene)
    assert (poll().status_code, otto.everything()) == (204, before)


def test_a_players_own_power_does_not_begin_on_a_hidden_fighters_count(requiem):
    staff = requiem.storyteller
    scene = requiem.scene
    strong = requiem.vampire("Bruno", "daeva", requiem.other, vigor=1)
    requiem.use(requiem.wren, "cloak-of-night")

    def surge():
        return requiem.use(strong, "vigor", by=requiem.other, vitae=1).effects.get().last_count

    scenes.add_to_scene(staff, scene, [strong])
    combat.set_order(staff, scene, {requiem.wren: 12})
    assert [surge(), surge()] == [None, None]  # for all that he knows, there is no fight

    combat.set_order(staff, scene, {requiem.wren: 12, strong: 4})
    combat.advance(staff, scene)
    assert combat.advance(staff, scene).now == Count(2, 12)
    assert surge() == Count(2, 4)
    combat.advance(staff, scene)
    assert surge() == Count(3, 4)

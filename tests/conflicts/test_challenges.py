import pytest

from characters.models import Status
from characters.services.sheets import edit_character
from chronicles.services.chronicles import change_chronicle
from conflicts.models import Challenge
from conflicts.queries import board
from conflicts.queries.recent import recent_acts
from conflicts.services import beast, combat, conditions, effects, items, scenes, trackers
from conflicts.services.night import end_night
from conflicts.services.status import set_status
from tests.cast import Api, refusal_codes, signed_in
from tests.conflicts.night import how_it_ended


def rate(night, who, **ratings):
    skills = night.rules.ruleset.skill_slugs
    traits = {f"{'skill' if x in skills else 'attribute'}:{x}": n for x, n in ratings.items()}
    edit_character(night.storyteller, who, traits, reason="For the test")


def settle(night, who, target=None, route="", **fields):
    sides = {"character": who.pk, "target": target and target.pk}
    return Api(night.storyteller).post(f"challenges/{route}", **sides, **fields)


def propose(night, **fields):
    sides = {"character": night.isolde.pk, "target": night.mateo.pk}
    return Api(night.player).post("challenges/propose/", **sides | fields)


def slugs(who):
    return sorted(who.conditions.current().values_list("slug", flat=True))


def house(night, **rules):
    change_chronicle(night.admin, house_rules=rules)


def test_a_hit_wounds_and_draws_attention_and_undo_takes_both_back(night):
    rate(night, night.isolde, strength=3, brawl=3)
    rate(night, night.mateo, dexterity=2, athletics=1)
    hit = settle(night, night.isolde, night.mateo, attack="brawl", throw="win").json()
    figures = [hit[x] for x in ("pool", "opposing_pool", "succeeded", "critical", "damage")]
    assert figures == [6, 3, True, True, 2]
    assert (
        night.last_deed().text
        == "Isolde → Mateo, Attack with Brawl: Critical hit, 2 normal damage (throw won)"
        " · Mateo: Normal damage +2"
    )
    assert night.level(night.mateo, "health") == 2
    night.use(night.mateo, "compel", night.isolde)  # which needs her attention
    night.undo()
    night.undo(Challenge.objects.get().deed)
    assert night.level(night.mateo, "health") == 4
    assert (Challenge.objects.get().status, night.scene.attention.count()) == ("undone", 0)


def test_a_preview_stores_nothing_and_a_stale_one_is_refused(night):
    before = night.last_deed()
    blow = {"attack": "brawl", "throw": "tie", "modifier": 1}
    seen = settle(night, night.isolde, night.mateo, "preview/", **blow).json()
    assert (seen["succeeded"], seen["damage"], seen["tie_succeeds"]) == (True, 1, True)
    assert (night.last_deed(), night.level(night.mateo, "health")) == (before, 4)
    conditions.add_condition(night.storyteller, night.isolde, "impaired")
    assert settle(night, night.isolde, night.mateo, shown=seen["shown"], **blow).status_code == 409


@pytest.mark.parametrize(
    ("fields", "faulty"),
    [
        ({"attack": "brawl"}, "throw"),
        ({"attack": "firearms", "throw": "win"}, "attack"),
        ({"attack": "brawl", "weapon": "compact", "throw": "win"}, "weapon"),
        ({"attack": "brawl", "successes": 0}, "successes"),
        ({"attack": "brawl", "traits": ["wits"], "throw": "win"}, "traits"),
        ({"traits": ["luck"], "throw": "win"}, "traits"),
        ({"traits": ["wits"], "throw": "tie"}, "difficulty"),
        ({"frenzy": True, "throw": "win"}, "target"),
    ],
)
def test_what_makes_no_challenge_is_named(night, fields, faulty):
    reply = settle(night, night.isolde, night.mateo, **fields)
    assert (reply.status_code, faulty in reply.text) == (400, True)
    assert not Challenge.objects.exists()


def test_the_dead_the_hidden_the_torpid_and_the_transformed_need_a_ruling(night):
    def codes(who, target, attack="brawl"):
        return refusal_codes(settle(night, who, target, attack=attack, throw="win"))

    night.use(night.wren, "unseen-passage")
    night.use(night.mateo, "shapechange")
    conditions.add_condition(night.storyteller, night.selene, "torpor")
    set_status(night.storyteller, night.jenny, Status.DEAD)
    assert codes(night.isolde, night.wren) == {"no-line-of-sight"}
    assert codes(night.mateo, night.isolde, "melee") == {"transformed"}
    assert codes(night.selene, night.isolde) == {"cannot-act"}
    assert codes(night.isolde, night.jenny) == {"not-in-play"}
    settle(night, night.mateo, night.isolde, attack="melee", throw="loss", override="A tail")
    assert night.last_deed().overruled == ["transformed"]


def test_a_hidden_attacker_is_somebody_and_a_lie_is_not_noticed(night):
    night.use(night.wren, "unseen-passage")
    settle(night, night.wren, night.isolde, attack="brawl", throw="win")
    settle(night, night.mateo, night.isolde, traits=["manipulation"], against=["wits"], throw="win")
    (known,) = Api(night.player).get("challenges/").json()["results"]
    assert (known["character"], known["damage"], known["opposing_pool"]) == (None, 1, None)
    assert [x["name"] for x in known["parts"]] == ["Dexterity", "Athletics"]
    assert "Wren" not in signed_in(night.player).get(night.url("tonight")).text


def test_an_attacker_learns_nothing_of_defence_armour_or_wounds(requiem):
    def told():
        made = settle(requiem, requiem.isolde, requiem.mateo, attack="brawl", successes=2).json()
        reply = Api(requiem.player).get(f"challenges/{made['id']}/").json()
        page = signed_in(requiem.player).get(requiem.url("challenge", made["id"])).text
        return reply | {"id": ""}, page[page.index("card verdict") :], made["pool"], made["damage"]

    plain = told()
    rate(requiem, requiem.mateo, athletics=4)
    items.create_item(requiem.storyteller, requiem.mateo, name="Mail", gear=["chainmail"])
    trackers.wound(requiem.storyteller, requiem.mateo, 3, "lethal")
    armoured = told()
    assert plain[:2] == armoured[:2]
    assert (plain[2] - armoured[2], plain[3], armoured[3]) == (2, 2, 0)


def test_a_thrown_power_compares_pools_and_only_staff_throw(night):
    rate(night, night.isolde, charisma=3, intimidation=2)
    rate(night, night.jenny, intelligence=2, resolve=2)
    path = f"scenes/{night.scene.pk}/activations/"
    use = {"character": night.isolde.pk, "power": "compel", "targets": [night.jenny.pk]}
    staff = Api(night.storyteller)
    use = use | {"had_attention": True}
    tied = staff.post(path, throw="tie", **use).json()
    assert (tied["pool"], tied["opposing_pool"], tied["succeeded"]) == (5, 4, True)
    assert not staff.post(path, throw="tie", target_modifier=1, **use).json()["succeeded"]
    assert staff.post(path, **use).json()["succeeded"]
    assert Api(night.player).post(path, throw="win", **use).status_code == 403
    own = Api(night.player).get(f"activations/{tied['id']}/").json()
    assert (own["pool"], own["opposing_pool"]) == (5, None)
    assert night.use(night.isolde, "awe", throw="loss").succeeded


def test_staff_supply_a_pool_that_is_missing(night):
    use = {"character": night.selene.pk, "power": "possession", "targets": [night.jenny.pk]}
    use |= {"throw": "tie", "override": "A gift", "body_location": "A chair"}
    assert "difficulty" in Api(night.storyteller).post("activations/", **use).text
    made = Api(night.storyteller).post("activations/", difficulty=0, **use).json()
    assert (made["opposing_pool"], made["succeeded"]) == (0, True)


def test_a_surge_costs_a_check_and_counts_once(night):
    api = Api(night.player)
    path = f"characters/{night.isolde.pk}/"
    assert api.post(path + "conditions/", condition="Blood Surge").status_code == 400
    assert api.post(path + "surge/", failed=True).json()["hunger"] == 2
    assert api.post(path + "surge/").status_code == 409
    night.dominate(night.mateo, night.isolde)  # a secret, which must not use it up
    pools = [settle(night, night.isolde, traits=["wits"], throw="win").json()["pool"] for _ in "12"]
    assert pools == [2, 1]


def test_two_players_settle_it_if_both_agree(night):
    rate(night, night.isolde, brawl=2)
    assert propose(night, attack="brawl").status_code == 400
    stale = propose(night, attack="melee", throw="win").json()["id"]
    asked = propose(night, attack="brawl", throw="tie").json()["id"]
    assert night.level(night.mateo, "health") == 4
    assert Api(night.other).post(f"challenges/{stale}/agree/").status_code == 409
    agreed = Api(night.other).post(f"challenges/{asked}/agree/").json()
    assert (agreed["pool"], agreed["opposing_pool"], agreed["damage"]) == (1, None, 1)
    assert Api(night.other).post(f"challenges/{asked}/agree/").status_code == 409
    hers = Api(night.player).get(f"challenges/{asked}/").json()
    assert [hers[x] for x in ("pool", "succeeded", "damage", "critical")] == [3, True, None, None]
    assert night.level(night.mateo, "health") == 3


def test_a_proposal_lapses_with_a_death_or_its_scene(night):
    asked = propose(night, attack="brawl", throw="win").json()["id"]
    set_status(night.storyteller, night.isolde, Status.DEAD)
    assert Api(night.other).post(f"challenges/{asked}/agree/").status_code == 409
    night.undo()
    assert Challenge.objects.pending().count() == 1
    scenes.end_scene(night.storyteller, night.scene)
    assert Api(night.other).get(f"challenges/{asked}/").json()["status"] == "withdrawn"


def test_a_players_page_takes_no_modifier_and_no_result(requiem):
    terms = f"?character={requiem.isolde.pk}&test=traits&nobody=on&first=wits&second=&modifier=5"
    client = signed_in(requiem.player)
    url = requiem.url("act") + terms
    assert client.post(url, {"outcome": "worked"}).status_code == 403
    client.post(url, {"successes": 9})
    made = Challenge.objects.get()
    assert (made.pool, len(made.rolls[0].dice)) == (1, 1)


def test_a_player_rolls_any_pool_and_staff_see_it(requiem, dice):
    dice(8, 9, 1, 1, 1, 1, 1, 8)
    rolled = propose(
        requiem, target=None, traits=["intelligence", "expression"], spend_willpower=True
    )
    assert (rolled.json()["pool"], rolled.json()["successes"]) == (8, 3)
    assert (
        requiem.last_deed().text
        == "Isolde, Intelligence + Expression: Success; 3 successes · Isolde: Willpower −1"
    )
    assert requiem.level(requiem.isolde, "willpower") == 3


def test_frenzy_in_laws_of_the_night_is_willpower_and_humanity(night):
    house(night, frenzy_difficulty=6)
    tied = settle(night, night.isolde, frenzy=True, throw="tie").json()
    assert (tied["pool"], tied["opposing_pool"], slugs(night.isolde)) == (6, 6, ["frenzy"])


def test_frenzy_breaking_points_and_beats_in_requiem(requiem):
    who = requiem.isolde
    api = Api(requiem.storyteller)
    pools = [settle(requiem, who, frenzy=True, successes=1).json()["pool"] for _twice in "12"]
    assert (pools, slugs(who)) == ([4, 3], ["tempted"])
    settle(requiem, who, breaking_point=5, successes=0)
    broke = requiem.last_deed()
    before = api.get(f"characters/{who.pk}/").json()
    after = api.post(f"characters/{who.pk}/beat/").json()
    assert (after["humanity"], after["xp"]["earned"] - before["xp"]["earned"]) == (6, 0.2)
    requiem.undo()
    requiem.undo(broke)
    undone = api.get(f"characters/{who.pk}/").json()
    assert (undone["humanity"], undone["xp"]) == (7, before["xp"])


@pytest.mark.parametrize(
    ("checks", "throw", "hunger"), [(3, "win", 1), (2, "tie", 1), (3, "tie", 2), (1, "loss", 2)]
)
def test_a_turns_rouse_checks_are_tallied_for_one_throw(night, checks, throw, hunger):
    house(night, tally_rouse_checks=True, rouse_success_chance=0)
    combat.set_order(night.storyteller, night.scene, {night.mateo: 3})
    api = Api(night.other)
    path = f"characters/{night.mateo.pk}/"
    night.use(night.mateo, "shapechange", rouse_failures=None)
    first = night.last_deed()
    for _more in range(checks - 1):
        api.post(path + "rouse/")
    assert [api.get(path).json()[x] for x in ("tally", "hunger")] == [checks, 1]
    thrown = api.post(path + "tally/", throw=throw).json()
    assert (thrown["tally"], thrown["hunger"]) == (0, hunger)
    assert api.post(path + "tally/", throw=throw).status_code == 409
    assert Api(night.storyteller).post(f"deeds/{first.pk}/undo/").status_code == 409


def test_feeding_notes_the_resonance_and_only_a_kill_reaches_hunger_zero(night):
    api = Api(night.player)
    path = f"characters/{night.isolde.pk}/"
    api.patch(path, hunger=3)
    assert api.post(path + "feed/", amount=5, resonance="choleric").json()["hunger"] == 1
    assert night.last_deed().text == "Isolde fed (Choleric (angry) blood): Hunger −2"
    assert api.post(path + "feed/", amount=5, resonance="animal", killed=True).json()["hunger"] == 0
    assert slugs(night.isolde) == ["resonance-animal"]
    night.undo()
    assert (slugs(night.isolde), night.level(night.isolde, "hunger")) == (["resonance-choleric"], 1)


def test_thugs_join_the_fight_and_staff_see_who_has_acted(night):
    staff = night.storyteller
    scene = night.scene
    combat.set_order(staff, scene, {night.isolde: 9, night.mateo: 2})
    thugs = combat.add_stock(staff, scene, "thug", 5)
    assert [x.name for x in thugs] == [f"Thug {n}" for n in range(1, 6)]
    combat.advance(staff, scene)
    assert settle(night, thugs[1], night.isolde, attack="brawl", throw="loss").json()["pool"] == 5
    fight = board.fight(staff, scene, [night.isolde, night.mateo, *thugs])
    acted = board.acted(fight, recent_acts(fight.fighters))
    assert (len(fight.acting), acted) == (6, {night.isolde.pk, thugs[1].pk})
    night.undo()
    fight = board.fight(staff, scene, fight.fighters)
    assert board.acted(fight, recent_acts(fight.fighters)) == {night.isolde.pk}


@pytest.mark.parametrize(("target", "steps"), [("jenny", 1), ("isolde", 2), ("mateo", 3)])
def test_an_effect_can_last_until_its_targets_next_turn(night, target, steps):
    staff = night.storyteller
    scene = night.scene
    combat.set_order(staff, scene, {night.isolde: 9, night.mateo: 5, night.jenny: 2})
    combat.advance(staff, scene)
    dazed = effects.add_effect(staff, getattr(night, target), name="Dazed", duration="target-turn")
    for _step in range(steps):
        assert not how_it_ended(dazed)
        combat.advance(staff, scene)
    assert how_it_ended(dazed) == "count"


def test_a_hidden_player_proposes_as_somebody_and_it_stays_on_the_phone(night):
    night.use(night.wren, "unseen-passage")
    blow = {"target": night.isolde.pk, "attack": "brawl", "throw": "win"}
    asked = Api(night.watcher).post("challenges/propose/", character=night.wren.pk, **blow).json()
    for _later in range(4):
        settle(night, night.mateo, night.isolde, attack="brawl", throw="loss")
    phone = signed_in(night.player).get(night.url("tonight")).text
    assert ("Agree" in phone, "Wren" in phone) == (True, False)
    assert Api(night.player).post(f"challenges/{asked['id']}/agree/").json()["character"] is None


def test_what_was_healed_or_used_is_undone_last_first(night):
    def undoable(deed):
        return Api(night.storyteller).post(f"deeds/{deed.pk}/undo/").status_code == 200

    def wound(who, amount):
        trackers.wound(night.storyteller, who, amount, "normal")
        return night.last_deed()

    first = wound(night.isolde, 1)
    second = wound(night.isolde, 1)
    assert undoable(first)
    mended = beast.mend(night.player, night.isolde, failed=False)
    assert [undoable(x) for x in (second, mended, second)] == [False, True, True]
    assert night.level(night.isolde, "health") == 4
    felling = wound(night.jenny, 4)
    conditions.lift_condition(night.storyteller, night.jenny.conditions.get())
    assert not undoable(felling)
    surged = beast.surge(night.player, night.isolde)
    settle(night, night.isolde, traits=["wits"], throw="win")
    assert not undoable(surged)


@pytest.mark.parametrize("kept", [False, True])
def test_one_whose_wounds_heal_overnight_wakes(night, kept):
    trackers.wound(night.storyteller, night.jenny, 4, "normal")
    conditions.add_condition(night.storyteller, night.mateo, "unconscious")
    end_night(night.storyteller, keep_wounds=[night.jenny.pk] * kept)
    assert (slugs(night.jenny), slugs(night.mateo)) == (["unconscious"] * kept, ["unconscious"])


def test_a_powers_page_counts_the_modifiers_that_staff_have_chosen(night):
    url = f"{night.url('act')}?character={night.isolde.pk}&power=compel&modifier=5"
    url += f"&target={night.jenny.pk}"
    pages = [signed_in(x).get(url).text for x in (night.storyteller, night.player)]
    assert [("Modifier\xa05" in x, "Tied<small>Success" in x) for x in pages] == [
        (True, True),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("since", "code"), [("gave", "not-held"), ("left", "not-present"), ("hid", "not-present")]
)
def test_a_proposal_that_events_have_overtaken_needs_a_storyteller(night, since, code):
    pike = items.create_item(night.storyteller, night.isolde, name="Pike", gear=["reach"])
    asked = propose(night, attack="melee", item=pike.pk, throw="win").json()["id"]
    {
        "gave": lambda: items.hand_over(night.player, pike, night.wren),
        "left": lambda: scenes.leave_scene(night.player, night.scene, night.isolde),
        "hid": lambda: effects.add_effect(night.storyteller, night.isolde, power="unseen-passage"),
    }[since]()
    refused = Api(night.other).post(f"challenges/{asked}/agree/")
    assert (refused.status_code, "needs a storyteller" in refused.text) == (409, True)
    assert refusal_codes(Api(night.storyteller).post(f"challenges/{asked}/agree/")) == {code}
    assert (
        "Agree: Hit, 1 normal"
        in signed_in(night.storyteller).get(night.url("challenge", asked)).text
    )


def test_a_test_that_the_rules_do_not_call_for_needs_a_ruling(requiem):
    assert refusal_codes(settle(requiem, requiem.jenny, frenzy=True)) == {"no-test"}
    assert refusal_codes(settle(requiem, requiem.isolde, breaking_point=8)) == {"no-test"}


def test_a_surge_needs_her_awake_and_lapses_with_the_night(night):
    beast.surge(night.player, night.isolde)
    trackers.wound(night.other, night.mateo, 5, "normal")
    assert refusal_codes(Api(night.other).post(f"characters/{night.mateo.pk}/surge/")) == {
        "cannot-act"
    }
    assert night.mateo.conditions.get().imposed
    end_night(night.storyteller)
    assert slugs(night.isolde) == []


def test_the_preview_names_what_makes_every_hit_critical(night):
    rook = night.vampire("Rook", "brujah", night.watcher, potence=["lethal-body"])

    def page(member, target):
        asked = {"character": rook.pk, "attack": "brawl", "target": target.pk}
        return signed_in(member).get(night.url("act"), asked).text

    scenes.add_to_scene(night.storyteller, night.scene, [rook])
    reason = "Lethal Body: Every hit is critical."
    assert reason in page(night.storyteller, night.jenny)
    assert reason not in page(night.storyteller, night.mateo)
    assert reason not in page(night.watcher, night.jenny)  # it would tell her who is mortal

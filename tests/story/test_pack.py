"""What a phone keeps for a night with no signal."""

import json
from datetime import timedelta
from itertools import permutations
from random import Random

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.models import Character
from characters.services import games
from characters.services.sheets import edit_character
from conflicts.models import Aim
from conflicts.queries import lineup, parties, previews
from conflicts.queries.loading import snapshot_of
from conflicts.queries.pack.pools import Calculator
from conflicts.queries.states import state_in
from conflicts.services import conditions, effects, items, narrators, scenes, trackers
from rulebook.core.dice import size
from rulebook.play import results, rolls
from rulebook.play.challenges import Attempt
from rulebook.play.using import Choices, Target
from story.models import Phone, Rsvp
from story.queries import pack as query
from story.services.events import note_for_door
from story.services.plots import create_plot
from tests.cast import Api, signed_in
from tests.conflicts.night import Night


@pytest.fixture
def night(db):
    return Night()


class Pack(dict):
    """Looks a pool up as static/offline/pools.js does."""

    def __init__(self, member):
        reply = Api(member).get("night/pack/")
        assert reply.status_code == 200, reply.content
        super().__init__(reply.json())
        self.people = {x["name"]: x for x in self["characters"]}

    def side(self, places, other):
        return self["sides"][places[min(other["kind"], len(places) - 1)]]

    def of_traits(self, person, table, traits, other):
        first, second = traits
        keys = (f"{first}+{second}", f"{first}+*", f"*+{second}", "*+*")
        added = self.side(next(person[table][x] for x in keys if x in person[table]), other)
        slugs = [slug for slug, _name in self["choices"]["traits"]]
        terms = [self["sides"][person["terms"][slugs.index(x)]]["parts"][0] for x in traits]
        return added | {"parts": terms + added["parts"]}

    def damage(self, hits, own, against):
        """Of a win and of a tie, or of one success and of five."""
        if not (throws := self["throws"]):
            return [hits[0]["damage"], hits[4]["damage"]]
        hers = total(own, against) - throws["least"]
        theirs = total(against, own) - throws["least"]
        critical = throws["criticals"][hers + own["edge"]][theirs + against["edge"]]
        tie = hits[0]["damage"] if throws["ties"][hers][theirs] == "1" else 0
        return [hits[int(critical)]["damage"], tie]


def damage_online(match):
    if throws := match.by_throw:
        return [throws["win"].damage, throws["tie"].damage]
    tries = (Attempt(successes=count, target_successes=0) for count in (1, 5))
    return [results.result(match.rules, match.pools, x, None).damage for x in tries]


def total(side, facing):
    return sum(dice for _name, dice in side["parts"] + facing["others"]) if side["parts"] else 0


def in_the_thick_of_it(ruleset):
    night = Night(ruleset)
    staff = night.storyteller
    rules = night.rules
    dice = Random(1)
    changing = [x for x in rules.powers.values() if x.modifiers and x.duration == "scene"]
    for character in night.everybody:
        for power in dice.sample(changing, 3):
            effects.add_effect(staff, character, user=character, name=power.name, power=power.slug)
    for character, slug in zip(night.everybody, ("frenzy", "prone", "blinded"), strict=False):
        conditions.add_condition(staff, character, slug, "A test")
    trackers.wound(staff, night.selene, 3, rules.ruleset.damage_kinds[0])
    weapon = next(x for x in rules.gear.values() if x.attacks and x.modifiers)
    items.create_item(staff, night.mateo, name="Heirloom", gear=[weapon.slug])
    armour = max(rules.gear.values(), key=lambda x: x.armour)
    items.create_item(staff, night.wren, name="Vest", gear=[armour.slug])
    return night


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_every_pool_is_the_one_that_the_board_would_rule_by(db, ruleset):
    night = in_the_thick_of_it(ruleset)
    staff = night.storyteller
    rules = night.rules
    pack = Pack(staff)
    snapshot = snapshot_of(staff, night.scene)
    ruled = rules.ruleset
    dice = Random(2)
    found = {}
    wanted = {}
    for one, other in permutations(snapshot.present_in(night.scene.pk), 2):
        hers = pack.people[one.name]
        theirs = pack.people[other.name]
        user = parties.party(one, state_in(snapshot, rules, one))
        target = Target(other.name, other.sheet, state=state_in(snapshot, rules, other))
        for action in hers["actions"]:
            facts = action["facts"]
            key = (one.name, other.name, action["key"])
            if not action["meets"]:
                continue
            own = pack.side(action["own"], theirs)
            against = pack.side(theirs["defences"][action["meets"]], hers)
            found[key] = (total(own, against), total(against, own))
            if power := rules.powers.get(facts.get("power")):
                both = rolls.pools(rules, user, power, target, Choices())
                parts = both.own.parts + rolls.taken_off(power, both.opposing.parts)
                wanted[key] = (size(parts), both.opposing.size)
            else:
                item = next((x for x in snapshot.items if str(x.pk) == facts.get("item")), None)
                tried = Attempt(attack=facts["attack"])
                match = parties.match(snapshot, staff, one, other, tried, item)
                wanted[key] = (size(match.parts), match.pools.opposing.size)
                hits = pack["hits"][pack["blows"][action["blow"]][theirs["body"]]]
                found[*key, "damage"] = pack.damage(hits, own, against)
                wanted[*key, "damage"] = damage_online(match)
        for _pair in range(8):
            traits, resisted = (
                (dice.choice(ruled.attribute_slugs), dice.choice(pack["choices"]["traits"])[0])
                for _side in range(2)
            )
            own = pack.of_traits(hers, "starting", traits, theirs)
            against = pack.of_traits(theirs, "resisting", resisted, hers)
            match = parties.match(
                snapshot, staff, one, other, Attempt(traits=traits, against=resisted)
            )
            key = (one.name, other.name, traits, resisted)
            found[key] = (total(own, against), total(against, own))
            wanted[key] = (size(match.parts), match.pools.opposing.size)
    assert len(found) > 200
    assert found == wanted


def test_a_power_has_its_cost_its_outcome_and_its_pool_in_a_clash(night):
    pack = Pack(night.storyteller)
    selene = pack.people["Selene"]
    (action,) = [x for x in selene["actions"] if x["name"] == "Blood Rash"]
    assert "Rouse check" in pack["powers"]["blood-rash"]["cost"]
    aims = [Aim(target=night.mateo)]
    power = night.rules.powers["blood-rash"]
    online = previews.of_power(night.storyteller, night.selene, power, aims, None, Choices())
    assert pack.side(action["own"], pack.people["Mateo"])["notes"] == online.if_won != []
    clashing = lineup.contestant(night.rules, lineup.Side(night.selene, "blood-rash"))
    assert pack["sides"][action["clash"]]["parts"] == [list(x) for x in clashing.parts]


def test_it_has_trackers_conditions_effects_and_who_is_expected(night):
    staff = night.storyteller
    game = games.schedule_game(staff, "Court", timezone.localdate() + timedelta(1), 200)
    games.schedule_game(staff, "Next month", timezone.localdate() + timedelta(30), 200)
    Rsvp.objects.create(game=game, member=night.player, answer="yes")
    games.check_in(staff, game, night.wren)
    trackers.wound(staff, night.mateo, 2, "aggravated")
    conditions.add_condition(staff, night.mateo, "prone")
    night.dominate(night.isolde, night.mateo, words="Kneel")

    pack = Pack(staff)
    (tonight,) = pack["games"]
    assert (tonight["expected"], tonight["here"]) == ([str(night.isolde.pk)], [str(night.wren.pk)])
    mateo = pack.people["Mateo"]
    assert mateo["wounds"] == ["aggravated"] * 2
    assert "prone" in mateo["conditions"]
    (effect,) = mateo["effects"]
    assert (effect["name"], effect["from"], effect["words"]) == ("Mesmerize", "Isolde", "Kneel")


def test_it_holds_no_notes_or_plots(night):
    staff = night.storyteller
    notes = dict.fromkeys(("storyteller_notes", "public_notes"), "zz-secret")
    edit_character(staff, night.isolde, notes)
    edit_character(night.player, night.isolde, {"notes": "zz-secret"})
    create_plot(staff, name="zz-secret", characters=[night.isolde.pk])
    note_for_door(staff, night.isolde, "zz-secret", for_door=True)
    assert "zz-secret" not in json.dumps(Pack(staff))


def test_the_door_gets_names_and_no_figures(night):
    night.vampire("Unlisted", "brujah")
    pack = Pack(night.join("dora", door=True))
    assert list(pack.people) == ["Isolde", "Mateo", "Wren"]
    assert set(pack.people["Isolde"]) == {"id", "name", "is_active", "door"}
    assert (pack["sides"], pack["powers"], pack["in_scenes"]) == ([], {}, [])


def test_a_narrator_gets_her_own_scenes_and_no_name_from_outside_them(night):
    staff = night.storyteller
    nell = night.join("nell", narrator=True)
    assert Pack(nell).people == {}
    night.dominate(night.selene, night.mateo)
    scene = scenes.start_scene(staff, "The docks", [night.mateo, night.jenny])
    narrators.set_narrators(staff, scene, [nell.pk])

    pack = Pack(nell)
    assert list(pack.people) == ["Jenny", "Mateo"]
    assert pack.people["Mateo"]["actions"]
    assert [x for x in ("Selene", "Isolde", "blood-rash") if x in json.dumps(pack)] == []
    assert pack["reach"] == query.reach(nell)
    narrators.set_narrators(staff, scene, [])
    assert not set(pack["reach"]) <= set(query.reach(nell))


def test_a_player_gets_none_and_nor_does_a_storyteller_who_is_playing(night):
    night.chronicle.members.filter(pk=night.storyteller.pk).update(playing=True)
    for member in (night.player, night.storyteller):
        assert Api(member).get("night/pack/").status_code == 403
    assert not Phone.objects.exists()


def test_taking_it_is_noted_and_it_says_which_records_it_counts(night):
    api = Api(night.storyteller)
    facts = {"character": str(night.mateo.pk), "amount": 1, "kind": "normal"}
    api.post("night/records/", records=[{"key": "one", "kind": "wound", "facts": facts}])
    assert api.get("night/pack/?device=hers").json()["received"] == ["one"]
    assert Phone.objects.get(device="hers").took_pack_at
    assert Pack(night.admin)["received"] == []


def test_more_characters_take_no_more_queries(night):
    def queries():
        with CaptureQueriesContext(connection) as made:
            query.pack(night.storyteller)
        return len(made)

    games.schedule_game(night.storyteller, "Court", timezone.localdate(), 200)
    night.dominate(night.isolde, night.mateo)
    few = queries()
    for number in range(4):
        added = night.vampire(f"Extra {number}", "brujah", night.join(f"extra{number}"))
        effects.add_effect(night.storyteller, added, user=night.selene, name="Dread")
        items.create_item(night.storyteller, added, name="A letter")
    assert queries() == few


def test_only_the_pools_of_somebody_who_has_changed_are_worked_out_again(night, monkeypatch):
    caches["pools"].clear()
    worked_out = []
    pools = Calculator.pools
    monkeypatch.setattr(Calculator, "pools", lambda x: worked_out.append(x.character) or pools(x))
    before = Pack(night.storyteller)
    worked_out.clear()
    conditions.add_condition(night.storyteller, night.mateo, "prone")
    both = (before, Pack(night.admin))
    assert worked_out == [night.mateo]
    terms = [{name for x in pack["sides"] for name, _dice in x["parts"]} for pack in both]
    assert terms[1] - terms[0] == {"Prone"}


def test_in_a_very_large_chronicle_those_in_a_scene_come_first(night, monkeypatch):
    night.vampire("Aaron", "brujah", night.join("aaron"))
    monkeypatch.setattr(query, "MAX_WITH_POOLS", len(night.everybody))
    people = Pack(night.storyteller).people
    assert [name for name in people if "actions" not in people[name]] == ["Aaron"]


def test_what_waited_on_a_phone_is_not_taken_from_another_account(night):
    client = signed_in(night.admin)
    url = night.url("wound", night.mateo.pk)
    hers = {"X-Account": str(night.storyteller.user_id)}
    assert client.post(url, {"kind": "normal"}, headers=hers).status_code == 401
    assert Character.objects.get(pk=night.mateo.pk).trackers == {}
    assert (
        signed_in(night.storyteller).post(url, {"kind": "normal"}, headers=hers).status_code == 302
    )

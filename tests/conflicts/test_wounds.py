from random import Random

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from characters.models import Character
from conflicts.models import Deed
from conflicts.services import trackers
from rulebook.character.wounds import Wounds
from tests.cast import Api, refusal_codes, refused, signed_in
from tests.conflicts.night import Night, how_it_ended


@pytest.fixture
def requiem_night(db):
    return Night("requiem")


def hit(night, who, amount, kind, by=None):
    reply = Api(by or night.storyteller).post(
        f"characters/{who.pk}/damage/", amount=amount, kind=kind
    )
    assert reply.status_code == 200, reply.content
    return reply.json()


def read(night, who):
    return Api(night.storyteller).get(f"characters/{who.pk}/").json()


def conditions(night, who):
    found = Api(night.storyteller).get(f"characters/{who.pk}/conditions/").json()["results"]
    return [x["condition"] for x in found]


def person(night, who):
    return night.person(who)


def test_seven_boxes_with_five_bashing_take_four_more(requiem_night):
    ann = requiem_night.vampire("Ann", "daeva", stamina=2)
    assert hit(requiem_night, ann, 5, "bashing")["health"] == 2
    assert person(requiem_night, ann).hindrance == "Wounds −1"
    assert hit(requiem_night, ann, 4, "bashing")["damage"] == {
        "bashing": 5,
        "lethal": 2,
        "aggravated": 0,
    }
    assert (person(requiem_night, ann).hindrance, conditions(requiem_night, ann)) == (
        "Wounds −3",
        [],
    )
    hit(requiem_night, ann, 5, "bashing")
    assert conditions(requiem_night, ann) == ["torpor"]
    assert hit(requiem_night, ann, 50, "aggravated")["status"] == "active"
    assert person(requiem_night, ann).may_be_dying


@given(
    st.integers(1, 12),
    st.lists(st.tuples(st.integers(1, 15), st.sampled_from("abc"))),
    st.booleans(),
)
def test_damage_never_heals_or_leaves_the_track(boxes, blows, worsen):
    wounds = Wounds(boxes, dict.fromkeys("abc", 0))
    for amount, kind in blows:
        before = wounds
        wounds = wounds.hurt(amount, kind, worsen)
        assert wounds.left == max(before.left - amount, 0)
        assert all(
            new >= old for new, old in zip(wounds.marks[::-1], before.marks[::-1], strict=False)
        )


def test_past_a_full_track_a_vampire_is_in_torpor_which_ends_her_form_until_it_is_undone(night):
    form = night.use(night.mateo, "form-of-mist").effects.get()
    hit(night, night.mateo, 1, "aggravated")
    assert person(night, night.mateo).hindrance == ""
    hit(night, night.mateo, 3, "normal")
    assert (person(night, night.mateo).hindrance, conditions(night, night.mateo)) == ("Injured", [])
    assert hit(night, night.mateo, 1, "normal")["damage"] == {"normal": 3, "aggravated": 1}
    assert (conditions(night, night.mateo), how_it_ended(form)) == (["torpor"], "condition")
    night.undo()
    assert (conditions(night, night.mateo), how_it_ended(form)) == ([], None)


def test_a_mortal_with_a_full_track_is_unconscious_until_healed_and_is_never_killed(night):
    assert hit(night, night.jenny, 30, "normal")["status"] == "active"
    assert (conditions(night, night.jenny), person(night, night.jenny).may_be_dying) == (
        ["unconscious"],
        True,
    )
    Api(night.storyteller).patch(f"characters/{night.jenny.pk}/", health=1)
    assert conditions(night, night.jenny) == []


def test_health_works_as_before_and_what_the_first_release_stored_is_kept(night):
    Character.objects.filter(pk=night.isolde.pk).update(trackers={"health": 3})
    api = Api(night.player)
    path = f"characters/{night.isolde.pk}/"
    assert hit(night, night.isolde, 1, "aggravated")["health"] == 2
    assert api.patch(path, health=1).json()["damage"] == {"normal": 2, "aggravated": 1}
    assert api.patch(path, health=3).json()["damage"] == {"normal": 0, "aggravated": 1}
    assert api.patch(path, health=3, damage={"aggravated": 2}).json()["health"] == 2
    for bad in ({"health": 5}, {"damage": {"lethal": 1}}, {"damage": {"normal": 3}}):
        assert api.patch(path, **bad).status_code == 400


def test_a_player_who_heals_herself_leaves_a_line_that_staff_can_undo(night):
    hit(night, night.isolde, 4, "normal")
    Api(night.player).patch(f"characters/{night.isolde.pk}/", health=4)
    assert (night.last_deed().text, night.last_deed().by) == (
        "Isolde: Normal damage −4",
        night.player,
    )
    night.undo()
    assert night.level(night.isolde, "health") == 0


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_undoing_everything_restores_every_tracker(db, ruleset):
    night = Night(ruleset)
    dice = Random(1)
    before = read(night, night.isolde)
    start = night.last_deed().number
    api = Api(night.player)
    path = f"characters/{night.isolde.pk}/"
    for _turn in range(8):
        hit(night, night.isolde, dice.randint(1, 3), dice.choice(night.rules.ruleset.damage_kinds))
        api.post(path + "mend/")
        api.patch(path, health=dice.randint(0, 4), willpower=dice.randint(0, 4))
    assert read(night, night.isolde) != before
    for deed in Deed.objects.filter(number__gt=start):
        night.undo(deed)
    assert (read(night, night.isolde), conditions(night, night.isolde)) == (before, [])


def test_one_check_mends_by_blood_potency_and_none_is_made_at_hunger_5(night):
    ann = night.vampire("Ann", "brujah", night.player, potency=2, stamina=3)
    api = Api(night.player)
    path = f"characters/{ann.pk}/"
    api.patch(path, damage={"normal": 3, "aggravated": 1}, hunger=4)
    mended = api.post(path + "mend/", failed=True).json()
    assert (mended["damage"], mended["hunger"]) == ({"normal": 1, "aggravated": 1}, 5)
    assert [refusal_codes(api.post(path + x)) for x in ("mend/", "rouse/")] == [{"cannot-pay"}] * 2
    api.patch(path, damage={"normal": 0}, hunger=1)
    assert api.post(path + "mend/").status_code == 409


def test_one_vitae_heals_two_bashing_or_one_lethal(requiem_night):
    api = Api(requiem_night.player)
    path = f"characters/{requiem_night.isolde.pk}/"
    api.patch(path, damage={"bashing": 2, "lethal": 2})
    after = [api.post(path + "mend/").json() for _twice in range(2)]
    assert [(x["health"], x["vitae"]) for x in after] == [(4, 9), (5, 8)]


def test_a_failed_check_for_oblivion_stains_and_only_remorse_or_staff_clear_it(night):
    def findings():
        return [x["key"] for x in Api(night.admin).get("audit/").json()["findings"]]

    before = findings()
    night.use(night.mateo, "tenebrous-avatar", rouse_failures=1)
    staff = Api(night.storyteller)
    path = f"characters/{night.mateo.pk}/"
    assert Api(night.other).patch(path, stains=0).status_code == 403
    assert Api(night.other).patch(path, stains=2).json()["stains"] == 2
    failed = staff.post(path + "remorse/", passed=False).json()
    assert (failed["stains"], failed["humanity"]) == (0, 6)
    assert staff.post(path + "remorse/", passed=False).status_code == 409
    night.undo()
    assert [read(night, night.mateo)[x] for x in ("stains", "humanity")] == [2, 7]
    assert staff.post(path + "remorse/", passed=True).json()["humanity"] == 7
    assert findings() == before


def test_the_end_of_the_night_keeps_stains_and_the_wounds_that_are_ticked(night):
    for who in (night.isolde, night.mateo):
        trackers.set_trackers(night.storyteller, who, {"health": 2, "stains": 1, "hunger": 4})
    client = signed_in(night.storyteller)
    assert "Who owes a Remorse test" in client.get(night.url("end-night")).text
    client.post(night.url("end-night"), {"wounds": [night.mateo.pk]})
    after = [
        [read(night, who)[x] for x in ("health", "stains", "hunger")]
        for who in (night.isolde, night.mateo)
    ]
    assert after == [[4, 1, 1], [2, 1, 1]]


def test_the_dead_take_no_wounds(night):
    staff = Api(night.storyteller)
    path = f"characters/{night.isolde.pk}/"
    staff.patch(path, status="dead")
    assert refusal_codes(staff.post(path + "damage/", amount=1, kind="normal")) == {"not-in-play"}


@pytest.mark.parametrize(
    ("ruleset", "stamina", "after"),
    [
        ("lotn", 3, {"normal": 2, "aggravated": 4}),
        ("requiem", 1, {"bashing": 2, "lethal": 0, "aggravated": 4}),
    ],
)
def test_aggravated_damage_on_a_full_track_is_recorded_until_she_may_die(
    db, ruleset, stamina, after
):
    night = Night(ruleset)
    ann = night.vampire("Ann", "ventrue", stamina=stamina)
    hit(night, ann, 5, night.rules.ruleset.damage_kinds[0])
    assert hit(night, ann, 4, "aggravated")["damage"] == after
    assert not person(night, ann).may_be_dying
    hit(night, ann, 2, "aggravated")
    assert ">Dies<" in signed_in(night.storyteller).get(night.url("sheet", ann.pk)).text


def test_a_requiem_ghoul_holds_her_stamina_in_vitae(requiem_night):
    ghoul = requiem_night.creature("Renfield", "ghoul", stamina=3)
    api = Api(requiem_night.storyteller)
    path = f"characters/{ghoul.pk}/"
    assert (api.get(path).json()["vitae"], api.patch(path, vitae=4).status_code) == (3, 400)


def test_in_torpor_she_uses_no_power_and_makes_no_attack(night, clock):
    before = timezone.now()
    clock.shift(60)
    hit(night, night.isolde, 5, "normal")
    used = Api(night.player).post("activations/", character=night.isolde, power="awe")
    assert refusal_codes(used) == {"cannot-act"}
    with refused("cannot-act"):
        night.attend(night.isolde, night.mateo, "attack", by=night.player)
    assert night.use(night.isolde, "awe", at=before).succeeded


@pytest.mark.parametrize("status", ["dead", "retired"])
def test_only_a_storyteller_changes_how_the_dead_or_retired_stand(night, status):
    staff = Api(night.storyteller)
    pia = Api(night.player)
    path = f"characters/{night.isolde.pk}/"
    staff.patch(path, status=status)
    assert refusal_codes(pia.patch(path, hunger=3)) == {"not-in-play"}
    assert refusal_codes(pia.post(path + "conditions/", condition="prone")) == {"not-in-play"}
    with refused("not-in-play"):
        trackers.step_tracker(night.player, night.isolde, "health", -1)
    assert staff.patch(path, hunger=3).json()["hunger"] == 3

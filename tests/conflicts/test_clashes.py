import pytest

from conflicts.models import Clash, Deed
from conflicts.services.trackers import set_trackers
from tests.cast import Api, race, refusal_codes


def sides(night, **first):
    """Five dice against three."""
    return [
        {"character": night.isolde, "basis": {"dots": 4}, **first},
        {"character": night.mateo, "power": "mesmerize"},
    ]


def test_a_clash_is_rolled_at_once_and_every_die_is_kept(night, dice):
    dice(10, 8, 1, 1, 1, 1, 9, 9, 1, *[1] * 5, 8, 1, 1)
    api = Api(night.storyteller)
    made = api.post("clashes/", contestants=sides(night))
    clash = made.json()
    assert (made.status_code, clash["status"]) == (201, "decided")
    assert clash["winner"] == str(night.mateo.pk)
    assert [x["pool"] for x in clash["contestants"]] == [5, 3]
    assert [[(x["dice"], x["successes"]) for x in throws] for throws in clash["rounds"]] == [
        [([10, 8, 1, 1, 1, 1], 2), ([9, 9, 1], 2)],
        [([1] * 5, 0), ([8, 1, 1], 1)],
    ]
    assert api.get(f"clashes/{clash['id']}/").json() == clash
    assert api.get("clashes/").json()["results"] == [clash]


def test_the_demon_against_the_vampire_in_preview(requiem):
    demon = requiem.creature("Mr Ledger", "demon", potency=2, manipulation=4)
    contestants = [
        {"character": demon, "basis": {"trait": "manipulation"}, "duration": "permanent"},
        {
            "character": requiem.selene,
            "power": "the-spirits-touch",
            "aware": True,
            "willpower": True,
        },
    ]
    api = Api(requiem.storyteller)
    deeds = Deed.objects.count()
    first, second = api.post("clashes/preview/", contestants=contestants).json()["contestants"]
    assert [(x["name"], x["dice"]) for x in first["parts"]] == [
        ("Primum", 2),
        ("Manipulation", 4),
        ("Permanent", 4),
    ]
    assert (first["pool"], second["pool"]) == (10, 1 + 5 + 3)
    assert first["chance"] + second["chance"] == pytest.approx(1)
    assert (requiem.level(requiem.selene, "willpower"), Deed.objects.count()) == (2, deeds)

    contestants[0] |= {"present": False, "willpower": True}
    for route in ("clashes/preview/", "clashes/"):
        assert refusal_codes(api.post(route, contestants=contestants)) == {
            "not-present",
            "not-aware",
        }


def test_willpower_is_paid_once_however_many_ties_there_are(night, dice):
    dice(*[1] * 22, 8, *[1] * 10)
    contestants = sides(night, aware=True, willpower=True)
    clash = Api(night.storyteller).post("clashes/", contestants=contestants).json()
    assert [len(throws[0]["dice"]) for throws in clash["rounds"]] == [8, 8, 8]
    assert night.level(night.isolde, "willpower") == 3


def test_a_storyteller_may_overrule_and_the_log_says_so(night):
    set_trackers(night.storyteller, night.isolde, {"willpower": 0})
    api = Api(night.storyteller)
    contestants = sides(night, aware=True, willpower=True)
    assert refusal_codes(api.post("clashes/", contestants=contestants)) == {"no-willpower"}
    assert api.post("clashes/", contestants=contestants, override="Her Humanity").status_code == 201
    assert (night.last_deed().overruled, night.level(night.isolde, "willpower")) == (
        ["no-willpower"],
        0,
    )


def test_a_contestant_needs_the_power(night):
    contestants = [{"character": x, "power": "compel"} for x in (night.isolde, night.wren)]
    refused = Api(night.storyteller).post("clashes/", contestants=contestants)
    assert refusal_codes(refused) == {"power-not-known"}


def test_real_dice_are_typed_in_a_round_at_a_time(night):
    api = Api(night.storyteller)
    three = [night.isolde, night.mateo, night.wren]
    contestants = [{"character": x, "basis": {"resistance": True}} for x in three]
    clash = api.post("clashes/", contestants=contestants, wait=True).json()
    assert (clash["status"], clash["winner"], clash["rounds"]) == ("waiting", None, [])

    def type_in(*successes):
        scores = [{"character": x, "successes": n} for x, n in zip(three, successes, strict=False)]
        return api.post(f"clashes/{clash['id']}/settle/", successes=scores)

    assert type_in(2, 2, 1).json()["status"] == "waiting"
    assert type_in(1, 0, 5).status_code == 400  # the third is out
    decided = type_in(0, 1).json()
    assert (decided["winner"], decided["rounds"][1][0]["dice"]) == (str(night.mateo.pk), None)
    assert type_in(1, 0).status_code == 409


def test_a_winner_can_be_recorded_from_the_table(night):
    api = Api(night.storyteller)
    clash = api.post("clashes/", contestants=sides(night), winner=night.mateo).json()
    assert (clash["winner"], clash["rounds"]) == (str(night.mateo.pk), [])
    assert api.post("clashes/", contestants=sides(night), winner=night.wren).status_code == 400
    assert Clash.objects.count() == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"basis": {}},
        {"basis": {"dots": 11}},
        {"basis": {"dots": 1, "resistance": True}},
        {"basis": {"trait": "luck"}},
        {"power": "compel"},
        {"duration": "a while"},
        {"modifier": 60},
    ],
)
def test_a_malformed_contestant_is_a_400(night, fault):
    reply = Api(night.storyteller).post("clashes/", contestants=sides(night, **fault))
    assert (reply.status_code, list(reply.json())) == (400, ["contestants"])


def test_a_clash_takes_two_to_twenty_different_characters_and_has_odds_up_to_eight(night):
    api = Api(night.storyteller)
    crowd = [night.creature(f"M{n}", "mortal") for n in range(21)]

    def preview(characters):
        contestants = [{"character": x, "basis": {"dots": 0}} for x in characters]
        return api.post("clashes/preview/", contestants=contestants)

    assert {preview(x).status_code for x in ([], crowd[:1], crowd, crowd[:1] * 2)} == {400}
    assert {x["chance"] for x in preview(crowd[:20]).json()["contestants"]} == {None}


def test_an_aware_player_answers_about_willpower_and_sees_their_own_side_alone(night):
    staff = Api(night.storyteller)
    pia = Api(night.player)
    made = staff.post("clashes/", contestants=sides(night, aware=True), wait=True).json()
    path = f"clashes/{made['id']}/"
    assert Api(night.other).get("clashes/").json()["results"] == []
    answer = pia.post(path + "side/", character=night.isolde, willpower=True).json()
    assert [x["pool"] for x in answer["contestants"]] == [8]
    staff.post(path + "settle/", winner=night.mateo)
    seen = pia.get(path)
    assert (seen.json()["status"], seen.json()["winner"]) == ("decided", None)
    assert str(night.mateo.pk) not in seen.text
    assert night.level(night.isolde, "willpower") == 3


def test_a_repeated_request_rolls_once(night):
    api = Api(night.storyteller)
    first, again = (api.post("clashes/", key="k", contestants=sides(night)) for _tap in range(2))
    assert (first.json(), Clash.objects.count()) == (again.json(), 1)


@pytest.mark.django_db(transaction=True)
def test_two_storytellers_who_roll_at_once_get_one_verdict(night):
    apis = [Api(night.storyteller), Api(night.admin)]
    contestants = sides(night, aware=True, willpower=True)
    clash = apis[0].post("clashes/", contestants=contestants, wait=True).json()
    replies = race(*(lambda api=api: api.post(f"clashes/{clash['id']}/settle/") for api in apis))
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert night.level(night.isolde, "willpower") == 3


def test_what_was_overruled_is_not_asked_again_but_willpower_that_has_gone_is(night):
    api = Api(night.storyteller)
    path = f"clashes/{api.post('clashes/', contestants=sides(night), wait=True).json()['id']}/"
    api.post(path + "side/", character=night.isolde, willpower=True, override="She suspects")
    set_trackers(night.player, night.isolde, {"willpower": 0})
    assert refusal_codes(api.post(path + "settle/")) == {"no-willpower"}
    set_trackers(night.player, night.isolde, {"willpower": 1})
    assert api.post(path + "settle/").json()["status"] == "decided"


def test_a_clash_that_waits_takes_no_result(night):
    ids = [str(x.pk) for x in (night.isolde, night.mateo)]
    sides = [{"character": pk, "power": "mesmerize"} for pk in ids]
    scores = [{"character": pk, "successes": n} for n, pk in enumerate(ids)]
    for result in ({"winner": ids[0]}, {"successes": scores}):
        reply = Api(night.storyteller).post("clashes/", contestants=sides, wait=True, **result)
        assert (reply.status_code, reply.json().keys()) == (400, result.keys())
    assert night.offers() == []

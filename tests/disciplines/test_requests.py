from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError

from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from chronicles.services.catalogue import correct_listing
from chronicles.services.chronicles import change_chronicle
from chronicles.services.members import switch_playing
from conflicts.services.status import set_status
from disciplines.queries.budget import open_budgets
from disciplines.services.learning import (
    approve_learning,
    approve_many,
    reject_learning,
    undo_learning,
    withdraw_learning,
)
from tests.cast import Api, refusal_codes, refused, signed_in, xp_of
from tests.disciplines.downtime import approve, buy, drink, learn, open_period, status_of


def actions_left(character):
    return open_budgets(character)[0].left


def undo(cast, request, **options):
    undo_learning(cast.storyteller, request, "A slip", **options)
    request.character.refresh_from_db()


def test_logging_holds_and_approval_brings_dot_power_and_entry(cast, isolde):
    request = learn(isolde, "dominate", "compel")
    assert (xp_of(isolde), actions_left(isolde), isolde.sheet.dots("dominate")) == (
        (50, 0, 5, 45),
        2,
        0,
    )
    entry = approve(cast, request).entry
    isolde.refresh_from_db()
    assert (xp_of(isolde), actions_left(isolde)) == ((50, 5, 0, 45), 2)
    assert entry.changes == {"discipline:dominate": [0, 1], "power:compel": [0, 1]}
    assert (entry.by, entry.reason, isolde.sheet.dots("dominate")) == (
        cast.storyteller,
        "Dominate 1 (Compel)",
        1,
    )


def test_the_api_follows_the_contract(cast, isolde):
    dot = {"character": isolde, "discipline": "dominate", "power": "compel"}
    assert refusal_codes(Api(cast.player).post("learning/", **dot)) == {"wrong-resonance"}
    logged = Api(cast.player).post("learning/", **dot, resonance="phlegmatic")
    assert (logged.status_code, logged.json()["status"], logged.json()["cost"]) == (
        201,
        "pending",
        5,
    )
    path = f"learning/{logged.json()['id']}/approve/"
    assert Api(cast.storyteller).post(path).json()["status"] == "approved"
    stale = Api(cast.admin).post(path)
    assert (stale.status_code, stale.json()["detail"]) == (409, "Already decided by sam: approved.")
    sheet = Api(cast.player).get(f"characters/{isolde.pk}/").json()
    assert (sheet["disciplines"], sheet["powers"]) == ({"dominate": 1}, ["compel"])
    ledger = Api(cast.player).get(f"characters/{isolde.pk}/ledger/").json()["results"]
    assert [line["amount"] for line in ledger] == [50, -5]


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({}, "discipline"),
        ({"discipline": "flight"}, "discipline"),
        ({"discipline": "dominate", "power": "flight"}, "power"),
        ({"discipline": "dominate", "power": "compel", "resonance": "sweet"}, "resonance"),
        ({"trait": "generation"}, "trait"),
        ({"trait": "flaw:enemy"}, "trait"),
        ({"trait": "merit"}, "name"),
    ],
)
def test_nonsense_is_refused_by_field(cast, isolde, sent, field):
    answer = Api(cast.player).post("learning/", character=isolde, **sent)
    assert (answer.status_code, list(answer.json())) == (400, [field])


def test_the_api_tells_prices_and_what_stands_in_the_way(cast, dario):
    offers = Api(cast.other).get(f"offers/?character={dario.pk}").json()["results"]
    assert [offers[0][x] for x in ("name", "cost", "resonance")] == ["Celerity", 10, "choleric"]
    _first = learn(dario, "potence", "soaring-leap")
    second = learn(dario, "potence", "prowess")
    found = Api(cast.storyteller).get(f"learning/{second.pk}/obstacles/").json()["results"]
    assert [x["code"] for x in found] == ["earlier-request-pending"]


def test_nine_xp_against_a_ten_xp_dot_is_1_short(cast, period):
    poor = cast.vampire("Kit", "ventrue", cast.player, xp=9, dominate=["compel"])
    with refused("not-enough-xp") as caught:
        learn(poor, "dominate", "mesmerize")
    assert "1 short" in str(caught.value)


def test_learning_needs_an_open_period_with_actions_left(cast):
    isolde = cast.vampire("Isolde", "ventrue", cast.player, xp=50)
    with refused("no-open-period"):
        learn(isolde, "dominate", "compel")
    buy(isolde, "skill:brawl")  # takes no action
    open_period(cast, actions=1)
    learn(isolde, "dominate", "compel")
    with refused("no-actions-left"):
        learn(isolde, "presence", "awe")


def test_a_second_dot_builds_on_the_first_and_they_are_approved_in_order(cast, dario):
    first = learn(dario, "potence", "soaring-leap")
    second = learn(dario, "potence", "prowess")
    unrelated = learn(dario, "presence", "awe")
    assert [x.terms.cost for x in (first, second)] == [500, 1000]
    with refused("earlier-request-pending"):
        approve(cast, second)
    approve(cast, unrelated, first, second)
    assert xp_of(dario) == (50, 20, 0, 30)


@pytest.mark.parametrize("status", ["rejected", "withdrawn"])
def test_sending_one_back_releases_it_and_those_that_rest_on_it(cast, dario, status):
    first = learn(dario, "potence", "soaring-leap")
    second = learn(dario, "potence", "prowess")
    unrelated = learn(dario, "presence", "awe")
    if status == "rejected":
        reject_learning(cast.storyteller, first, "Not this month")
    else:
        withdraw_learning(cast.other, first)
    assert status_of(first, second, unrelated) == [status, status, "pending"]
    assert (xp_of(dario), actions_left(dario)) == ((50, 0, 5, 45), 2)


def test_an_amalgam_rests_on_a_pending_dot_of_its_second_discipline(cast, period):
    templeton = cast.vampire(
        "Templeton", "nosferatu", cast.player, xp=50, obfuscate=["conceal"], animalism=2
    )
    obfuscate = learn(templeton, "obfuscate", "unseen-passage")
    hive = learn(templeton, "animalism", "unliving-hive")
    with refused("earlier-request-pending"):
        approve(cast, hive)
    approve(cast, obfuscate, hive)
    with refused("later-purchase-depends"):
        undo(cast, obfuscate)
    undo(cast, hive)
    undo(cast, obfuscate)
    assert (xp_of(templeton), templeton.sheet.dots("obfuscate")) == ((50, 0, 0, 50), 1)


def test_a_blank_reason_is_refused(cast, isolde):
    request = learn(isolde, "dominate", "compel")
    with pytest.raises(ValidationError):
        reject_learning(cast.storyteller, request, "  ")
    assert (
        Api(cast.storyteller).post(f"learning/{request.pk}/reject/", reason=" ").status_code == 400
    )
    assert status_of(request) == ["pending"]


def test_approval_after_the_deadline_is_at_the_price_logged(cast, isolde, period):
    request = learn(isolde, "dominate", "compel")
    change_chronicle(cast.admin, house_rules={"prices": {"in_clan": 6}})
    with time_machine.travel(period.closes_at + timedelta(days=1)):
        assert approve(cast, request).entry.xp == -500
    assert learn(isolde, "presence", "awe").terms.cost == 600
    assert Api(cast.admin).get("audit/").json()["findings"] == []


def test_approval_checks_the_sheet_again(cast, isolde):
    request = learn(isolde, "dominate", "compel")
    edit_character(
        cast.storyteller, isolde, {"discipline:dominate": 1, "power:compel": 1}, reason="A gift"
    )
    with refused("power-known", "sheet-changed"):
        approve(cast, request)


def test_a_retired_power_stays_on_sheets_and_cannot_be_learned(cast, isolde):
    approve(cast, learn(isolde, "dominate", "compel"))
    for slug in ("compel", "awe"):
        correct_listing(cast.storyteller, "powers", slug, {"retired": True})
    assert "Compel" in signed_in(cast.player).get(cast.url("sheet", isolde.pk)).text
    with refused("retired"):
        learn(isolde, "presence", "awe")


def test_the_dead_do_not_learn(cast, isolde):
    request = learn(isolde, "dominate", "compel")
    set_status(cast.storyteller, isolde, "dead")
    with refused("not-in-play"):
        learn(isolde, "presence", "awe")
    with pytest.raises(Conflict, match="withdrawn"):
        approve(cast, request)


def test_staff_do_not_decide_for_their_own_character(cast, period):
    own = cast.vampire("Ottilie", "toreador", cast.storyteller, xp=20)
    request = learn(own, "presence", "awe")
    with refused("own-character"):
        approve_learning(cast.storyteller, request)
    with refused("own-character"):
        reject_learning(cast.storyteller, request, "No")
    approve_learning(cast.admin, request)
    with refused("own-character"):
        undo(cast, request)


def test_only_a_storyteller_overrules_and_what_is_overruled_stays_so(cast, isolde):
    with refused("drink-needed"):
        learn(isolde, "celerity", "cats-grace", override="Please")
    request = learn(
        isolde, "celerity", "cats-grace", by=cast.storyteller, override="Drank off stage"
    )
    entry = approve(cast, request).entry
    assert (entry.overruled, entry.override) == (["drink-needed"], "Drank off stage")
    needless = approve(cast, learn(isolde, "presence", "awe"), override="Just in case").entry
    assert (needless.overruled, needless.override) == ([], "")


def test_a_storyteller_who_is_playing_cannot_overrule(cast, period):
    own = cast.vampire("Ottilie", "toreador", cast.storyteller)
    switch_playing(cast.storyteller, True)
    with refused("not-enough-xp"):
        learn(own, "presence", "awe", override="I say so")


def test_no_override_makes_a_sixth_dot(cast, period):
    elder = cast.vampire("Elder", "ventrue", cast.player, xp=50, dominate=5)
    with refused("max-dots"):
        learn(elder, "dominate", "compel", by=cast.storyteller, override="Ancient")
    assert xp_of(elder) == (50, 0, 0, 50)


@pytest.mark.parametrize(
    ("clan", "becomes", "paid"), [("ventrue", "toreador", 14), ("toreador", "ventrue", 10)]
)
def test_undoing_refunds_the_price_paid_whatever_the_clan_is_now(cast, dario, clan, becomes, paid):
    buyer = cast.vampire("Anna", clan, cast.player, xp=30, celerity=["cats-grace"])
    drink(cast, buyer, dario, "celerity")
    request = approve(cast, learn(buyer, "celerity", "fleetness"))
    assert xp_of(buyer) == (30, paid, 0, 30 - paid)
    edit_character(cast.storyteller, buyer, {"clan": becomes}, reason="Her true sire")
    undo(cast, request)
    buyer.refresh_from_db()
    assert (xp_of(buyer), buyer.sheet.of_kind("power")) == ((30, 0, 0, 30), {"cats-grace": 1})
    with pytest.raises(Conflict):
        undo(cast, request)


def test_undoing_waits_for_later_dots_whether_bought_pending_or_given(cast, dario):
    first = approve(cast, learn(dario, "potence", "soaring-leap"))
    second = learn(dario, "potence", "prowess")
    with refused("later-purchase-depends"):
        undo(cast, first)
    approve(cast, second)
    with refused("later-purchase-depends"):
        undo(cast, first)
    edit_character(cast.storyteller, dario, {"discipline:potence": 3}, reason="Diablerie")
    with refused("later-purchase-depends"):
        undo(cast, second)


def test_a_refund_is_not_earned(cast, period):
    dario = cast.vampire("Dario", "brujah", cast.player, xp=30)
    approve(cast, learn(dario, "potence", "soaring-leap"), learn(dario, "potence", "prowess"))
    last = approve(cast, learn(dario, "presence", "awe"))
    assert xp_of(dario) == (30, 20, 0, 10)
    undo(cast, last)
    assert (xp_of(dario), actions_left(dario)) == ((30, 15, 0, 15), 1)


def test_many_are_approved_at_once_and_the_others_say_why(cast, isolde, dario):
    first = learn(dario, "potence", "soaring-leap")
    second = learn(dario, "potence", "prowess")
    gone = withdraw_learning(cast.player, learn(isolde, "presence", "awe"))
    outcomes = approve_many(cast.storyteller, [second.pk, gone.pk, first.pk])
    assert outcomes == {first: "", second: "", gone: "Already decided by pia: withdrawn."}


def test_a_named_trait_keeps_its_spelling(cast, isolde):
    logged = (
        Api(cast.player).post("learning/", character=isolde, trait="merit", name="Café d'Or").json()
    )
    Api(cast.storyteller).post(f"learning/{logged['id']}/approve/")
    assert (logged["label"], logged["cost"]) == ("Café d'Or 1", 3)
    assert "Café d&#x27;Or" in signed_in(cast.player).get(cast.url("sheet", isolde.pk)).text


def test_requiem_buys_dots_with_no_pick_and_devotions_singly(requiem):
    open_period(requiem)
    celeste = requiem.vampire("Celeste", "ventrue", requiem.player, xp=10, resilience=3)
    api = Api(requiem.player)
    body = {"character": celeste, "power": "body-of-will"}
    assert refusal_codes(api.post("learning/", **body)) == {"prerequisite-unmet"}
    assert api.post("learning/", character=celeste, discipline="vigor").json()["cost"] == 4
    devotion = api.post("learning/", **body).json()
    assert (devotion["cost"], devotion["actions"]) == (2, 0)

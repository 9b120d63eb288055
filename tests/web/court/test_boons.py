import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chronicles.core.errors import Conflict
from chronicles.services.members import remove_member
from conflicts.services.status import set_status
from story.models import Boon
from story.services.boons import move_boon, record_boon
from tests.access.test_pages_left_open import left_open
from tests.cast import Api, race, refusal_codes, signed_in
from tests.story.conftest import Court


def owed(court, creditor=None, debtor=None, **fields):
    """By default Mateo owes Isolde."""
    parties = (creditor or court.isolde, debtor or court.mateo)
    return record_boon(court.storyteller, *parties, "minor", **fields)


def move(member, boon, name, **fields):
    return Api(member).post(f"boons/{getattr(boon, 'pk', boon)}/{name}/", **fields)


def seen(member):
    return Api(member).get("boons/").json()["results"]


def waiting(member):
    return Boon.objects.waiting_for(member).count()


def test_the_creditor_records_and_only_the_debtor_confirms(court):
    outsider = court.join("ivo")
    fields = {"creditor": court.isolde, "debtor": court.mateo}
    boon = Api(court.player).post("boons/", **fields, level="major").json()
    assert (boon["status"], seen(outsider), waiting(court.other)) == ("pending", [], 1)
    assert move(court.player, boon["id"], "confirm").status_code == 403
    assert move(court.player, boon["id"], "repay").status_code == 409
    assert move(court.other, boon["id"], "confirm").json()["status"] == "owed"
    assert move(court.other, boon["id"], "confirm").status_code == 409
    assert ([x["id"] for x in seen(outsider)], waiting(court.other)) == ([boon["id"]], 0)
    assert move(outsider, boon["id"], "repay").status_code == 403


def test_from_the_debtor_or_the_harpy_it_is_owed_at_once(court):
    fields = {"creditor": court.isolde, "debtor": court.mateo, "level": "life"}
    for member in (court.other, court.harpy, court.storyteller):
        assert Api(member).post("boons/", **fields).json()["status"] == "owed"
    assert Api(court.join("ivo")).post("boons/", **fields).status_code == 403
    assert Api(court.harpy).post("boons/", **fields, secret=True).status_code == 403
    hers = Api(court.harpy).post("boons/", **fields | {"creditor": court.jenny})
    assert hers.json()["status"] == "pending"


def test_what_cannot_be_recorded(court):
    def record(**fields):
        usual = {"creditor": court.isolde, "debtor": court.mateo, "level": "minor"}
        return Api(court.player).post("boons/", **usual | fields)

    assert record(debtor=court.isolde).status_code == 400
    assert record(level="blood").status_code == 400
    assert record(debtor=court.hidden).status_code == 404
    set_status(court.storyteller, court.mateo, "dead")
    assert refusal_codes(record()) == {"not-in-play"}
    assert not Boon.objects.exists()


def test_the_creditor_transfers_calls_in_and_marks_repaid_and_the_debtor_cannot(court):
    boon = owed(court)
    for name, fields in (("repay", {}), ("call", {}), ("transfer", {"to": court.prince})):
        assert move(court.other, boon, name, **fields).status_code == 403
    assert move(court.player, boon, "transfer", to=court.mateo).status_code == 400
    assert move(court.player, boon, "transfer", to=court.hidden).status_code == 404
    assert move(court.player, boon, "call").json()["status"] == "called"
    passed = move(court.player, boon, "transfer", to=court.jenny).json()
    assert (passed["creditor"], passed["status"]) == (str(court.jenny.pk), "owed")
    assert move(court.player, boon, "repay").status_code == 403
    assert move(court.harpy, boon, "repay").json()["status"] == "repaid"
    history = Api(court.other).get(f"boons/{boon.pk}/history/").json()["results"]
    assert [(x["move"], x["by"], x["creditor"]) for x in history] == [
        ("record", "a storyteller", str(court.isolde.pk)),
        ("call", "the creditor", str(court.isolde.pk)),
        ("transfer", "the creditor", str(court.jenny.pk)),
        ("repay", "the creditor", str(court.jenny.pk)),
    ]


def test_only_its_parties_and_staff_know_of_a_secret_boon(court):
    boon = owed(court, secret=True)
    people = (court.player, court.other, court.storyteller, court.harpy)
    assert [len(seen(x)) for x in people] == [1, 1, 1, 0]
    assert move(court.harpy, boon, "void", note="No").status_code == 404
    sent = {"move": "transfer", "to": court.prince.pk, "next": court.url("boon", boon.pk)}
    page = signed_in(court.player).post(court.url("move-boon", boon.pk), sent, follow=True)
    assert (page.status_code, seen(court.player)) == (200, [])


def test_a_boon_with_an_unlisted_party_is_off_the_register_and_does_not_name_her(court):
    boon = owed(court, creditor=court.hidden)
    assert (seen(court.player), seen(court.harpy)) == ([], [])
    assert [x["creditor"] for x in seen(court.other)] == [None]
    move_boon(court.storyteller, boon, "transfer", court.prince)
    page = signed_in(court.player).get(court.url("boon", boon.pk)).text
    assert ("Recorded as owed to somebody" in page, "Listener" in page) == (True, False)


def test_the_harpy_rules_on_public_boons_and_not_on_her_own(court):
    boon = owed(court)
    assert move(court.player, boon, "void", note="No").status_code == 403
    assert move(court.harpy, boon, "void").status_code == 400
    assert move(court.harpy, boon, "void", note="Under duress").json()["status"] == "void"
    assert move(court.player, boon, "reopen").status_code == 403
    assert move(court.harpy, boon, "reopen").json()["status"] == "owed"
    her_debt = owed(court, debtor=court.jenny)
    her_due = owed(court, creditor=court.jenny)
    for hers, name in ((her_debt, "void"), (her_debt, "repay"), (her_due, "void")):
        reply = move(court.harpy, hers, name, note="No", override="I may")
        assert refusal_codes(reply) == {"own-character"}


def test_a_storyteller_does_not_rule_for_a_character_that_she_plays(court):
    own = court.vampire("Ottilie", "toreador", court.storyteller)
    boon = owed(court, creditor=own)
    assert boon.status == "pending"
    assert refusal_codes(move(court.storyteller, boon, "confirm")) == {"own-character"}
    assert move(court.admin, boon, "confirm").status_code == 200


def test_a_declined_boon_is_reopened_as_unconfirmed(court):
    boon = record_boon(court.player, court.isolde, court.mateo, "minor")
    assert move(court.other, boon, "decline").json()["status"] == "declined"
    assert move(court.harpy, boon, "reopen").json()["status"] == "pending"
    assert move(court.player, boon, "withdraw").json()["status"] == "withdrawn"


def test_staff_confirm_for_a_debtor_who_has_no_player_here(court):
    record_boon(court.player, court.isolde, court.mateo, "minor")
    assert waiting(court.storyteller) == 0
    record_boon(court.player, court.isolde, court.prince, "minor")
    remove_member(court.other, court.other)
    assert waiting(court.storyteller) == 2


@pytest.mark.parametrize("dead", ["isolde", "mateo"])
def test_when_a_party_dies_the_boon_waits_for_the_harpy_or_staff(court, dead):
    boon = owed(court)
    _secret = owed(court, secret=True)
    set_status(court.storyteller, getattr(court, dead), "dead")
    assert [(x["status"], x["unsettled"], x["moves"]) for x in seen(court.player)] == [
        ("owed", True, [])
    ] * 2
    assert refusal_codes(move(court.player, boon, "repay")) == {"not-in-play"}
    assert [waiting(x) for x in (court.player, court.harpy, court.storyteller)] == [0, 1, 2]
    assert move(court.harpy, boon, "void", note="Died with her").status_code == 200
    set_status(court.storyteller, getattr(court, dead), "active")
    assert waiting(court.storyteller) == 0


def test_a_boon_is_not_moved_from_a_page_left_open(court):
    boon = owed(court)
    urls = court.url("boon", boon.pk), court.url("move-boon", boon.pk)
    tap = left_open(court.harpy, *urls, move="repay")
    move_boon(court.player, boon, "transfer", court.prince)
    assert "Now: owed to Aurelian" in tap()
    assert Boon.objects.get().status == "owed"


@pytest.mark.django_db(transaction=True)
def test_two_people_acting_at_once_leave_one_result():
    boon = owed(court := Court())
    results = race(
        lambda: move_boon(court.player, boon, "repay"),
        lambda: move_boon(court.harpy, boon, "void", note="Never owed"),
    )
    (won,) = (x for x in results if not isinstance(x, Conflict))
    assert (Boon.objects.get().status, boon.events.count()) == (won.status, 2)


def test_the_harpy_does_not_transfer_a_boon_to_herself(court):
    boon = owed(court)
    assert refusal_codes(move(court.harpy, boon, "transfer", to=court.jenny)) == {"own-character"}
    assert move(court.player, boon, "transfer", to=court.jenny).status_code == 200


def test_unlisted_ghouls_cost_the_register_no_more_queries(court):
    def cost(name):
        ghoul = court.creature(name, "ghoul", fields={"domitor": court.prince})
        owed(court, debtor=ghoul)
        with CaptureQueriesContext(connection) as queries:
            assert seen(court.player)[0]["debtor"] is None
        return len(queries)

    cost("Renfield")
    assert cost("Igor") == cost("Guillermo")

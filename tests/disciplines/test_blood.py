"""Drinks and teachers."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from chronicles.core.errors import Conflict
from disciplines.queries.budget import open_budgets
from disciplines.services.drinks import confirm_drink, decline_drink, log_drink, withdraw_drink
from disciplines.services.learning import reject_learning, undo_learning
from disciplines.services.lessons import consent_to_teach, decline_to_teach
from tests.cast import Api, refusal_codes, refused, signed_in, xp_of
from tests.disciplines.downtime import approve, drink, learn, scheme, status_of


@pytest.fixture
def mateo(cast, period):
    return cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])


def ask(cast, learner, teacher, donor=None):
    drink(cast, learner, donor or teacher, "oblivion")
    return learn(learner, "oblivion", "oblivions-sight", teacher=teacher)


def test_each_out_of_clan_dot_takes_a_new_drink_and_a_new_action(cast, isolde, dario):
    with refused("drink-needed"):
        learn(isolde, "celerity", "cats-grace")
    logged = log_drink(cast.player, isolde, dario, "celerity")
    with refused("drink-needed"):
        learn(isolde, "celerity", "cats-grace")
    confirm_drink(cast.other, logged)
    approve(cast, learn(isolde, "celerity", "cats-grace", resonance="choleric"))
    with refused("drink-needed"):
        learn(isolde, "celerity", "fleetness")
    drink(cast, isolde, dario, "celerity")
    approve(cast, learn(isolde, "celerity", "fleetness"))
    assert (xp_of(isolde)[1], open_budgets(isolde)[0].left) == (7 + 14, 1)


def test_the_page_does_not_ask_for_a_second_drink_while_one_waits(cast, isolde, dario):
    log_drink(cast.player, isolde, dario, "celerity")
    page = signed_in(cast.player).get(cast.url("learn", isolde.pk), {"discipline": "celerity"}).text
    assert ("waits to be confirmed" in page, cast.url("drink", isolde.pk) in page) == (True, False)


def test_a_drink_serves_the_discipline_that_it_names(cast, isolde, dario):
    drink(cast, isolde, dario, "celerity")
    drink(cast, isolde, dario)
    with refused("drink-needed"):
        learn(isolde, "potence", "prowess")


def test_rejecting_or_undoing_frees_the_drink(cast, isolde, dario):
    drunk = drink(cast, isolde, dario, "celerity")
    reject_learning(cast.storyteller, learn(isolde, "celerity", "cats-grace"), "No")
    undo_learning(cast.storyteller, approve(cast, learn(isolde, "celerity", "cats-grace")), "No")
    assert learn(isolde, "celerity", "cats-grace").drink == drunk
    with pytest.raises(Conflict):
        withdraw_drink(cast.storyteller, drunk)


def test_a_players_form_cannot_read_the_donors_sheet(cast, isolde, dario):
    ghoul = cast.creature("Hanne", "ghoul", player=cast.other)
    api = Api(cast.player)
    asked = [(dario, "celerity"), (dario, "auspex"), (ghoul, "auspex")]
    logged = [api.post("drinks/", drinker=isolde, donor=x, discipline=slug) for x, slug in asked]
    assert {(x.status_code, x.json()["status"]) for x in logged} == {(201, "pending")}
    fine, lacking, mortal = (
        Api(cast.other).post(f"drinks/{x.json()['id']}/confirm/") for x in logged
    )
    assert fine.json()["status"] == "confirmed"
    assert refusal_codes(lacking) == {"donor-lacks-discipline"}
    assert refusal_codes(mortal) == {"donor-not-vampire", "donor-lacks-discipline"}


def test_a_storytellers_drink_is_checked_at_once_and_leaves_nothing_if_refused(cast, isolde, dario):
    with refused("donor-lacks-discipline"):
        drink(cast, isolde, dario, "auspex")
    assert not isolde.drinks.exists()


def test_nobody_confirms_their_own_drink(cast, isolde, dario):
    with pytest.raises(PermissionDenied):
        confirm_drink(cast.player, log_drink(cast.player, isolde, dario, "celerity"))
    own = cast.vampire("Ottilie", "ventrue", cast.storyteller)
    with refused("own-character"):
        confirm_drink(cast.storyteller, log_drink(cast.storyteller, own, dario, "celerity"))
    with pytest.raises(ValidationError):
        log_drink(cast.player, isolde, isolde)


def test_a_stolen_drink_never_reaches_the_donor(cast, isolde, dario):
    stolen = log_drink(cast.player, isolde, dario, "celerity", secret=True)
    assert "Isolde" not in signed_in(cast.other).get(cast.url("home")).text
    confirm_drink(cast.storyteller, stolen)
    assert Api(cast.other).get("drinks/").json()["results"] == []


def test_the_bond_counts_confirmed_drinks_for_the_drinker_and_storytellers(cast, isolde, dario):
    decline_drink(cast.other, log_drink(cast.player, isolde, dario))
    drink(cast, isolde, dario, "celerity")
    path = f"drinks/{drink(cast, isolde, dario).pk}/"
    assert [
        Api(x).get(path).json()["bond"] for x in (cast.player, cast.storyteller, cast.other)
    ] == [2, 2, None]
    page = signed_in(cast.player).post(
        cast.url("drink", isolde.pk), {"donor": dario.pk}, follow=True
    )
    assert "drink 3 from Dario" in page.text
    assert "blood bond 2 of 3" in page.text


def test_a_lesson_needs_consent_and_costs_each_side_an_action(cast, isolde, mateo):
    drink(cast, isolde, mateo, "oblivion")
    with refused("teacher-needed"):
        learn(isolde, "oblivion", "oblivions-sight")
    request = learn(isolde, "oblivion", "oblivions-sight", teacher=mateo)  # a power that he lacks
    with refused("teacher-has-not-agreed"):
        approve(cast, request)
    assert open_budgets(mateo)[0].left == 3
    consent_to_teach(cast.other, request)
    with pytest.raises(Conflict):
        consent_to_teach(cast.other, request)
    approve(cast, request)
    assert [open_budgets(x)[0].left for x in (isolde, mateo)] == [1, 2]


def test_the_teacher_is_checked_only_on_consenting(cast, isolde, dario, mateo):
    request = ask(cast, isolde, dario, donor=mateo)
    for _action in range(3):
        scheme(dario)
    with refused("teacher-not-qualified", "no-actions-left"):
        consent_to_teach(cast.other, request)


def test_a_storytellers_character_teaches_with_no_budget(cast, period):
    elder = cast.vampire("Lazar", "hecata", oblivion=3, fields={"listed": True})
    learners = [cast.vampire(f"Pupil {n}", "ventrue", cast.player, xp=7) for n in range(4)]
    requests = [consent_to_teach(cast.storyteller, ask(cast, x, elder)) for x in learners]
    approve(cast, *requests)
    assert status_of(*requests) == ["approved"] * 4


def test_declining_releases_the_request_and_rejecting_gives_the_teacher_their_action(
    cast, isolde, mateo
):
    declined = decline_to_teach(cast.other, ask(cast, isolde, mateo))
    assert (declined.status, xp_of(isolde)[2]) == ("rejected", 0)
    reject_learning(cast.storyteller, consent_to_teach(cast.other, ask(cast, isolde, mateo)), "No")
    assert open_budgets(mateo)[0].left == 3


def test_a_teacher_hears_only_who_asks_and_for_what(cast, isolde, mateo):
    told = Api(cast.other).get(f"learning/{ask(cast, isolde, mateo).pk}/").json()
    assert set(told) == {"id", "status", "character", "discipline", "teacher", "consented"}
    page = signed_in(cast.other).get(cast.url("home")).text
    assert ("lesson in Oblivion" in page, "Sight" in page) == (True, False)


def test_a_hidden_donor_or_teacher_answers_like_an_absent_one(cast, isolde):
    hidden = cast.vampire("Listener", "hecata", oblivion=1)
    api = Api(cast.player)
    answers = {
        (answer.status_code, answer.text)
        for other in (hidden, "00000000-0000-4000-8000-000000000000")
        for answer in (
            api.post("drinks/", drinker=isolde, donor=other),
            api.post("learning/", character=isolde, discipline="oblivion", teacher=other),
        )
    }
    assert [status for status, _text in answers] == [404]

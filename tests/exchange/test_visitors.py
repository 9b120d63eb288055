"""A visitor whose name is taken."""

from datetime import date

import pytest

from characters.models import Character
from characters.services.games import schedule_game
from tests.cast import Api, signed_in
from tests.exchange.bring import upload

FILE = "Name,Auspex\nann voss,1"
POOLS = {"name": "ann voss", "physical": 5, "social": 5, "mental": 5, "potency": 1}


def visitors():
    return list(Character.objects.filter(visitor=True).values_list("name", flat=True))


@pytest.fixture(params=["pools", "file", "api"])
def check_in(request, cast):
    game = schedule_game(cast.admin, "Court", date(2030, 1, 1))
    api = Api(cast.admin)
    url = cast.url("visitor", game.pk)

    def send(**more):
        if request.param == "api":
            given = {"game": game.pk, "file": upload(FILE)}
            return api.client.post(f"{api.base}visitors/", given | more).text
        given = POOLS if request.param == "pools" else {"file": upload(FILE), "upload": ""}
        return signed_in(cast.admin).post(url, given | more).text

    return send


def test_a_visitor_takes_no_members_name_unless_that_is_meant(cast, check_in):
    cast.vampire("Ann Voss", "brujah", cast.player)
    assert "A character here is called ann voss already" in check_in()
    assert visitors() == []
    check_in(name="Ann of Prague")
    check_in(namesake=True)
    assert visitors() == ["Ann of Prague", "ann voss"]


def test_an_earlier_visitor_is_to_be_found_at_the_door(check_in):
    check_in()
    assert "Find her at the door" in check_in()
    assert visitors() == ["ann voss"]


def test_a_guess_is_said_however_many_warnings_there_are(cast):
    game = schedule_game(cast.admin, "Court", date(2030, 1, 1))
    file = "Name,Auspex," + ",".join(f"Odd column {x * 60}" for x in "abcdefgh")
    file += "\nAnn,1" + ",text" * 8 + "\nThe rest are late"
    sent = {"file": upload(file), "upload": ""}
    page = signed_in(cast.admin).post(cast.url("visitor", game.pk), sent, follow=True)
    assert "Taken for tonight" in page.text
    api = Api(cast.admin)
    sent = {"game": game.pk, "file": upload(file), "name": "Bea"}
    warnings = api.client.post(f"{api.base}visitors/", sent).json()["warnings"]
    assert "Taken for tonight" in warnings[0]
    assert len(" ".join(warnings[1:])) > 600

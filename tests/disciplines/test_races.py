"""Real threads, each with its own connection: exactly one wins."""

import pytest

from chronicles.core.errors import Conflict, Refused
from disciplines.services.learning import approve_learning, undo_learning
from tests.cast import Api, race, xp_of
from tests.disciplines.downtime import approve, buy, drink, learn, scheme

pytestmark = pytest.mark.django_db(transaction=True)


def losers(*acts):
    failed = [result for result in race(*acts) if isinstance(result, Exception)]
    return [
        {x.code for x in error.refusals} if isinstance(error, Refused) else type(error)
        for error in failed
    ]


def test_two_storytellers_approve_at_once(cast, isolde):
    request = learn(isolde, "dominate", "compel")
    acts = [lambda x=x: approve_learning(x, request) for x in (cast.storyteller, cast.admin)]
    assert losers(*acts) == [Conflict]
    assert xp_of(isolde) == (50, 5, 0, 45)


def test_two_storytellers_undo_at_once(cast, isolde):
    request = approve(cast, learn(isolde, "dominate", "compel"))
    acts = [lambda x=x: undo_learning(x, request, "No") for x in (cast.storyteller, cast.admin)]
    assert losers(*acts) == [Conflict]
    assert xp_of(isolde) == (50, 0, 0, 50)


def test_two_requests_race_for_the_same_xp(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player, xp=3)
    acts = [lambda x=x: buy(kit, f"skill:{x}") for x in ("brawl", "melee", "occult")]
    assert losers(*acts) == [{"not-enough-xp"}] * 2


def test_two_requests_race_for_the_same_drink(cast, isolde, dario):
    drink(cast, isolde, dario, "celerity")
    acts = [lambda x=x: learn(isolde, "celerity", x) for x in ("cats-grace", "quicksilver")]
    assert losers(*acts) == [{"drink-needed"}]


def test_a_request_and_a_scheme_race_for_the_last_action(cast, isolde):
    scheme(isolde), scheme(isolde)
    assert losers(lambda: scheme(isolde), lambda: learn(isolde, "presence", "awe")) == [
        {"no-actions-left"}
    ]


def test_a_double_tap_logs_one_request(cast, isolde):
    apis = [Api(cast.player) for _tap in range(3)]
    body = {"character": isolde, "trait": "skill:brawl"}
    answers = race(*(lambda x=x: x.post("learning/", key="tap", **body) for x in apis))
    assert {(x.status_code, x.json()["id"]) for x in answers} == {
        (201, str(isolde.requests.get().pk))
    }

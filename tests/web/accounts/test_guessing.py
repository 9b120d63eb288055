"""Guesses at a password are limited, and do not keep its owner out."""

import pytest
from django.test import Client

PASSWORD = "a long passphrase"


@pytest.fixture(autouse=True)
def _ada(cast):
    cast.admin.user.set_password(PASSWORD)
    cast.admin.user.save()


def sign_in(client, password=PASSWORD, **meta):
    return client.post("/sign-in/", {"username": "ada", "password": password}, **meta).status_code


def test_a_guesser_is_stopped_and_the_owner_elsewhere_is_not():
    assert [sign_in(Client(), "wrong") for _ in range(40)] == [200] * 5 + [429] * 35
    assert sign_in(Client()) == 429
    assert sign_in(Client(), REMOTE_ADDR="192.0.2.7") == 302


def test_guesses_from_everywhere_are_limited_and_spare_her_own_browser():
    hers = Client()
    sign_in(hers)
    hers.post("/sign-out/")
    guesses = [sign_in(Client(), "wrong", REMOTE_ADDR=f"192.0.2.{n}") for n in range(31)]
    assert guesses == [200] * 30 + [429]
    assert sign_in(hers, REMOTE_ADDR="192.0.2.1") == 302


def test_her_own_browser_has_a_limit_too():
    hers = Client()
    sign_in(hers)
    hers.post("/sign-out/")
    assert [sign_in(hers, "wrong") for _ in range(6)] == [200] * 5 + [429]


@pytest.mark.parametrize("behind_proxy", [False, True])
def test_a_guesser_cannot_claim_another_address(settings, behind_proxy):
    settings.BEHIND_PROXY = behind_proxy
    seen = ", 198.51.100.1" if behind_proxy else ""
    claims = [f"192.0.2.{n}{seen}" for n in range(6)]
    answers = [sign_in(Client(), "wrong", HTTP_X_FORWARDED_FOR=x) for x in claims]
    assert answers == [200] * 5 + [429]

"""A character who retires or dies, and a player who has gone."""

import pytest
from django.utils import timezone

from characters.models import Character, Status
from chronicles.models import Member
from disciplines.models import Drink
from disciplines.queries.budget import open_budgets
from disciplines.queries.waiting import asked_of, queue
from disciplines.services.actions import answer_action
from disciplines.services.drinks import log_drink
from disciplines.services.leaving import end_pending
from tests.cast import Api, refused, signed_in, xp_of
from tests.disciplines.downtime import drink, learn, scheme, status_of


def dies(member, character):
    Character.objects.filter(pk=character.pk).update(status=Status.DEAD)
    end_pending(member, character)


def test_leaving_play_releases_all_that_she_held(cast, isolde, dario):
    drunk = drink(cast, isolde, dario, "celerity")
    requests = [learn(isolde, "celerity", "cats-grace"), learn(isolde, "dominate", "compel")]
    others = [log_drink(cast.player, isolde, dario), scheme(isolde)]
    dies(cast.player, isolde)
    assert status_of(*requests, *others) == ["withdrawn"] * 4
    assert (xp_of(isolde)[2], open_budgets(isolde)[0].left) == (0, 3)
    assert list(Drink.objects.unused()) == [drunk]


def test_leaving_play_keeps_a_held_answer_for_staff_alone(cast, isolde):
    action = answer_action(cast.storyteller, scheme(isolde), "He saw you.", hold=True)
    dies(cast.player, isolde)
    read = [Api(x).get(f"actions/{action.pk}/").json() for x in (cast.player, cast.storyteller)]
    assert [x["answer"] for x in read] == ["", "He saw you."]


def test_nobody_waits_on_a_character_who_has_left_play(cast, isolde):
    mateo = cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])
    drink(cast, isolde, mateo, "oblivion")
    lesson = learn(isolde, "oblivion", "oblivions-sight", teacher=mateo)
    drunk = log_drink(cast.player, isolde, mateo)
    dies(cast.storyteller, mateo)
    assert (status_of(lesson), xp_of(isolde)[2]) == (["rejected"], 0)
    assert not any(asked_of(cast.other, list(cast.other.characters.all())).values())
    assert list(queue(cast.storyteller, "drinks")) == [drunk]


@pytest.mark.parametrize("status", [Status.DEAD, Status.RETIRED])
def test_a_character_who_has_left_play_neither_teaches_nor_gives_blood(cast, isolde, status):
    mateo = cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])
    drink(cast, isolde, mateo, "oblivion")
    Character.objects.filter(pk=mateo.pk).update(status=status)
    with refused("not-in-play"):
        learn(isolde, "oblivion", "oblivions-sight", teacher=mateo)
    with refused("not-in-play"):
        log_drink(cast.player, isolde, mateo)
    late = log_drink(cast.storyteller, isolde, mateo, override="It was before the fire")
    assert late.status == "confirmed"


def test_who_has_not_submitted_are_the_players_still_in_the_club(cast, period, isolde, dario):
    Member.objects.filter(pk=cast.player.pk).update(user=None, known_as="Bob")
    Member.objects.filter(pk=cast.other.pk).update(left_at=timezone.now())
    page = signed_in(cast.storyteller).get(cast.url("period", period.pk))
    assert list(page.context["page"]) == [isolde]
    assert "Bob (not yet claimed)" in page.text


@pytest.mark.parametrize(
    ("gone", "why"), [({"user": None}, "not yet claimed"), ({"left_at": timezone.now()}, "left by")]
)
def test_staff_are_told_to_answer_for_a_character_whom_nobody_plays(cast, isolde, gone, why):
    mateo = cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])
    drink(cast, isolde, mateo, "oblivion")
    lesson = learn(isolde, "oblivion", "oblivions-sight", teacher=mateo)
    drunk = log_drink(cast.player, isolde, mateo)
    Member.objects.filter(pk=cast.other.pk).update(**gone)
    client = signed_in(cast.storyteller)
    for tab in ("requests", "drinks"):
        assert why in client.get(cast.url("downtime"), {"tab": tab}).text
    assert why not in signed_in(cast.player).get(cast.url("request", lesson.pk)).text
    client.post(cast.url("decide-drink", drunk.pk), {"do": "confirm"})
    for do in ("consent", "approve"):
        client.post(cast.url("decide-request", lesson.pk), {"do": do})
    assert status_of(lesson, drunk) == ["approved", "confirmed"]

"""A list and a single record never disagree on who sees whom."""

from itertools import product

import pytest

from characters.models import Character, Status
from characters.models.character import VISIBILITY_FIELDS, known_to_player, publicly_known
from chronicles.models import Member, Role


@pytest.fixture
def everybody(cast):
    """Every combination of the fields that decide it."""
    players = (None, cast.player, cast.other, cast.storyteller)
    domitors = [None, *(cast.vampire(f"Of {x}", "ventrue", x) for x in players)]
    cases = product(players, (True, False), Status.values, ("vampire", "ghoul"), domitors)
    names = ("player", "listed", "status", "creature", "domitor")
    chronicle = cast.chronicle
    Character.objects.bulk_create(
        Character(chronicle=chronicle, **dict(zip(names, case, strict=True))) for case in cases
    )
    return list(Character.objects.select_related("domitor").only(*VISIBILITY_FIELDS))


def test_the_filters_and_the_methods_agree(cast, everybody, django_assert_num_queries):
    found = Character.objects.all()
    playing = Member.objects.get(pk=cast.storyteller.pk)
    playing.playing = True
    assert {*found.filter(publicly_known())} == {x for x in everybody if x.is_publicly_known}
    for member in (cast.player, cast.storyteller, playing):
        with django_assert_num_queries(0):
            visible = {x for x in everybody if x.is_visible_to(member)}
            opened = {x for x in everybody if x.is_open_to(member)}
            known = {x for x in everybody if x.is_known_to_player(member.pk)}
        assert {*found.visible_to(member)} == visible
        assert {*found.open_to(member)} == opened
        assert {*found.filter(known_to_player(member))} == known


def test_staff_have_their_role_only_while_they_are_not_playing(cast):
    cast.join("paula", "admin", playing=True)
    members = Member.objects.all()
    assert {*map(str, members.who_may(Role.ADMIN))} == {"ada"}
    assert {*map(str, members.staff())} == {"ada", "sam"}
    assert {*map(str, members.players())} == {"paula", "pia", "otto"}
    for role in Role.values:
        assert {*members.who_may(role)} == {x for x in members if x.may(role)}

"""What a sheet, an award and a check-in turn down, or put on record."""

import pytest
from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone

from characters.services import deaths, games, sheets
from characters.services.awards import award_xp
from chronicles.core.errors import Conflict
from chronicles.models import GameDate
from conflicts.services.status import set_status
from tests.cast import Api, Cast, xp_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def isolde(cast):
    return cast.vampire("Isolde", "ventrue", cast.player)


def test_an_award_that_names_another_chronicles_character_goes_to_nobody(cast, isolde):
    stranger = Cast(name="Prague").vampire("Vasily", "brujah")
    with pytest.raises(Http404):
        award_xp(cast.storyteller, [isolde.pk, stranger.pk], 100, "A good night")
    assert xp_of(isolde) == xp_of(stranger) == (0, 0, 0, 0)


def test_a_characters_player_is_a_member_of_her_chronicle(cast):
    with pytest.raises(ValidationError, match="a member of this chronicle"):
        cast.vampire("Isolde", "ventrue", Cast(name="Prague").player)


def test_a_ghoul_is_not_her_own_domitor(cast):
    ghoul = cast.creature("Renfield", "ghoul")
    reply = Api(cast.storyteller).patch(f"characters/{ghoul.pk}/", domitor=ghoul)
    assert reply.status_code == 400
    assert "Choose another character" in reply.text


def test_signs_have_a_limit(cast):
    signs = [f"Sign {n}" for n in range(sheets.MAX_SIGNS + 1)]
    with pytest.raises(ValidationError, match="or fewer"):
        cast.vampire("Isolde", "ventrue", fields={"signs": signs})


def test_a_character_may_be_made_hurt_and_hungry(cast):
    made = Api(cast.storyteller).post("characters/", name="Isolde", health=1, hunger=3).json()
    assert (made["health"], made["hunger"]) == (1, 3)


@pytest.mark.parametrize(
    ("damage", "error"), [({"psychic": 1}, "aggravated"), ({"aggravated": 50}, "Health has only")]
)
def test_damage_is_of_a_known_kind_and_fits_her_health(cast, isolde, damage, error):
    reply = Api(cast.storyteller).patch(f"characters/{isolde.pk}/", damage=damage)
    assert reply.status_code == 400
    assert error in reply.text


def test_the_living_have_no_successor(cast, isolde):
    with pytest.raises(Conflict, match="Only a dead character"):
        deaths.choose_heir(cast.storyteller, isolde, None)


def test_an_overruled_check_in_that_earns_nothing_is_in_the_log(cast, isolde):
    today = timezone.localdate()
    game = GameDate.objects.create(chronicle=cast.chronicle, name="Elysium", date=today, xp=0)
    set_status(cast.player, isolde, "retired")
    games.check_in(cast.storyteller, game, isolde, override="One last bow")
    assert "One last bow" in str(cast.chronicle.log.first())

"""What only a storyteller can take away, and what being out of play does."""

from types import SimpleNamespace

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from characters.models import Status
from conflicts.queries import board, phone, sight
from conflicts.services import combat, conditions, effects, scenes
from conflicts.services.status import set_status
from printing.pdf import lists
from tests.conflicts.night import how_it_ended


def test_a_player_cannot_end_what_a_storyteller_put_on_them(night):
    curse = effects.add_effect(night.storyteller, night.isolde, name="Curse", revealed=True)
    assert not phone.known_effect(night.player, curse).is_own
    with pytest.raises(PermissionDenied):
        effects.end_effect(night.player, curse)
    assert effects.end_effect(night.storyteller, curse).over
    own = effects.add_effect(night.storyteller, night.isolde, user=night.isolde, name="Poise")
    assert effects.end_effect(night.player, own).over


def test_paper_says_that_an_effect_added_by_hand_is_a_secret(night):
    effects.add_effect(night.storyteller, night.isolde, name="Curse")
    (row,) = lists._effects(SimpleNamespace(member=night.storyteller, characters=[]))
    assert "has not been told" in row[1]


@pytest.mark.parametrize("player_first", [False, True])
def test_a_player_lifts_only_their_own_conditions(night, player_first):
    prone = conditions.add_condition(night.player, night.isolde, "prone")
    conditions.lift_condition(night.player, prone)
    if player_first:
        conditions.add_condition(night.player, night.isolde, "dead")
    dead = conditions.add_condition(night.storyteller, night.isolde, "dead")
    with pytest.raises(PermissionDenied):
        conditions.lift_condition(night.player, dead)
    conditions.lift_condition(night.storyteller, dead)


@pytest.mark.parametrize("status", [Status.DEAD, Status.RETIRED])
def test_one_who_is_out_of_play_is_down_and_has_no_form(night, status):
    staff = night.storyteller
    form = night.use(night.mateo, "shapechange").effects.get()
    combat.set_order(staff, night.scene, {night.isolde: 9, night.mateo: 7, night.jenny: 5})
    mateo = set_status(staff, night.mateo, status)
    assert (night.effects(), how_it_ended(form)) == ([], "condition")
    assert board.people(staff, [mateo], [])[mateo.pk].down
    assert combat.advance(staff, night.scene).count == 5
    here = sight.present_in(night.player, night.scene)
    assert board.fight(night.player, night.scene, here).now.count == 5


def test_nobody_who_is_out_of_play_is_seated(night):
    staff = night.storyteller
    gone = set_status(staff, night.creature("Gone", "mortal"), Status.DEAD)
    for attempt in (
        lambda: combat.set_order(staff, night.scene, {gone: 3}),
        lambda: night.attend(night.isolde, gone),
        lambda: scenes.add_to_scene(staff, night.scene, [gone]),
    ):
        with pytest.raises(ValidationError, match="Only active"):
            attempt()
    assert not gone.presences.exists()

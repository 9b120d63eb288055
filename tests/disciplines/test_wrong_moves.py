"""What downtime turns down: a step out of order, another's character, and more than a limit."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404

from chronicles.core.errors import Conflict
from conflicts.services.status import set_status
from disciplines.models import DowntimeAction
from disciplines.services import actions, casework, drafts, drinks, learning, lessons, periods
from disciplines.services.corrections import review_finding
from tests.cast import xp_of
from tests.disciplines.downtime import buy, drink, learn, scheme, status_of

pytestmark = pytest.mark.django_db


def test_an_action_is_submitted_once_and_corrected_only_after_its_answer(cast, isolde):
    action = actions.save_action(cast.player, isolde, "I hunt.")
    with pytest.raises(Conflict, match="has not been submitted"):
        actions.withdraw_action(cast.player, action)
    actions.submit_action(cast.player, action)
    with pytest.raises(Conflict, match="submitted already"):
        actions.submit_action(cast.player, action)
    with pytest.raises(Conflict, match="No answer"):
        actions.correct_answer(cast.storyteller, action, "Otherwise.")
    assert status_of(action) == ["pending"]


def test_a_drafts_id_does_not_reach_another_players_action(cast, isolde, dario):
    hers = actions.save_action(cast.player, isolde, "I hunt.")
    with pytest.raises(Http404):
        actions.save_action(cast.other, dario, "I sleep.", id=hers.pk)
    assert DowntimeAction.objects.get().text == "I hunt."


def test_an_answer_takes_a_players_message_off_the_replies_to_read(cast, isolde):
    action = scheme(isolde)
    casework.comment(cast.player, action, "And quietly.")
    assert DowntimeAction.objects.get().unread_by == DowntimeAction.Reader.STAFF
    assert actions.answer_action(cast.storyteller, action, "Done.").unread_by == ""


def test_a_helper_is_somebody_else_whom_the_player_knows_of(cast, isolde):
    hidden = cast.vampire("The Listener", "nosferatu")
    with pytest.raises(ValidationError, match="other characters"):
        actions.save_action(cast.player, isolde, "I hunt.", helpers=[isolde.pk])
    with pytest.raises(Http404):
        actions.save_action(cast.player, isolde, "I hunt.", helpers=[hidden.pk])
    assert not DowntimeAction.objects.exists()


def test_a_full_thread_takes_no_more_messages(cast, isolde, monkeypatch):
    monkeypatch.setattr(casework, "MAX_COMMENTS", 1)
    action = scheme(isolde)
    casework.comment(cast.player, action, "One.")
    with pytest.raises(Conflict, match="thread is full"):
        casework.comment(cast.player, action, "Two.")


def test_nobody_drinks_or_learns_for_another_players_character(cast, isolde, dario):
    with pytest.raises(PermissionDenied):
        drinks.log_drink(cast.other, isolde, dario)
    with pytest.raises(PermissionDenied):
        buy(isolde, "skill:brawl", by=cast.other)
    assert xp_of(isolde) == (50, 0, 0, 50)


def test_a_donor_or_a_teacher_cannot_withdraw_what_is_asked_of_them(cast, isolde, dario):
    asked = drinks.log_drink(cast.player, isolde, dario, "celerity")
    with pytest.raises(PermissionDenied):
        drinks.withdraw_drink(cast.other, asked)
    mateo = cast.vampire("Mateo", "lasombra", cast.other, oblivion=1)
    drink(cast, isolde, mateo, "oblivion")
    request = learn(isolde, "oblivion", "oblivions-sight", teacher=mateo)
    with pytest.raises(PermissionDenied):
        learning.withdraw_learning(cast.other, request)
    with pytest.raises(Conflict, match="Nobody has agreed"):
        lessons.withdraw_consent(cast.other, request)
    assert status_of(asked, request) == ["pending", "pending"]


def test_a_drink_is_of_a_discipline_that_the_chronicle_has(cast, isolde, dario):
    with pytest.raises(ValidationError, match="There is no “juggling”"):
        drinks.log_drink(cast.player, isolde, dario, "juggling")


def test_nobody_teaches_herself(isolde):
    with pytest.raises(ValidationError, match="other than the learner"):
        learn(isolde, "dominate", "compel", teacher=isolde)


def test_waiting_requests_have_a_limit(isolde, monkeypatch):
    monkeypatch.setattr(learning, "MAX_PENDING", 1)
    buy(isolde, "skill:brawl")
    with pytest.raises(ValidationError):
        buy(isolde, "skill:melee")
    assert isolde.requests.count() == 1


def test_a_waiting_purchase_has_nothing_to_undo_and_no_lesson(cast, isolde):
    request = buy(isolde, "skill:brawl")
    with pytest.raises(Conflict, match="Reject it instead"):
        learning.undo_learning(cast.storyteller, request, "A slip")
    with pytest.raises(Conflict, match="asks for no lesson"):
        lessons.withdraw_consent(cast.storyteller, request)


def test_an_extended_deadline_comes_after_the_periods_own(cast, period, isolde):
    earlier = period.closes_at - timedelta(hours=1)
    with pytest.raises(ValidationError, match="after the period’s own deadline"):
        periods.grant_allowance(cast.storyteller, period, isolde, closes_at=earlier)
    assert not period.allowances.exists()


def test_a_retired_character_is_not_rewritten(cast, isolde):
    set_status(cast.player, isolde, "retired")
    with pytest.raises(Conflict, match="who is in play"):
        drafts.allow_rewrite(cast.storyteller, isolde)


def test_a_finding_that_has_gone_cannot_be_reviewed(cast, isolde):
    with pytest.raises(Conflict, match="no longer lists that"):
        review_finding(cast.admin, isolde, "overspent:2", "Seen")

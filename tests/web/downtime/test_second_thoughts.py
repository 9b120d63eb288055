"""Changing an action, its help or its answer: around the deadline, a death and a held answer."""

from datetime import timedelta

import pytest
import time_machine

from characters.models import Status
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from chronicles.services.chronicles import change_chronicle
from conflicts.models import Deed
from conflicts.services.status import set_status
from conflicts.services.undo import undo
from disciplines.models import DowntimeAction
from disciplines.queries.budget import budget_in
from disciplines.services.actions import (
    answer_action,
    correct_answer,
    release_answers,
    save_action,
    submit_action,
)
from disciplines.services.casework import answer_for_helper
from disciplines.services.periods import grant_allowance
from story.services.memories import alter_memory
from tests.cast import Api, as_posted, refusal_codes, refused, signed_in
from tests.disciplines.downtime import learn, scheme, shown_on, status_of


@pytest.fixture
def help(cast, isolde, dario):
    """Isolde asks Dario."""
    draft = save_action(cast.player, isolde, "We break in", helpers=[dario.pk])
    return submit_action(cast.player, draft).helpers.get()


def late(period):
    return time_machine.travel(period.closes_at + timedelta(hours=1))


def downtime_page(cast, member, character):
    return signed_in(member).get(cast.url("character-downtime", character.pk)).text


def test_a_helper_spends_no_action_after_her_deadline(cast, help, dario, period):
    with late(period):
        with refused("deadline-passed"):
            answer_for_helper(cast.other, help, True)
        assert 'value="agree"' not in downtime_page(cast, cast.other, dario)
        assert budget_in(dario, period).used == 0
        grant_allowance(cast.storyteller, period, dario, 0, period.closes_at + timedelta(days=1))
        assert answer_for_helper(cast.other, help, True).status == "agreed"


def test_home_asks_for_help_only_before_the_helpers_deadline(cast, help, period):
    def home():
        return signed_in(cast.other).get(cast.url("home")).text

    assert "We break in" in home()
    assert "Isolde" in home()
    with late(period):
        assert "We break in" not in home()
        extended = period.closes_at + timedelta(days=1)
        grant_allowance(cast.storyteller, period, help.character, 0, extended)
        assert "We break in" in home()


def test_only_staff_take_help_back_after_the_deadline(cast, help, period):
    answer_for_helper(cast.other, help, True)
    with late(period):
        path = f"help/{help.pk}/decline/"
        assert refusal_codes(Api(cast.other).post(path)) == {"deadline-passed"}
        assert Api(cast.storyteller).post(path, override="Ill").json()["status"] == "declined"


def test_help_taken_back_under_a_held_answer_returns_the_action_to_staff(cast, help):
    answer_for_helper(cast.other, help, True)
    action = answer_action(cast.storyteller, help.action, "Dario holds the door.", hold=True)
    answer_for_helper(cast.other, help, False)
    assert release_answers(cast.storyteller) == 0
    page = signed_in(cast.storyteller).get(cast.url("answer-action", action.pk)).text
    assert "Dario stopped helping after the answer was saved." in page
    assert "Dario holds the door." in page
    thread = signed_in(cast.player).get(cast.url("action", action.pk)).text
    assert "was saved" not in thread
    assert "holds the door" not in thread + Api(cast.player).get("actions/").text


def test_undoing_a_death_does_not_hold_an_answer_that_had_returned_to_staff(cast, help, isolde):
    action = answer_action(cast.storyteller, help.action, "You go alone.", hold=True)
    answer_for_helper(cast.other, help, True)
    set_status(cast.storyteller, isolde, Status.DEAD)
    undo(cast.storyteller, Deed.objects.get())
    assert status_of(action) == ["pending"]


def test_an_answer_is_not_saved_for_helpers_who_have_changed_meanwhile(cast, help):
    shown = shown_on(signed_in(cast.storyteller), cast.url("answer-action", help.action_id))
    answer_for_helper(cast.other, help, True)
    with pytest.raises(Conflict, match="helpers who have agreed: 1"):
        answer_action(cast.storyteller, help.action, "You go alone.", shown=shown)


def test_a_helper_who_declined_can_help_after_all(cast, help, dario):
    client = signed_in(cast.other)
    url = cast.url("help", help.pk)
    client.post(url, {"do": "decline"})
    assert 'value="agree">Help after all' in downtime_page(cast, cast.other, dario)
    answering = signed_in(cast.storyteller).get(cast.url("answer-action", help.action_id))
    assert "Agree for them" in answering.text
    client.post(url, {"do": "agree"})
    assert status_of(help) == ["agreed"]


def test_a_player_cannot_throw_an_action_away_after_the_deadline(cast, isolde, period):
    action = scheme(isolde)
    url = cast.url("withdraw-action", action.pk)
    assert url in downtime_page(cast, cast.player, isolde)
    with late(period):
        assert url not in downtime_page(cast, cast.player, isolde)
        assert 'data-code="deadline-passed"' in signed_in(cast.player).post(url).text
        assert status_of(action) == ["pending"]
        page = signed_in(cast.storyteller).post(url, {"override": "She asked"}, follow=True).text
    assert status_of(action) == ["withdrawn"]
    assert "free again" not in page


def test_withdrawing_a_request_after_the_deadline_asks_first(cast, isolde, period):
    url = cast.url("request", learn(isolde, "dominate", "compel").pk)
    asking = 'data-confirm="The deadline has passed.'
    assert asking not in signed_in(cast.player).get(url).text
    with late(period):
        assert asking in signed_in(cast.player).get(url).text


def test_an_answer_held_for_one_who_is_then_marked_dead_is_released(cast, isolde):
    answer_action(cast.storyteller, scheme(isolde), "The wards kill you.", hold=True)
    set_status(cast.storyteller, isolde, Status.DEAD)
    assert release_answers(cast.storyteller) == 1
    assert "The wards kill you." in downtime_page(cast, cast.player, isolde)


def test_a_death_does_not_show_which_action_has_an_answer_held(cast, isolde):
    answer_action(cast.storyteller, scheme(isolde), "The wards kill you.", hold=True)
    scheme(isolde)
    set_status(cast.storyteller, isolde, Status.DEAD)
    seen = Api(cast.player).get("actions/").json()["results"]
    assert [action["status"] for action in seen] == ["withdrawn", "withdrawn"]


def test_an_action_that_a_death_withdrew_can_still_be_answered(cast, isolde):
    action = scheme(isolde)
    set_status(cast.storyteller, isolde, Status.DEAD)
    client = signed_in(cast.storyteller)
    url = cast.url("answer-action", action.pk)
    assert "Send now" in client.get(url).text
    client.post(url, {"answer": "The wards kill you."})
    assert "The wards kill you." in downtime_page(cast, cast.player, isolde)


def test_a_sent_answer_is_corrected_and_its_player_is_told(cast, isolde):
    action = answer_action(cast.storyteller, scheme(isolde), "He is at the docks.")
    client = signed_in(cast.admin)
    url = cast.url("answer-action", action.pk)
    shown = shown_on(client, url)
    client.post(url, {"correct": "on", "answer": "He is at the opera.", "shown": shown})
    thread = signed_in(cast.player).get(cast.url("action", action.pk)).text
    assert "He is at the opera." in thread
    assert "I have corrected the answer." in thread
    assert "docks" not in thread
    assert Api(cast.player).get(f"actions/{action.pk}/").json()["unread"]
    assert "He is at the docks." in client.get(url).text
    with pytest.raises(Conflict, match="He is at the opera"):
        correct_answer(cast.storyteller, action, "He is in church.", shown=shown)


def test_a_draft_keeps_what_it_names_though_that_is_no_longer_offered(cast, isolde, dario):
    prince = cast.vampire("Prince", "ventrue", fields={"listed": True})
    save_action(cast.player, isolde, "I spy", kind="Feed", target=prince, helpers=[dario.pk])
    for character in (prince, dario):
        edit_character(cast.storyteller, character, {"listed": False, "name": "Masked one"})
    change_chronicle(cast.admin, {"action_kinds": ["Hunt"]})
    client = signed_in(cast.player)
    url = cast.url("write-action", isolde.pk)
    page = client.get(url)
    assert f'<option value="{prince.pk}" selected>somebody' in page.text
    assert "Masked one" not in page.text
    client.post(url, as_posted(page.context["form"]) | {"submit": ""})
    action = DowntimeAction.objects.get()
    assert (action.status, action.kind, action.target) == ("pending", "Feed", prince)
    assert action.helpers.get().character == dario


def test_staff_are_told_that_an_altered_memory_hides_a_correction(cast, isolde):
    action = answer_action(cast.storyteller, scheme(isolde), "He is at the docks.")
    client = signed_in(cast.admin)
    url = cast.url("answer-action", action.pk)
    assert "The player is told" in client.get(url).text
    alter_memory(cast.storyteller, isolde, action.pk, "He has left town.")
    page = client.get(url).text
    assert "Her memory of this is altered" in page
    assert "The player is told" not in page

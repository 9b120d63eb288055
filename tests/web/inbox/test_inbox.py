from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from characters.models import News
from characters.services import claims, games
from characters.services.sheets import create_character
from chronicles.models import Member
from chronicles.services import members
from conflicts.services import calls
from disciplines.services import actions, casework, drinks, learning, lessons
from exchange.services.archive.upgrades import FILL_INBOXES
from story.services.boons import move_boon, record_boon
from story.services.memories import alter_memory, restore_memory
from story.services.notices import mark_read, remove_notice, write_notice
from tests.cast import Api, signed_in
from tests.disciplines.downtime import buy, drink, learn, open_period, scheme
from tests.rulebook.sheets import creature


def news(member):
    return Api(member).get("inbox/").json()["results"]


def unread(member):
    return [(x["kind"], x["text"]) for x in news(member) if not x["read"] and x["kind"] != "queue"]


def kinds(member):
    return [kind for kind, _text in unread(member)]


def home(court, member):
    return signed_in(member).get(court.url("home")).text


@pytest.fixture
def court(court):
    open_period(court, actions=9)
    court.award(court.isolde, 50)
    return court


def test_an_answer_is_one_row_once_it_is_released_and_opening_it_reads_it(court):
    action = actions.answer_action(
        court.admin, scheme(court.isolde, "I spy"), "He feeds", hold=True
    )
    assert news(court.player) == []
    actions.release_answers(court.storyteller)
    assert unread(court.player) == [("answer", "The answer to “I spy”: He feeds")]
    assert "He feeds" in home(court, court.player)
    row = news(court.player)[0]["id"]
    assert Api(court.other).post(f"inbox/{row}/read/").status_code == 404
    opened = signed_in(court.player).post(court.url("open-news", row))
    assert opened.url == court.url("action", action.pk)
    assert "He feeds" not in home(court, court.player)
    assert "He feeds" in signed_in(court.player).get(court.url("inbox")).text


@pytest.mark.parametrize("button", ["open-news", "read-notice"])
def test_reading_what_has_been_withdrawn_says_so_and_stays_on_the_site(court, button):
    notice = write_notice(court.storyteller, {"everyone": True}, text="Hear ye")
    about = news(court.player)[0]["id"] if button == "open-news" else notice.pk
    remove_notice(court.storyteller, notice)
    reply = signed_in(court.player).post(court.url(button, about), follow=True)
    assert reply.status_code == 200
    assert "That is no longer there." in reply.text


def test_a_question_goes_to_the_side_that_is_to_read_it(court):
    action = scheme(court.isolde)
    casework.comment(court.storyteller, action, "A note", staff_only=True)
    assert kinds(court.player) == []
    casework.comment(court.storyteller, action, "Where?")
    assert (kinds(court.player), kinds(court.admin)) == (["question"], [])
    casework.comment(court.player, action, "There")
    assert (kinds(court.player), kinds(court.admin)) == ([], ["question"])
    members.switch_playing(court.admin, True)
    assert news(court.admin) == []
    casework.mark_thread_read(court.storyteller, action)
    assert kinds(court.storyteller) == []


def test_a_decision_that_is_undone_says_so_in_its_one_row(court):
    request = learning.approve_learning(court.storyteller, buy(court.isolde, "skill:brawl"))
    assert [text.split(":")[0] for _kind, text in unread(court.player)] == ["Approved"]
    learning.undo_learning(court.storyteller, request, "A slip")
    ((_kind, text),) = unread(court.player)
    assert (text.startswith("Undone"), text.endswith("A slip")) == (True, True)


def test_a_drink_waits_on_home_until_it_is_answered_and_again_if_that_is_taken_back(court):
    drinks.log_drink(court.player, court.isolde, court.mateo, secret=True)
    assert news(court.other) == []
    asked = drinks.log_drink(court.player, court.isolde, court.mateo)
    assert "drink from Mateo?" in home(court, court.other)
    confirmed = drinks.confirm_drink(court.other, asked)
    assert (kinds(court.other), kinds(court.player)) == ([], ["drink-decided"])
    drinks.take_back_confirmation(court.storyteller, confirmed)
    assert (kinds(court.other), kinds(court.player)) == (["drink"], [])


def test_a_teacher_and_a_helper_are_asked(court):
    teacher = court.vampire("Lenz", "lasombra", court.other, oblivion=["shadow-cloak"])
    drink(court, court.isolde, teacher, "oblivion")
    request = learn(court.isolde, "oblivion", "oblivions-sight", teacher=teacher)
    draft = actions.save_action(court.player, court.isolde, "We spy", helpers=[court.mateo.pk])
    assert kinds(court.other) == ["lesson"]
    actions.submit_action(court.player, draft)
    assert kinds(court.other) == ["help", "lesson"]
    lessons.consent_to_teach(court.other, request)
    casework.answer_for_helper(court.other, draft.helpers.get(), agreed=False)
    assert kinds(court.other) == []


def test_a_boon_to_confirm_and_one_that_is_declined(court):
    boon = record_boon(court.player, court.isolde, court.mateo, "minor")
    assert (kinds(court.other), kinds(court.player)) == (["boon"], [])
    assert home(court, court.other).count(court.url("boon", boon.pk) + '"') == 1
    move_boon(court.other, boon, "decline")
    declined = ("boon-moved", "Declined: A minor boon from Mateo to Isolde")
    assert (unread(court.other), unread(court.player)) == ([], [declined])
    asked = [x["text"] for x in news(court.other) if x["kind"] == "boon"]
    assert asked == ["You were asked to confirm: A minor boon from Mateo to Isolde"]


@pytest.mark.parametrize("secret", [False, True])
def test_a_transfer_tells_all_three_and_the_former_creditor_no_secret(court, secret):
    boon = record_boon(court.other, court.isolde, court.mateo, "minor", secret=secret)
    News.objects.all().delete()
    move_boon(court.storyteller, boon, "transfer", to=court.jenny)
    told = [("boon-moved", "Transferred: Mateo owes Jenny a minor boon")]
    assert unread(court.other) == unread(court.harpy) == told
    gone = [("boon-moved", "A boon that was owed to you has been transferred")]
    assert unread(court.player) == (gone if secret else told)


def test_a_notice_is_one_row_a_player_and_is_read_in_both_places(court):
    court.vampire("Anna", "brujah", court.player)
    notice = write_notice(court.storyteller, {"everyone": True}, text="Hear ye")
    assert unread(court.player) == [("notice", "Notice: Hear ye")]
    assert Api(court.player).post(f"inbox/{news(court.player)[0]['id']}/read/").json()["read"]
    assert Api(court.player).get(f"notices/{notice.pk}/").json()["read"]
    mark_read(court.other, notice)
    assert unread(court.other) == []
    remove_notice(court.storyteller, notice)
    assert news(court.harpy) == []


def test_a_game_that_is_new_moved_or_cancelled_tells_everybody_else(court):
    day = timezone.localdate() + timedelta(9)
    games.schedule_game(court.storyteller, "Typed up late", day - timedelta(30))
    game = games.schedule_game(court.storyteller, "Court", day, staff_notes="A trap")
    games.change_game(court.storyteller, game, xp=300, date=day)
    assert kinds(court.player) == ["game"]
    games.change_game(court.storyteller, game, venue="The Mill")
    assert [text.endswith("The Mill") for _kind, text in unread(court.player)] == [True]
    games.remove_game(court.storyteller, game)
    assert [x["kind"] for x in news(court.admin)] == ["game-cancelled", "game-moved", "game"]
    assert (kinds(court.player), news(court.storyteller)) == (["game-cancelled"], [])


def test_a_claim_tells_staff_and_its_decision_tells_the_claimant(court):
    absent = Member.objects.create(chronicle=court.chronicle, known_as="Lena")
    sheet = creature("vampire", "brujah", court.rules)
    anna = create_character(court.storyteller, sheet, name="Anna", player=absent)
    hers = claims.claim(court.player, anna)
    claims.claim(court.other, anna)
    assert (kinds(court.admin), kinds(court.harpy)) == (["claim", "claim"], [])
    claims.confirm_claims(court.storyteller, [hers.pk])
    assert unread(court.player) == [("claim-decided", "Your claim to Anna: Confirmed")]
    assert unread(court.other) == [("claim-decided", "Your claim to Anna: Declined")]
    assert kinds(court.admin) == []


def test_a_call_reaches_those_who_answer_calls_while_it_waits(court):
    narrator = court.join("nina", narrator=True)
    call = calls.call_storyteller(court.player, "By the stairs")
    calls.call_storyteller(court.player, "In the hall")
    assert unread(narrator) == [("call", "pia calls for a storyteller: In the hall")]
    assert news(court.other) == []
    calls.take_call(court.storyteller, call)
    assert kinds(narrator) == []
    calls.give_back(court.storyteller, call)
    assert kinds(narrator) == ["call"]
    Member.objects.filter(pk=narrator.pk).update(narrator=False)
    assert news(narrator) == []


def test_the_inbox_says_what_she_believes_and_nothing_that_she_forgot(court):
    staff = court.storyteller
    action = actions.answer_action(staff, scheme(court.isolde, "I spy"), "He feeds")
    notice = write_notice(staff, {"characters": [court.isolde.pk]}, text="Holt is here")
    boon = record_boon(staff, court.mateo, court.isolde, "life")
    forgotten = news(court.player)[0]["id"]
    alter_memory(staff, court.isolde, action.pk, "He prays")
    alter_memory(staff, court.isolde, notice.pk, "Holt is gone")
    alter_memory(staff, court.isolde, boon.pk)
    texts = [x["text"] for x in news(court.player)]
    assert texts == ["Notice: Holt is gone", "The answer to “I spy”: He prays"]
    assert Api(court.player).post(f"inbox/{forgotten}/read/").status_code == 404
    restore_memory(staff, court.isolde, boon.pk)
    assert kinds(court.player) == ["boon-moved", "notice", "answer"]


def test_news_of_a_character_follows_her_to_another_player(court):
    write_notice(court.storyteller, {"characters": [court.isolde.pk]}, text="For her alone")
    Api(court.storyteller).patch(f"characters/{court.isolde.pk}/", player="otto")
    assert (kinds(court.player), kinds(court.other)) == ([], ["notice"])


def test_marking_a_page_as_read_leaves_what_has_come_since(court):
    actions.answer_action(court.storyteller, scheme(court.isolde), "First")
    shown = news(court.player)[0]["id"]
    actions.answer_action(court.storyteller, scheme(court.isolde), "Second")
    signed_in(court.player).post(court.url("read-inbox"), {"ids": shown})
    assert [text[-6:] for _kind, text in unread(court.player)] == ["Second"]


def test_what_was_unread_before_the_upgrade_gets_its_row_and_no_mail(court):
    staff = court.storyteller
    action = actions.answer_action(staff, scheme(court.isolde), "He feeds")
    casework.comment(staff, action, "And then?")
    learning.approve_learning(staff, buy(court.isolde, "skill:brawl"))
    drinks.log_drink(court.other, court.mateo, court.isolde)
    record_boon(court.other, court.mateo, court.isolde, "minor")
    mark_read(court.player, write_notice(staff, {"everyone": True}, text="Old"))
    write_notice(staff, {"everyone": True}, text="New")
    before = sorted(unread(court.player))
    News.objects.all().delete()
    import_module(FILL_INBOXES.rpartition(".")[0]).fill_inboxes(apps, None)
    assert (sorted(unread(court.player)), len(before)) == (before, 6)
    assert not News.objects.exclude(due_at=None).exists()

"""A belief takes the place of the truth. `tests/access/test_secrets.py` walks every page for it."""

import pytest

from characters.models import News
from conflicts.models import Effect
from conflicts.services.effects import add_effect
from conflicts.services.status import set_status
from conflicts.services.undo import undo
from disciplines.services import actions, casework
from story.models import Notice
from story.services.boons import move_boon, record_boon
from story.services.memories import alter_memory, restore_memory
from story.services.notices import write_notice
from tests.access.reading import readable
from tests.cast import Api, signed_in
from tests.disciplines.downtime import open_period, scheme
from tests.story.test_memory import found


def page(court, name, *args):
    return signed_in(court.player).get(court.url(name, *args)).text


def test_an_altered_rumour_reads_as_if_it_had_been_sent_so(court):
    staff = court.storyteller
    rumour = write_notice(staff, {"everyone": True}, text="Holt lives", rumour=True)
    before = Api(court.player).get("notices/").json()["results"][0]
    alter_memory(staff, court.isolde, rumour.pk, "Holt is ash")
    assert Api(court.player).get("notices/").json()["results"] == [before | {"text": "Holt is ash"}]
    assert "Holt is ash" in page(court, "home")
    assert Api(court.other).get("notices/").json()["results"][0]["text"] == "Holt lives"
    slips = readable(signed_in(staff).get(court.url("print"), {"document": "rumours"}))
    assert "Isolde has heard\nHolt is ash" in slips
    assert "Mateo has heard\nHolt lives" in slips


@pytest.mark.parametrize("believes", ["He prays", ""])
def test_a_thread_goes_on_after_its_answer_is_altered(court, believes):
    def thread():
        comments = Api(court.player).get(f"actions/{action.pk}/comments/").json()["results"]
        return [x["text"] for x in comments]

    staff = court.storyteller
    open_period(court)
    action = scheme(court.isolde, "I follow him")
    casework.comment(staff, action, "How far?")
    actions.answer_action(staff, action, "He feeds")
    casework.comment(staff, action, "Yes, on a child")
    alter_memory(staff, court.isolde, action.pk, believes)
    assert Api(court.player).get(f"actions/{action.pk}/").json()["unread"] is False
    quiet = page(court, "home").count("has written about")
    casework.comment(staff, action, "What next?")
    assert page(court, "home").count("has written about") > quiet
    assert thread() == ["How far?", "What next?"]
    restore_memory(staff, court.isolde, action.pk)
    assert thread() == ["How far?", "Yes, on a child", "What next?"]


def test_the_pack_gives_an_answer_as_she_believes_it_and_says_so(court):
    open_period(court)
    action = actions.answer_action(court.storyteller, scheme(court.isolde), "He feeds")
    alter_memory(court.storyteller, court.isolde, action.pk, "He prays")
    pack = readable(signed_in(court.storyteller).get(court.url("print"), {"document": "pack"}))
    assert "He prays\nThe memory was altered. The truth: He feeds" in pack


def test_a_belief_is_never_stored_in_place_of_the_truth(court):
    notice = write_notice(court.storyteller, {"everyone": True}, text="Holt lives")
    alter_memory(court.storyteller, court.isolde, notice.pk, "Holt is ash")
    with pytest.raises(ValueError, match="in place of the truth"):
        Notice.objects.visible_to(court.player).get().save()


def test_an_open_panel_is_redrawn_when_a_memory_changes(court):
    effect = add_effect(court.storyteller, court.isolde, name="Cursed", revealed=True)
    last = court.chronicle.last_change
    alter_memory(court.storyteller, court.isolde, effect.pk, "A chill")
    assert court.chronicle.last_change > last
    assert "A chill" in page(court, "tonight")


def test_the_user_of_a_power_knows_it_whatever_its_target_believes(court):
    effect = add_effect(
        court.storyteller, court.isolde, user=court.mateo, name="Awe", revealed=True
    )
    alter_memory(court.storyteller, court.isolde, effect.pk)
    assert [x.name for x in Effect.objects.visible_to(court.other)] == ["Awe"]
    assert not Effect.objects.visible_to(court.player)


def test_a_belief_in_a_boon_outlasts_its_transfer(court):
    boon = record_boon(court.storyteller, court.isolde, court.mateo, "life")
    alter_memory(court.storyteller, court.isolde, boon.pk, "Mateo owes me a drink")
    move_boon(court.storyteller, boon, "transfer", to=court.jenny)
    assert "Mateo owes me a drink" in page(court, "boons")
    assert "Mateo owes me a drink" in page(court, "knows", court.isolde.pk)


def test_she_is_not_told_of_changes_to_what_she_misremembers(court):
    staff = court.storyteller
    open_period(court)
    boon = record_boon(staff, court.mateo, court.isolde, "life")
    action = actions.answer_action(staff, scheme(court.isolde), "He feeds")
    alter_memory(staff, court.isolde, boon.pk)
    alter_memory(staff, court.isolde, action.pk, "He prays")
    News.objects.all().delete()
    move_boon(staff, boon, "call")
    actions.correct_answer(staff, action, "He hunts")
    assert [x.character for x in News.objects.all()] == [court.mateo]
    assert Api(court.player).get(f"actions/{action.pk}/comments/").json()["results"] == []


def test_a_belief_outlasts_the_undoing_of_the_power_that_it_replaced(court):
    effect = add_effect(court.storyteller, court.isolde, name="Cursed", revealed=True)
    alter_memory(court.storyteller, court.isolde, effect.pk, "A chill")
    undo(court.storyteller, effect.began_by)
    assert "A chill" in page(court, "knows", court.isolde.pk)


def test_search_does_not_tell_her_that_a_power_was_altered(court):
    effect = add_effect(court.storyteller, court.isolde, name="Cursed", revealed=True)
    alter_memory(court.storyteller, court.isolde, effect.pk, "A chill")
    assert found(court.player, "chill") == []
    undo(court.storyteller, effect.began_by)  # her page now heads it “A memory”
    assert found(court.player, "chill") == [("memory", "A chill")]


def test_a_debtor_does_not_learn_that_her_unlisted_creditor_has_died(court):
    def known():
        return Api(court.player).get("boons/").json(), "Somebody" in page(court, "home").title()

    boon = record_boon(court.storyteller, court.hidden, court.isolde, "major")
    move_boon(court.storyteller, boon, "call")
    before = known()
    set_status(court.storyteller, court.hidden, "dead")
    assert known() == before
    assert before[1]
    assert Api(court.storyteller).get(f"boons/{boon.pk}/").json()["unsettled"]


def test_a_dead_characters_page_at_court_says_so(court):
    assert ">Dead<" not in page(court, "courtier", court.mateo.pk)
    set_status(court.storyteller, court.mateo, "dead")
    assert ">Dead<" in page(court, "courtier", court.mateo.pk)

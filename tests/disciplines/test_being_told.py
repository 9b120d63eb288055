"""What somebody has written is kept, and whoever it concerns can find it."""

from datetime import UTC, date, datetime

import pytest
import time_machine

from characters.services.games import schedule_game
from chronicles.core.errors import Conflict
from disciplines.queries.budget import open_budgets, silent_in
from disciplines.services import drafts
from disciplines.services.actions import answer_action, withdraw_action
from disciplines.services.lessons import consent_to_teach, withdraw_consent
from tests.cast import Api, as_posted, signed_in, xp_of
from tests.disciplines.downtime import approve, buy, drink, learn, scheme, status_of


def read(cast, member, page, *records, **query):
    return signed_in(member).get(cast.url(page, *(x.pk for x in records)), query).text


@pytest.fixture
def mateo(cast):
    return cast.vampire("Mateo", "lasombra", cast.other, oblivion=["shadow-cloak"])


def agreed(cast, learner, teacher):
    drink(cast, learner, teacher, "oblivion")
    asked = learn(learner, "oblivion", "oblivions-sight", teacher=teacher, by=cast.storyteller)
    return consent_to_teach(cast.storyteller, asked)


def test_staff_find_the_answer_that_was_held_for_a_withdrawn_action(cast, isolde):
    action = answer_action(cast.storyteller, scheme(isolde, "I spy"), "He saw you.", hold=True)
    withdraw_action(cast.player, action)
    assert "I spy" in read(cast, cast.admin, "downtime", tab="actions", decided="yes")
    for each in (action, scheme(isolde)):
        assert "He saw you." in read(cast, cast.admin, "answer-action", each)
    assert "He saw you." not in read(cast, cast.player, "character-downtime", isolde)


def test_held_answers_are_counted_for_staff(cast, isolde):
    answer_action(cast.storyteller, scheme(isolde), "He saw you.", hold=True)
    assert "Saved answers to send" in read(cast, cast.admin, "home")
    assert "1 to send" in read(cast, cast.admin, "downtime")


def test_a_draft_that_was_sent_back_says_so_wherever_it_is_shown(cast):
    draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Cosima"))
    drafts.return_draft(cast.storyteller, draft, "Name a sire")
    for where in (["home"], ["draft", draft], ["draft-dots", draft]):
        page = read(cast, cast.player, *where)
        assert ">Sent back<" in page
        assert "Name a sire" in page


def test_a_player_hears_who_discarded_her_draft_and_why(cast):
    theirs, own = (drafts.start_draft(cast.player, name) for name in ("Cosima", "Anna"))
    drafts.discard_draft(cast.player, own)
    form = {"do": "discard", "reason": "We have two"}
    signed_in(cast.storyteller).post(cast.url("decide-draft", theirs.pk), form)
    home = read(cast, cast.player, "home")
    assert all(x in home for x in ("Cosima", "Discarded: We have two", "sam"))
    assert "Anna" not in home


def test_what_is_saved_elsewhere_wins_over_unsaved_typing_and_the_rest_is_kept(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    form = as_posted(client.get(url).context["form"]) | {"name": "Cos", "skill:brawl": 2}
    client.post(url, form, headers={"HX-Request": "true"})
    api = Api(cast.player)
    path = f"characters/{draft.pk}/"
    changes = {"disciplines": {"dominate": 1}, "powers": ["compel"], "merits": {"haven": 2}}
    assert api.patch(path, name="Lenz", **changes).status_code == 200
    drafts.revise_draft(cast.storyteller, draft, {"attribute:wits": 3})
    left = client.get(url).context["form"]
    assert left.edits() == {"skill:brawl": 2}
    assert (left["name"].value(), left["powers:dominate"].value()) == ("Lenz", ["compel"])
    api.patch(path, skills={"brawl": 1})
    assert client.get(cast.url("draft", draft.pk)).status_code == 200  # nothing is left off


def test_a_teacher_sees_her_lesson_and_may_take_it_back_until_it_is_approved(cast, isolde, mateo):
    lesson = agreed(cast, isolde, mateo)
    page = read(cast, cast.other, "character-downtime", mateo)
    assert ("Oblivion, to Isolde" in page, "Sight" in page) == (True, False)
    signed_in(cast.other).post(cast.url("decide-request", lesson.pk), {"do": "withdraw-consent"})
    assert status_of(lesson) == ["rejected"]
    assert (open_budgets(mateo)[0].left, xp_of(isolde)[2]) == (3, 0)
    with pytest.raises(Conflict):
        withdraw_consent(cast.other, approve(cast, agreed(cast, isolde, mateo)))


def test_a_lesson_does_not_name_a_hidden_learner(cast, period, mateo):
    agreed(cast, cast.vampire("Listener", "ventrue", xp=9), mateo)
    page = read(cast, cast.other, "character-downtime", mateo)
    assert ("a storyteller arranged" in page, "Listener" in page) == (True, False)


def test_to_have_submitted_is_to_have_used_an_action(cast, period, isolde, dario, mateo):
    agreed(cast, isolde, mateo)
    buy(dario, "skill:brawl")
    assert list(silent_in(period)) == [dario]


@pytest.mark.parametrize(("hour", "name"), [(1, "First night"), (17, "Second night")])
def test_the_next_game_is_tonights(cast, hour, name):
    schedule_game(cast.storyteller, "First night", date(2027, 3, 5))
    schedule_game(cast.storyteller, "Second night", date(2027, 3, 6))
    with time_machine.travel(datetime(2027, 3, 6, hour, tzinfo=UTC)):
        assert name in read(cast, cast.player, "home")

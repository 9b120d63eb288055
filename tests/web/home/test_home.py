"""Home's steps from an empty chronicle to the first game."""

import re
from datetime import timedelta

import pytest
from django.urls import resolve, reverse

from characters.services.games import check_in, schedule_game
from characters.services.sheets import create_character
from chronicles.models import Member
from chronicles.services.chronicles import create_chronicle
from conflicts.services.night import end_night
from story.queries.events import tonight
from tests.cast import account, as_posted, signed_in
from tests.rulebook.sheets import creature

pytestmark = pytest.mark.django_db
PAGES = ("house-rules", "roster", "invites", "games")


def url(member, name):
    return reverse(name, args=[member.chronicle_id])


def steps(member):
    """Whether each is ticked, by the page that it leads to."""
    page = signed_in(member).get(url(member, "home")).text
    card = page.partition('id="first-steps"')[2].partition("</section>")[0]
    rows = re.findall(r'href="(.*?)"(.*?)</li>', card)
    return {resolve(link).url_name: "Done" in row for link, row in rows}


def ticked(member):
    return {name for name, done in steps(member).items() if done}


@pytest.fixture
def admin():
    ada = account("ada", may_create_chronicles=True)
    return create_chronicle(ada, name="Graz", ruleset="lotn", time_zone="Europe/Vienna")


def test_the_first_steps_are_hidden_for_her_alone_and_brought_back_from_more(admin):
    sam = Member.objects.create(chronicle=admin.chronicle, user=account("sam"), role="storyteller")
    client = signed_in(admin)
    assert "Show the first steps" not in client.get(url(admin, "more")).text
    client.post(url(admin, "first-steps"))
    assert not steps(admin)
    assert steps(sam)
    assert "Show the first steps" in client.get(url(admin, "more")).text
    client.post(url(admin, "first-steps"), {"show": ""})
    assert set(steps(admin)) == set(PAGES)


def test_tonights_game_is_no_longer_next_once_its_night_has_ended(cast):
    game = schedule_game(cast.admin, "Elysium", tonight(cast.admin))
    end_night(cast.admin)  # last night's, which somebody forgot
    check_in(cast.storyteller, game, cast.vampire("Isolde", "ventrue", cast.player))
    assert "You are checked in." in signed_in(cast.player).get(cast.url("home")).text
    assert "Not coming" in signed_in(cast.other).get(cast.url("home")).text
    end_night(cast.admin)
    assert signed_in(cast.player).get(cast.url("home")).context["game"] is None


def test_each_step_is_ticked_by_this_chronicles_own_data(admin, cast):
    cast.vampire("Isolde", "ventrue")
    schedule_game(cast.admin, "Long ago", tonight(cast.admin) - timedelta(days=9))
    Member.objects.create(chronicle=admin.chronicle, user=account("sam"), role="storyteller")
    assert steps(admin) == dict.fromkeys(PAGES, False)

    client = signed_in(admin)
    rules = url(admin, "house-rules")
    client.post(rules, as_posted(client.get(rules).context["form"]) | {"starting_xp": 33})
    assert ticked(admin) == {"house-rules"}
    Member.objects.create(chronicle=admin.chronicle, user=account("pia"))
    assert ticked(admin) == {"house-rules", "invites"}
    schedule_game(admin, "Elysium", tonight(admin))
    assert ticked(admin) == {"house-rules", "invites", "games"}
    create_character(admin, creature("vampire", "brujah", admin.rules), name="Rook")
    assert ticked(admin) == set(PAGES)


def test_a_character_in_play_accepts_the_default_rules(admin):
    create_character(admin, creature("vampire", "brujah", admin.rules), name="Rook")
    assert ticked(admin) == {"house-rules", "roster"}


def test_each_role_gets_only_the_steps_that_it_can_take(cast):
    assert list(steps(cast.storyteller)) == ["roster", "invites", "games"]
    assert not steps(cast.player)


def test_nobody_is_left_out_before_the_first_game(cast):
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    for record in (isolde, cast.player):  # a newcomer is never counted as left out
        record.created_at -= timedelta(days=60)
        record.save()
    client = signed_in(cast.storyteller)
    assert "Players who may feel left out" not in client.get(cast.url("home")).text
    assert "Isolde" not in client.get(cast.url("plots")).text
    schedule_game(cast.admin, "Elysium", tonight(cast.admin) - timedelta(days=50))
    assert "Players who may feel left out" in client.get(cast.url("home")).text
    assert "Isolde" in client.get(cast.url("plots")).text


def test_the_steps_go_at_the_first_check_in(cast):
    game = schedule_game(cast.admin, "Elysium", tonight(cast.admin))
    assert steps(cast.admin)["door"] is False
    check_in(cast.storyteller, game, cast.vampire("Isolde", "ventrue", cast.player))
    assert not steps(cast.admin)


def test_the_steps_go_once_a_games_night_has_passed(admin):
    schedule_game(admin, "Elysium", tonight(admin) - timedelta(days=1))
    assert not steps(admin)

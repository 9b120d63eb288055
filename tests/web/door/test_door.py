"""Checking people in, and the page that awards XP."""

import html
import re

import pytest
from django.utils import timezone

from characters.models import Character, Status
from characters.services.games import check_in, schedule_game
from chronicles.services.chronicles import change_chronicle
from tests.cast import Api, refusal_codes, signed_in, xp_of


@pytest.fixture
def game(cast):
    return schedule_game(
        cast.storyteller, "Elysium", timezone.localdate(None, cast.chronicle.zone), 300
    )


@pytest.fixture
def dove(cast):
    return cast.vampire("Dove", "toreador", cast.player)


@pytest.mark.parametrize(("earlier", "withheld"), [(3, 1), (5, 3)])
def test_a_check_in_says_what_the_cap_withholds(cast, game, dove, earlier, withheld):
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 5})
    cast.award(dove, earlier)
    sent = {"here": "yes", "next": cast.url("door", game.pk)}
    staff = signed_in(cast.storyteller)
    page = staff.post(cast.url("check-in", game.pk, dove.pk), sent, follow=True).text
    assert f"loses {withheld} XP to the monthly cap" in page
    assert f"{withheld} XP over the cap" in staff.get(sent["next"]).text
    [came] = Api(cast.storyteller).get(f"games/{game.pk}/attendance/").json()["results"]
    assert (came["withheld"], xp_of(dove)[0]) == (withheld, 5)


def test_the_dead_are_not_counted_and_their_check_in_can_still_be_undone(cast, game, dove):
    check_in(cast.storyteller, game, dove)
    Character.objects.update(status=Status.DEAD)
    page = signed_in(cast.storyteller).get(cast.url("door", game.pk)).text
    assert "Checked in: 0" in page
    assert cast.url("check-in", game.pk, dove.pk) in page


def test_checking_in_the_dead_takes_a_reason(cast, game, dove):
    Character.objects.update(status=Status.DEAD)
    staff = Api(cast.storyteller)
    path = f"games/{game.pk}/check-in/"
    assert refusal_codes(staff.post(path, character=dove)) == {"not-in-play"}
    staff.post(path, character=dove, override="She died at the end of the night")
    assert xp_of(dove)[0] == 3


@pytest.mark.parametrize("page", ["door", "award"])
def test_storyteller_characters_are_found_and_not_listed(cast, game, dove, page):
    cast.vampire("The Prince", "ventrue")
    url = cast.url(page, *[game.pk] * (page == "door"))

    def listed(**query):
        text = signed_in(cast.storyteller).get(url, query).text
        return [name for name in ("Dove", "The Prince") if name in text]

    assert listed() == listed(q="PIA") == ["Dove"]
    assert listed(q="prince") == ["The Prince"]


def test_a_player_cannot_search_by_who_plays_whom(cast, dove):
    assert Api(cast.other).get("characters/?q=pia").json()["results"] == []
    assert len(Api(cast.storyteller).get("characters/?q=pia").json()["results"]) == 1


def test_an_award_page_left_open_pays_nobody_who_has_died_since(cast, dove):
    Character.objects.update(status=Status.DEAD)
    sent = {"amount": 2, "reason": "A good night", "characters": [dove.pk]}
    reply = signed_in(cast.storyteller).post(cast.url("award"), sent)
    assert "No longer in play: Dove" in reply.text
    assert xp_of(dove)[0] == 0


def test_a_game_is_removed_once_nobody_is_checked_in(cast, game, dove):
    staff = Api(cast.storyteller)
    path = f"games/{game.pk}/"
    check_in(cast.storyteller, game, dove)
    assert staff.send("DELETE", path).status_code == 409
    staff.post(path + "undo-check-in/", character=dove)
    page = signed_in(cast.storyteller).post(cast.url("remove-game", game.pk), follow=True)
    assert "The game is removed." in page.text
    assert staff.get(path).status_code == 404


def test_undoing_a_returning_visitors_check_in_retires_her_again(court):
    visitor = court.vampire("Lord Ash", "toreador", fields={"visitor": True})
    game = schedule_game(court.storyteller, "Court", timezone.localdate())
    staff = Api(court.storyteller)
    statuses = []
    for _visit in range(2):
        for route in ("check-in", "undo-check-in"):
            assert staff.post(f"games/{game.pk}/{route}/", character=visitor).status_code < 300
            statuses.append(staff.get(f"characters/{visitor.pk}/").json()["status"])
        staff.patch(f"characters/{visitor.pk}/", status="retired")
    assert statuses == ["active", "active", "active", "retired"]


@pytest.mark.parametrize("query", ["", "?q=dove", "?page=2"])
def test_the_doors_poll_is_unchanged_until_another_phone_checks_somebody_in(
    cast, game, dove, query
):
    staff = signed_in(cast.storyteller)
    door = cast.url("door", game.pk)

    def poll_after(page):
        address = html.unescape(re.search(r'hx-get="([^"]+seen=\w+)"', page.text)[1])
        return staff.get(door + address, headers={"HX-Request": "true"})

    opened = staff.get(door + query)
    assert poll_after(opened).status_code == 204
    check_in(cast.admin, game, dove)
    redrawn = poll_after(opened)
    assert "Checked in: 1" in redrawn.text
    assert poll_after(redrawn).status_code == 204

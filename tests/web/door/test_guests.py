"""A player from another club, who has a visitor on her own phone."""

import pytest

from characters.services.sheets import edit_character
from conflicts.services.status import set_status
from story.services.notices import write_notice
from tests.cast import Api, signed_in


@pytest.fixture
def guest(court):
    member = court.join("gus")
    member.visitor = court.vampire("Lord Ash", "brujah", member, fields={"visitor": True})
    return member


def test_a_guest_whose_visitor_has_retired_keeps_only_her_sheet(court, guest):
    def statuses():
        pages = [browser.get(court.url(x)) for x in ("boons", "court", "games", "search")]
        pages.append(browser.get(court.url("sheet", court.mateo.pk)))
        return {x.status_code for x in (*pages, Api(guest).get("boons/"))}

    browser = signed_in(guest)
    assert statuses() == {200}
    set_status(court.storyteller, guest.visitor, "retired")
    assert statuses() == {403}
    home = browser.get(court.url("home"), follow=True)
    assert ("Your visit is over" in home.text, "Lord Ash" in home.text) == (True, True)
    assert browser.get(court.url("export-character", guest.visitor.pk)).status_code == 200
    set_status(court.storyteller, guest.visitor, "active")
    assert statuses() == {200}


def test_everybody_includes_a_guest_only_during_her_visit(court, guest):
    def reached():
        return write_notice(court.storyteller, {"everyone": True}, text="Holt").deliveries.count()

    assert reached() == 4
    set_status(court.storyteller, guest.visitor, "retired")
    assert reached() == 3


def test_a_guest_makes_no_draft_until_the_club_takes_her_in(court, guest):
    def start():
        return Api(guest).post("drafts/", name="Odile", clan="brujah").status_code

    assert start() == 403
    set_status(court.storyteller, guest.visitor, "retired")
    assert start() == 403
    edit_character(court.storyteller, guest.visitor, {"visitor": False})
    assert start() == 201


def test_a_player_of_the_club_may_also_have_played_a_visitor(court):
    visitor = court.vampire("Lord Ash", "brujah", court.player, fields={"visitor": True})
    for character in (visitor, court.isolde):
        set_status(court.storyteller, character, "retired")
    assert Api(court.player).get("boons/").status_code == 200


def test_a_visitor_is_offered_nothing_to_learn(court, guest):
    def offers(member, character):
        pages = (court.url("home"), court.url("character-downtime", character.pk))
        return [court.url("learn", character.pk) in signed_in(member).get(x).text for x in pages]

    assert offers(guest, guest.visitor) == [False, False]
    assert offers(court.player, court.isolde) == [True, True]

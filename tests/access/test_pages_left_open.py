"""A page that decides something is refused once what it showed has changed."""

import html
import re

from django.utils import timezone

from characters.services import games
from conflicts.models import Deed
from conflicts.services.night import end_night
from conflicts.services.scenes import start_scene
from exchange.queries.provisional import provisional
from tests.cast import signed_in
from tests.exchange.bring import bring


def left_open(member, page, action=None, **fields):
    """Opens the page, and gives back the tap on its button."""
    client = signed_in(member)
    shown = html.unescape(re.search('name="shown" value="([^"]*)"', client.get(page).text)[1])
    return lambda: client.post(action or page, {"shown": shown, **fields}, follow=True).text


def test_the_door_pays_only_what_it_showed(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    game = games.schedule_game(cast.storyteller, "Court", timezone.localdate(), 300)
    urls = cast.url("door", game.pk), cast.url("check-in", game.pk, kit.pk)
    tap = left_open(cast.storyteller, *urls, here="yes")
    games.change_game(cast.admin, game, xp=500)
    assert "Now: 5 XP for attending" in tap()
    assert not game.attendance.exists()
    left_open(cast.storyteller, *urls, here="yes")()
    games.change_game(cast.admin, game, xp=100)
    assert ">5 XP · " in signed_in(cast.storyteller).get(urls[0]).text


def test_the_books_open_only_for_those_who_were_shown(cast):
    urls = cast.url("opening-books"), cast.url("open-books")
    bring(cast.admin, "Name,Auspex\nAnn,1")
    tap = left_open(cast.admin, *urls)
    bring(cast.storyteller, "Name,Auspex\nBob,1")
    assert "Characters being checked: 2" in tap()
    assert provisional(cast.admin).count() == 2
    left_open(cast.admin, *urls)()
    assert provisional(cast.admin).count() == 0


def test_last_nights_page_does_not_end_this_one(cast):
    ends = Deed.objects.filter(kind=Deed.Kind.NIGHTS_END)
    page = cast.url("end-night")
    tap = left_open(cast.storyteller, page)
    end_night(cast.admin)
    assert "Night 2" in tap()
    tap = left_open(cast.storyteller, page)
    start_scene(cast.admin, "The docks")
    assert ("The docks" in tap(), ends.count()) == (True, 1)
    left_open(cast.storyteller, page)()
    assert ends.count() == 2

"""Games in iCalendar: one as a file, and all as a feed."""

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from chronicles.core.links import to
from chronicles.models import GameDate, Member
from story.models import CalendarFeed
from web.common.downloads import file_reply
from web.common.pages import public_url

if TYPE_CHECKING:
    from icalendar import Calendar, Event

USUAL_LENGTH = timedelta(hours=4)  # a calendar gives no time at all to an event with no end
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f]")  # RFC 5545 allows none of these in a text


def _text(text: str) -> str:
    # The library would write a backslash and an N as a new line.
    return CONTROLS.sub("", text).replace("\\N", "\\\N{WORD JOINER}N")


def _event(game: GameDate, url: str) -> "Event":
    from icalendar import Event

    event = Event()
    event.add("uid", str(game.pk))
    event.add("dtstamp", timezone.now())
    event.add("sequence", game.revision)
    event.add("last-modified", game.revised_at or game.created_at)
    event.add("status", "CONFIRMED")
    if game.starts_at:
        event.add("dtstart", game.starts_at)
        event.add("dtend", game.ends_at or game.starts_at + USUAL_LENGTH)
    else:
        event.add("dtstart", game.date)
        event.add("dtend", game.date + timedelta(1))
    event.add("url", url)
    texts = {
        "summary": f"{game.chronicle}: {game}",
        "location": game.venue,
        "description": game.description,
    }
    for name, text in texts.items():
        if text:
            event.add(name, _text(text))
    return event


def _calendar(request: HttpRequest, member: Member, games: Iterable[GameDate]) -> "Calendar":
    from icalendar import Calendar

    calendar = Calendar(prodid="-//Seneschal//EN", version="2.0")
    for game in games:
        calendar.add_component(_event(game, public_url(request, to(member, "game", game.pk))))
    return calendar


def calendar_reply(request: HttpRequest, member: Member, game: GameDate) -> HttpResponse:
    return file_reply(_calendar(request, member, [game]).to_ical(), f"game-{game.date}", "ics")


def feed_reply(request: HttpRequest, member: Member, games: Iterable[GameDate]) -> HttpResponse:
    """A calendar drops an event that its feed no longer has, so a cancelled game is left out."""
    calendar = _calendar(request, member, games)
    calendar.add("x-wr-calname", _text(member.chronicle.name))
    calendar.add("x-published-ttl", "PT1H")
    return HttpResponse(calendar.to_ical(), "text/calendar; charset=utf-8")


def feed_url(request: HttpRequest, feed: CalendarFeed) -> str:
    return public_url(request, reverse("calendar-feed", args=[feed.key]))

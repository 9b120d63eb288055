"""A game as an iCalendar file."""

import re
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from chronicles.core.links import to
from chronicles.models import GameDate, Member
from web.common.downloads import file_reply
from web.common.pages import public_url

USUAL_LENGTH = timedelta(hours=4)  # a calendar gives no time at all to an event with no end
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f]")  # RFC 5545 allows none of these in a text


def calendar_file(game: GameDate, url: str) -> bytes:
    from icalendar import Calendar, Event

    event = Event()
    calendar = Calendar(prodid="-//Seneschal//EN", version="2.0")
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
            # The library would write a backslash and an N as a new line.
            event.add(name, CONTROLS.sub("", text).replace("\\N", "\\\N{WORD JOINER}N"))
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def calendar_reply(request: HttpRequest, member: Member, game: GameDate) -> HttpResponse:
    url = public_url(request, to(member, "game", game.pk))
    return file_reply(calendar_file(game, url), f"game-{game.date}", "ics")

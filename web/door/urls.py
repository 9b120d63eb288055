from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.door.api.door import Door, DoorNotes
from web.door.api.feeds import Feeds
from web.door.api.games import Games
from web.door.api.visitors import Visitors
from web.door.pages import door, feeds, games, visitors

site_pages: Urls = [path("calendar/<slug:key>.ics", feeds.feed, name="calendar-feed")]
chronicle_pages: Urls = [
    path("calendar/", feeds.subscribe, name="subscribe"),
    path("calendar/revoke/", feeds.revoke, name="revoke-feed"),
    path("games/", games.listing, name="games"),
    path("games/<uuid:id>/", games.detail, name="game"),
    path("games/<uuid:id>/edit/", games.edit, name="edit-game"),
    path("games/<uuid:id>/rsvp/", games.rsvp, name="rsvp"),
    path("games/<uuid:id>/calendar.ics", games.calendar, name="calendar"),
    path("games/<uuid:id>/remove/", games.remove, name="remove-game"),
    path("games/<uuid:id>/door/", door.door, name="door"),
    path("games/<uuid:id>/door/<uuid:character_id>/", door.door_row, name="door-row"),
    path("games/<uuid:id>/door/<uuid:character_id>/fuel/", door.fuel, name="door-fuel"),
    path("games/<uuid:id>/door/<uuid:character_id>/paid/", door.paid, name="door-paid"),
    path("games/<uuid:id>/newcomers/<uuid:member_id>/", door.newcomer_paid, name="newcomer-paid"),
    path("games/<uuid:id>/check-in/<uuid:character_id>/", door.check_in, name="check-in"),
    path("door-notes/", door.notes, name="door-notes"),
    path("door-notes/<uuid:id>/", door.tick_note, name="tick-door-note"),
    path("games/<uuid:id>/visitor/", visitors.visitor, name="visitor"),
]
chronicle_api = [
    *routes(games=Games, door_notes=DoorNotes, visitors=Visitors),
    *routes(games=Door),
    path(
        "calendar/",
        Feeds.as_view({"get": "read", "post": "open", "delete": "revoke"}),
        name="calendar",
    ),
]

from django.urls import path

from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls
from story.api.characters import Awards, Characters
from story.api.court import Boons, Groups
from story.api.games import DoorNotes, Games
from story.api.notices import Actions, Notices
from story.api.plots import Plots
from story.api.search import Search
from story.pages import (
    boons,
    casework,
    court,
    door,
    games,
    groups,
    knowledge,
    notices,
    plots,
    roster,
    search,
)

chronicle_pages: Urls = [
    path("characters/", roster.roster, name="roster"),
    path("award/", roster.award, name="award"),
    path("court/", court.court, name="court"),
    path("court/clans/", court.declare_all, name="declare-clans"),
    path("court/<uuid:id>/", court.courtier, name="courtier"),
    path("court/<uuid:id>/clan/", court.declare, name="declare-clan"),
    path("groups/", groups.listing, name="groups"),
    path("groups/new/", groups.edit, name="new-group"),
    path("groups/from-sheets/", groups.from_sheets, name="groups-from-sheets"),
    path("groups/<uuid:id>/", groups.detail, name="group"),
    path("groups/<uuid:id>/edit/", groups.edit, name="edit-group"),
    path("groups/<uuid:id>/remove/", groups.remove, name="remove-group"),
    path("boons/", boons.register, name="boons"),
    path("boons/new/", boons.record, name="record-boon"),
    path("boons/<uuid:id>/", boons.detail, name="boon"),
    path("boons/<uuid:id>/move/", boons.move, name="move-boon"),
    path("games/", games.listing, name="games"),
    path("games/<uuid:id>/", games.detail, name="game"),
    path("games/<uuid:id>/edit/", games.edit, name="edit-game"),
    path("games/<uuid:id>/rsvp/", games.rsvp, name="rsvp"),
    path("games/<uuid:id>/calendar.ics", games.calendar, name="calendar"),
    path("games/<uuid:id>/remove/", games.remove, name="remove-game"),
    path("games/<uuid:id>/door/", door.door, name="door"),
    path("games/<uuid:id>/door/<uuid:character_id>/", door.door_row, name="door-row"),
    path("games/<uuid:id>/door/<uuid:character_id>/fuel/", door.fuel, name="door-fuel"),
    path("games/<uuid:id>/check-in/<uuid:character_id>/", door.check_in, name="check-in"),
    path("door-notes/", door.notes, name="door-notes"),
    path("door-notes/<uuid:id>/", door.tick_note, name="tick-door-note"),
    path("actions/<uuid:id>/answer/", casework.answer, name="answer-action"),
    path("actions/<uuid:id>/assign/", casework.assign, name="assign-action"),
    path("downtime/release/", casework.release, name="release-answers"),
    path("notices/", notices.listing, name="notices"),
    path("notices/new/", notices.write, name="write-notice"),
    path("notices/audience/", notices.audience, name="audience"),
    path("notices/<uuid:id>/", notices.detail, name="notice"),
    path("notices/<uuid:id>/edit/", notices.write, name="edit-notice"),
    path("notices/<uuid:id>/release/", notices.release, name="release-notice"),
    path("notices/<uuid:id>/remove/", notices.remove, name="remove-notice"),
    path("notices/<uuid:id>/read/", notices.read, name="read-notice"),
    path("plots/", plots.listing, name="plots"),
    path("plots/new/", plots.edit, name="new-plot"),
    path("plots/link/", plots.link, name="link-plot"),
    path("plots/notes/<uuid:id>/remove/", plots.remove_note, name="remove-plot-note"),
    path("plots/<uuid:id>/", plots.detail, name="plot"),
    path("plots/<uuid:id>/edit/", plots.edit, name="edit-plot"),
    path("plots/<uuid:id>/remove/", plots.remove, name="remove-plot"),
    path("characters/<uuid:id>/knows/", knowledge.knows, name="knows"),
    path("characters/<uuid:id>/knows/new/", knowledge.alter, name="new-memory"),
    path("characters/<uuid:id>/knows/<uuid:about>/", knowledge.alter, name="alter-memory"),
    path("characters/<uuid:id>/knows/<uuid:about>/undo/", knowledge.restore, name="restore-memory"),
    path("search/", search.search, name="search"),
]
chronicle_api: Urls = [
    *routes(characters=Characters, awards=Awards, groups=Groups, boons=Boons),
    *routes(games=Games, door_notes=DoorNotes),
    *routes(actions=Actions, notices=Notices, plots=Plots, search=Search),
]

from django.urls import path

from characters.api.games import Games
from characters.api.invites import Invites, Joining
from characters.api.xp import Awards
from characters.pages import games, invites, portraits, sheets, xp
from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls

site_pages: Urls = [path("join/<slug:code>/", invites.join, name="join")]
chronicle_pages: Urls = [
    path("characters/", sheets.roster, name="roster"),
    path("characters/options/", sheets.options, name="character-options"),
    path("characters/new/", sheets.new, name="new-character"),
    path("characters/<uuid:id>/", sheets.sheet, name="sheet"),
    path("characters/<uuid:id>/edit/", sheets.edit, name="edit-character"),
    path("characters/<uuid:id>/notes/", sheets.notes, name="notes"),
    path("characters/<uuid:id>/portrait/", portraits.change, name="change-portrait"),
    path("characters/<uuid:id>/portrait.jpg", portraits.image, name="portrait"),
    path("characters/<uuid:id>/ledger/", xp.books, name="ledger"),
    path("award/", xp.award, name="award"),
    path("games/", games.game_dates, name="games"),
    path("games/<uuid:id>/", games.game, name="game"),
    path("games/<uuid:id>/remove/", games.remove, name="remove-game"),
    path("games/<uuid:id>/door/<uuid:character_id>/", games.door_row, name="door-row"),
    path("games/<uuid:id>/check-in/<uuid:character_id>/", games.check_in, name="check-in"),
    path("invites/", invites.invites, name="invites"),
    path("invites/<uuid:id>/", invites.invite, name="invite"),
    path("invites/<uuid:id>/revoke/", invites.revoke, name="revoke-invite"),
]
site_api = routes(invites=Joining)
chronicle_api = routes(awards=Awards, games=Games, invites=Invites)

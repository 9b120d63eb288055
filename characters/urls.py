from django.urls import path

from characters.api.invites import Invites, Joining
from characters.pages import invites, portraits, sheets, xp
from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls

site_pages: Urls = [path("join/<slug:code>/", invites.join, name="join")]
chronicle_pages: Urls = [
    path("characters/options/", sheets.options, name="character-options"),
    path("characters/new/", sheets.new, name="new-character"),
    path("characters/<uuid:id>/", sheets.sheet, name="sheet"),
    path("characters/<uuid:id>/edit/", sheets.edit, name="edit-character"),
    path("characters/<uuid:id>/notes/", sheets.notes, name="notes"),
    path("characters/<uuid:id>/heir/", sheets.heir, name="heir"),
    path("characters/<uuid:id>/portrait/", portraits.change, name="change-portrait"),
    path("characters/<uuid:id>/portrait.jpg", portraits.image, name="portrait"),
    path("characters/<uuid:id>/ledger/", xp.books, name="ledger"),
    path("invites/", invites.invites, name="invites"),
    path("invites/<uuid:id>/", invites.invite, name="invite"),
    path("invites/<uuid:id>/revoke/", invites.revoke, name="revoke-invite"),
]
site_api = routes(invites=Joining)
chronicle_api = routes(invites=Invites)

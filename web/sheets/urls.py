from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.sheets.api.characters import Characters
from web.sheets.pages import portraits, roster, sheets

chronicle_pages: Urls = [
    path("characters/options/", sheets.options, name="character-options"),
    path("characters/new/", sheets.new, name="new-character"),
    path("characters/<uuid:id>/", sheets.sheet, name="sheet"),
    path("characters/<uuid:id>/edit/", sheets.edit, name="edit-character"),
    path("characters/<uuid:id>/notes/", sheets.notes, name="notes"),
    path("characters/<uuid:id>/heir/", sheets.heir, name="heir"),
    path("characters/<uuid:id>/portrait/", portraits.change, name="change-portrait"),
    path("characters/<uuid:id>/portrait.jpg", portraits.image, name="portrait"),
    path("characters/", roster.roster, name="roster"),
]
chronicle_api = routes(characters=Characters)

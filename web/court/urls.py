from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.court.api.court import Boons, Groups
from web.court.api.standing import Standings
from web.court.pages import boons, court, groups

chronicle_pages: Urls = [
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
]
chronicle_api = routes(groups=Groups, boons=Boons, characters=Standings)

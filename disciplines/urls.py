from django.urls import path

from chronicles.pages.chronicles import log as unbuilt
from chronicles.web.pages import Urls

# The frame links to these names. Each points at another page until its own is built.
site_pages: Urls = []
chronicle_pages: Urls = [
    path("downtime/", unbuilt, name="downtime"),
    path("drafts/new/", unbuilt, name="new-draft"),
    path("drafts/<uuid:id>/", unbuilt, name="draft"),
    path("characters/<uuid:id>/learn/", unbuilt, name="learn"),
    path("characters/<uuid:id>/spend/", unbuilt, name="spend"),
    path("characters/<uuid:id>/downtime/", unbuilt, name="character-downtime"),
    path("requests/<uuid:id>/", unbuilt, name="request"),
]
site_api: Urls = []
chronicle_api: Urls = []

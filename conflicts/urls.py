from django.urls import path

from chronicles.pages.chronicles import log as unbuilt
from chronicles.web.pages import Urls

# The frame links to these names. Each points at another page until its own is built.
site_pages: Urls = []
chronicle_pages: Urls = [
    path("tonight/", unbuilt, name="tonight"),
    path("clashes/new/", unbuilt, name="new-clash"),
]
site_api: Urls = []
chronicle_api: Urls = []

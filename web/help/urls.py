from django.urls import path

from web.common.pages import Urls
from web.help import pages

site_pages: Urls = [
    path("manual/", pages.site_manual, name="site-manual"),
    path("manual/<slug:name>/", pages.site_manual, name="site-chapter"),
]
chronicle_pages: Urls = [
    path("manual/", pages.chronicle_manual, name="manual"),
    path("manual/<slug:name>/", pages.chronicle_manual, name="chapter"),
]

from django.conf import settings
from django.urls import include, path

import characters.urls
import chronicles.urls
import conflicts.urls
import disciplines.urls
import exchange.urls
import printing.urls
import story.urls
from larp.pages import home, offline, reference

# Patterns are tried in turn, and most requests are game night's polls.
APPS = (conflicts, characters, disciplines, story, chronicles, exchange, printing)

chronicle_pages = [
    path("", home.home, name="home"),
    path("more/", home.more, name="more"),
    *(url for app in APPS for url in app.urls.chronicle_pages),
]
api = [
    *(url for app in (characters, chronicles) for url in app.urls.site_api),
    path(
        "chronicles/<uuid:chronicle_id>/",
        include([url for app in APPS for url in app.urls.chronicle_api]),
    ),
]

urlpatterns = [
    path("healthz", home.healthz, name="healthz"),
    path("c/<uuid:chronicle_id>/", include(chronicle_pages)),
    *(url for app in (characters, chronicles) for url in app.urls.site_pages),
    path("service-worker.js", offline.service_worker, name="service-worker"),
    path("offline/<uuid:account>/", offline.copy, name="offline-copy"),
    path("api/v1/", include((api, "api"))),
    path("api/v1/schema/", reference.schema, name="api-schema"),
    path("api/v1/docs/", reference.reference, name="api-docs"),
]
if settings.DEMO:
    urlpatterns.insert(0, path("", include("demo.urls")))

handler400 = "chronicles.core.web.errors.bad_request"
handler403 = "chronicles.core.web.errors.forbidden"
handler404 = "chronicles.core.web.errors.not_found"
handler500 = "chronicles.core.web.errors.server_error"

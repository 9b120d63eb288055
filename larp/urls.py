from django.conf import settings
from django.urls import include, path

from web.accounts import urls as accounts
from web.chronicle import urls as chronicle
from web.court import urls as court
from web.door import urls as door
from web.downtime import urls as downtime
from web.drafts import urls as drafts
from web.files import urls as files
from web.help import urls as manual
from web.home import urls as home
from web.inbox import urls as inbox
from web.learning import urls as learning
from web.night import urls as night
from web.people import urls as people
from web.safety import urls as safety
from web.sheets import urls as sheets
from web.site import urls as site
from web.story import urls as story
from web.xp import urls as xp

# Patterns are tried in turn, and most requests are game night's polls.
chronicle_pages = [
    *night.chronicle_pages,
    *home.chronicle_pages,
    *inbox.chronicle_pages,
    *sheets.chronicle_pages,
    *drafts.chronicle_pages,
    *xp.chronicle_pages,
    *learning.chronicle_pages,
    *downtime.chronicle_pages,
    *door.chronicle_pages,
    *court.chronicle_pages,
    *story.chronicle_pages,
    *people.chronicle_pages,
    *safety.chronicle_pages,
    *chronicle.chronicle_pages,
    *files.chronicle_pages,
    *manual.chronicle_pages,
]
chronicle_api = [
    *night.chronicle_api,
    *sheets.chronicle_api,
    *drafts.chronicle_api,
    *xp.chronicle_api,
    *learning.chronicle_api,
    *downtime.chronicle_api,
    *door.chronicle_api,
    *court.chronicle_api,
    *story.chronicle_api,
    *people.chronicle_api,
    *safety.chronicle_api,
    *chronicle.chronicle_api,
    *files.chronicle_api,
    *inbox.chronicle_api,
]
api = [
    *accounts.site_api,
    *chronicle.site_api,
    *people.site_api,
    *inbox.site_api,
    path("chronicles/<uuid:chronicle_id>/", include(chronicle_api)),
]

urlpatterns = [
    path("c/<uuid:chronicle_id>/", include(chronicle_pages)),
    *site.site_pages,
    *home.site_pages,
    *accounts.site_pages,
    *chronicle.site_pages,
    *people.site_pages,
    *inbox.site_pages,
    *door.site_pages,
    *manual.site_pages,
    path("api/v1/", include((api, "api"))),
]
if settings.DEMO:
    urlpatterns.insert(0, path("", include("web.accounts.pages.demo")))

handler400 = "web.common.errors.bad_request"
handler403 = "web.common.errors.forbidden"
handler404 = "web.common.errors.not_found"
handler500 = "web.common.errors.server_error"

from csp.decorators import csp_replace
from django.urls import path

from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls
from printing import api, pages

# Some browsers count their PDF viewer as a plugin.
print_out = csp_replace({"object-src": ["'self'"]})(pages.print_out)

# The last two are in QR codes on paper that outlives a release, so they never change.
chronicle_pages: Urls = [
    path("paper/", pages.paper, name="paper"),
    path("paper/print/", print_out, name="print"),
    path("check/<uuid:id>/<slug:stamp>/", pages.check_sheet, name="check-sheet"),
    path("badge/<uuid:id>/", pages.badge, name="badge"),
]
chronicle_api = routes(paper=api.Paper)

from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.xp.api.audit import Audit, Entries, Reviews
from web.xp.api.awards import Awards
from web.xp.api.ledger import Journals
from web.xp.pages import audit, awards, ledger

chronicle_pages: Urls = [
    path("characters/<uuid:id>/ledger/", ledger.books, name="ledger"),
    path("entries/<uuid:id>/reverse/", audit.reverse, name="reverse-entry"),
    path("audit/", audit.findings, name="audit"),
    path("audit/balances/", audit.balances, name="balances"),
    path("audit/review/<uuid:id>/", audit.review, name="review"),
    path("award/", awards.award, name="award"),
]
chronicle_api: Urls = [
    *routes(awards=Awards, characters=Journals, entries=Entries, reviews=Reviews),
    path("audit/", Audit.as_view({"get": "report"}), name="audit"),
]

from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.drafts.api.drafts import Drafts, Rewrites
from web.drafts.pages import drafts

chronicle_pages: Urls = [
    path("characters/<uuid:id>/rewrite/", drafts.rewrite, name="rewrite"),
    path("drafts/new/", drafts.new, name="new-draft"),
    path("drafts/<uuid:id>/", drafts.review, name="draft"),
    path("drafts/<uuid:id>/dots/", drafts.dots, name="draft-dots"),
    path("drafts/<uuid:id>/decide/", drafts.decide, name="decide-draft"),
]
chronicle_api = routes(drafts=Drafts, characters=Rewrites)

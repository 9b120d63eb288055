from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.drafts.api.drafts import Drafts, Rewrites
from web.drafts.api.gaps import Gaps
from web.drafts.api.shelf import Shelf, WalkInCode
from web.drafts.pages import drafts, gaps, shelf

chronicle_pages: Urls = [
    path("characters/<uuid:id>/rewrite/", drafts.rewrite, name="rewrite"),
    path("drafts/new/", drafts.new, name="new-draft"),
    path("drafts/<uuid:id>/", drafts.review, name="draft"),
    path("drafts/<uuid:id>/dots/", drafts.dots, name="draft-dots"),
    path("drafts/<uuid:id>/decide/", drafts.decide, name="decide-draft"),
    path("characters/<uuid:id>/rebuild/", drafts.rebuild, name="rebuild"),
    path("ready-made/", shelf.browse, name="shelf"),
    path("new-ready-made/", shelf.add, name="new-ready-made"),
    path("ready-made/<slug:slug>/", shelf.take, name="ready-made"),
    path("ready-made/<slug:slug>/edit/", shelf.edit, name="edit-ready-made"),
    path("ready-made/<slug:slug>/place/", shelf.place, name="place-ready-made"),
    path("walk-in-code/", shelf.code, name="walk-in-code"),
    path("characters/<uuid:id>/gaps/", gaps.fill_in, name="gaps"),
    path("characters/<uuid:id>/gaps/decide/", gaps.decide, name="decide-gaps"),
    path("gaps/", gaps.waiting, name="waiting-gaps"),
    path("gaps/approve/", gaps.approve_all, name="approve-gaps"),
]
chronicle_api = routes(
    drafts=Drafts, characters=Rewrites, ready_made=Shelf, walk_in_code=WalkInCode, gaps=Gaps
)

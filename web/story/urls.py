from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.story.api.knowledge import Knowledge
from web.story.api.notices import Notices
from web.story.api.plots import Plots
from web.story.api.search import Search
from web.story.pages import knowledge, notices, plots, search

chronicle_pages: Urls = [
    path("notices/", notices.listing, name="notices"),
    path("notices/new/", notices.write, name="write-notice"),
    path("notices/audience/", notices.audience, name="audience"),
    path("notices/<uuid:id>/", notices.detail, name="notice"),
    path("notices/<uuid:id>/edit/", notices.write, name="edit-notice"),
    path("notices/<uuid:id>/release/", notices.release, name="release-notice"),
    path("notices/<uuid:id>/remove/", notices.remove, name="remove-notice"),
    path("notices/<uuid:id>/read/", notices.read, name="read-notice"),
    path("plots/", plots.listing, name="plots"),
    path("plots/new/", plots.edit, name="new-plot"),
    path("plots/link/", plots.link, name="link-plot"),
    path("plots/notes/<uuid:id>/remove/", plots.remove_note, name="remove-plot-note"),
    path("plots/<uuid:id>/", plots.detail, name="plot"),
    path("plots/<uuid:id>/edit/", plots.edit, name="edit-plot"),
    path("plots/<uuid:id>/remove/", plots.remove, name="remove-plot"),
    path("characters/<uuid:id>/knows/", knowledge.knows, name="knows"),
    path("characters/<uuid:id>/knows/new/", knowledge.alter, name="new-memory"),
    path("characters/<uuid:id>/knows/<uuid:about>/", knowledge.alter, name="alter-memory"),
    path("characters/<uuid:id>/knows/<uuid:about>/undo/", knowledge.restore, name="restore-memory"),
    path("search/", search.search, name="search"),
]
chronicle_api = routes(notices=Notices, plots=Plots, search=Search, characters=Knowledge)

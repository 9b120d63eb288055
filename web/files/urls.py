from csp.decorators import csp_replace
from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.files.api.files import Books, CharacterFiles, Exports, Imports
from web.files.api.paper import Paper
from web.files.pages import files, paper

# Some browsers count their PDF viewer as a plugin.
print_out = csp_replace({"object-src": ["'self'"]})(paper.print_out)

chronicle_pages: Urls = [
    path("files/", files.files, name="files"),
    path("files/preview/<uuid:id>/", files.preview, name="import-preview"),
    path("files/preview/<uuid:id>/progress/", files.import_progress, name="import-progress"),
    path("files/imports/<uuid:id>/", files.imported, name="import"),
    path("files/books/", files.opening, name="opening-books"),
    path("files/books/open/", files.open_books, name="open-books"),
    path("files/books/withdraw/", files.withdraw, name="withdraw-imported"),
    path("files/export/", files.export, name="export"),
    path("characters/<uuid:id>/export/", files.export_character, name="export-character"),
    path("paper/", paper.paper, name="paper"),
    path("paper/print/", print_out, name="print"),
    # These two are in QR codes on paper that outlives a release, so they never change.
    path("check/<uuid:id>/<slug:stamp>/", paper.check_sheet, name="check-sheet"),
    path("badge/<uuid:id>/", paper.badge, name="badge"),
]
chronicle_api = routes(
    imports=Imports, books=Books, exports=Exports, characters=CharacterFiles, paper=Paper
)

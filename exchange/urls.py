from django.urls import path

from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls
from exchange import api, pages

chronicle_pages: Urls = [
    path("files/", pages.files, name="files"),
    path("files/preview/<uuid:id>/", pages.preview, name="import-preview"),
    path("files/preview/<uuid:id>/progress/", pages.import_progress, name="import-progress"),
    path("files/imports/<uuid:id>/", pages.imported, name="import"),
    path("files/books/", pages.opening, name="opening-books"),
    path("files/books/open/", pages.open_books, name="open-books"),
    path("files/books/withdraw/", pages.withdraw, name="withdraw-imported"),
    path("files/export/", pages.export, name="export"),
    path("games/<uuid:id>/visitor/", pages.visitor, name="visitor"),
    path("characters/<uuid:id>/export/", pages.export_character, name="export-character"),
]
chronicle_api = routes(
    imports=api.Imports,
    visitors=api.Visitors,
    books=api.Books,
    exports=api.Exports,
    characters=api.CharacterFiles,
)

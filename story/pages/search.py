from django.http import HttpRequest, HttpResponse

from chronicles.core.web.pages import page, show, to
from chronicles.core.web.paging import paged
from chronicles.models import Member
from story.queries import search as searching

PAGES = {"character": "sheet", "note": "sheet", "report": "game"}  # the rest are their kind's


@page()
def search(request: HttpRequest, member: Member) -> HttpResponse:
    matches, words = searching.matches(member, request.GET.get("q", ""))
    found = paged(request, matches, 20)
    pages = PAGES | ({"action": "answer-action"} if member.is_storyteller else {})
    results = searching.results(member, found, words, first=found.number == 1)
    rows = [(x, to(member, pages.get(x.kind, x.kind), x.id)) for x in results]
    return show(request, "story/search.html", page=found, rows=rows, words=words)

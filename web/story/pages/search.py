from django.http import HttpRequest, HttpResponse

from chronicles.core.links import to
from chronicles.models import Member
from chronicles.queries.terms import explained
from story.queries import search as searching
from web.common.pages import page, show
from web.common.paging import paged

# Any other kind has a page of its own name.
PAGES = {"character": "sheet", "note": "sheet", "report": "game", "memory": "knows"}


def _address(member: Member, found: searching.Found) -> str:
    if found.kind == searching.Kind.DOOR_NOTE:
        return to(member, "door-notes")
    if found.kind == searching.Kind.ACTION and member.is_storyteller:
        return to(member, "answer-action", found.id)
    return to(member, PAGES.get(found.kind, found.kind), found.id)


@page()
def search(request: HttpRequest, member: Member) -> HttpResponse:
    member.character_ids = member.characters.values_list("pk", flat=True)
    question = searching.ask(member, request.GET.get("q", ""))
    words = question.words
    found = paged(request, searching.matches(question), 20)
    results = searching.results(question, found, first=found.number == 1)
    rows = [(x, _address(member, x)) for x in results]
    terms = explained(member, " ".join(words)) if found.number == 1 else []
    return show(request, "story/search.html", page=found, rows=rows, words=words, terms=terms)

from uuid import UUID

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from characters.models import Character, Entry
from characters.pages.chart import chart
from characters.queries import ledger
from characters.queries.history import describe_changes
from chronicles.core.web.pages import page, show
from chronicles.core.web.paging import paged
from chronicles.models import Member


@page()
def books(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = get_object_or_404(Character.objects.books_open_to(member), pk=id)
    entries = Entry.objects.visible_to(member).filter(character=character)
    lines = ledger.running(entries.annotate(who=Coalesce("by__user__username", "by__known_as")))
    newest = lines[::-1]
    linked = [n for n, x in enumerate(newest) if str(x.entry.id) == request.GET.get("entry")]
    shown = paged(request, newest, 50, showing=linked[0] if linked else 0)
    return show(
        request,
        "characters/ledger.html",
        character=character,
        is_open=character.is_open_to(member),
        balance=ledger.balance(character),
        chart=chart([(x.entry.effective_at, x.earned, x.spent) for x in lines if x.entry.xp]),
        page=shown,
        entry_missing="entry" in request.GET and not linked,
        rows=[(x, describe_changes(member.rules, character, x.entry.changes)) for x in shown],
        reversed_ids={line.entry.reverses_id for line in lines},
    )

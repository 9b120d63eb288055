from typing import Any
from uuid import UUID

from django.core.cache import caches
from django.core.cache.utils import make_template_fragment_key
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string

from characters.models import Character, Entry, Kind
from characters.queries import ledger
from characters.queries.history import describe_changes, in_all
from characters.queries.reversals import Reversals
from chronicles.models import Member
from rulebook.character.sheet import Changes
from web.common.pages import page, show
from web.common.paging import paged
from web.xp.pages.chart import chart


def _rows(member: Member, lines: list[ledger.Line]) -> list[tuple[ledger.Line, Changes]]:
    """Oldest first. Each step of making a character is an entry, and a run of those is one row."""
    rows: list[tuple[ledger.Line, Changes]] = []
    for line in lines:
        changes = line.entry.changes_for(member)
        if rows and _goes_on(rows[-1][0].entry, line.entry):
            changes = in_all(rows.pop()[1], changes)
        rows.append((line, changes))
    return rows


def _goes_on(earlier: Entry, later: Entry) -> bool:
    revisions = all(x.kind == Kind.OPENING and x.changes for x in (earlier, later))
    return revisions and (earlier.reason, earlier.by_id) == (later.reason, later.by_id)


def _read_books(request: HttpRequest, member: Member, character: Character) -> dict[str, Any]:
    entries = character.entries.visible_to(member).without_replaced_imports()
    entries = entries.defer("chronicle", "player", "overruled", "created_at")  # none is shown
    lines = ledger.running(entries.annotate(who=Coalesce("by__user__username", "by__known_as")))
    newest = _rows(member, lines)[::-1]
    linked = [n for n, x in enumerate(newest) if str(x[0].entry.id) == request.GET.get("entry")]
    shown = paged(request, newest, 20, showing=linked[0] if linked else 0)
    reversals = Reversals(character)
    return {
        "balance": ledger.balance(character),
        "chart": chart([(x.entry.effective_at, x.earned, x.spent) for x in lines if x.entry.xp]),
        "page": shown,
        "entry_missing": "entry" in request.GET and not linked,
        "rows": [
            (
                line,
                line.entry.reason_for(member),
                describe_changes(member.rules, character, changes),
                member.is_admin and not reversals.obstacle(line.entry),
            )
            for line, changes in shown
        ],
        "reversed_ids": {line.entry.reverses_id for line in lines},
    }


def _draw(request: HttpRequest, member: Member, character: Character) -> str:
    """Not from within the page's template, where so deep a stack makes it twice as slow."""
    context = {
        "member": member,
        "character": character,
        "is_open": character.is_open_to(member),
        "books": _read_books(request, member, character),
    }
    return render_to_string("xp/_ledger.html", context, request)


@page()
def books(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = get_object_or_404(Character.objects.books_open_to(member), pk=id)
    fragments = caches["template_fragments"]
    key = make_template_fragment_key("ledger", [member.cache_key, request.get_full_path()])
    log = fragments.get(key)
    if log is None:
        log = _draw(request, member, character)
        if not member.is_admin:  # her rows have forms, whose key and token must never be cached
            fragments.set(key, log, 3600)
    return show(request, "xp/ledger.html", character=character, log=log)

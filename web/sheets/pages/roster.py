"""The roster and awards, which groups and games can narrow."""

from django.http import HttpRequest, HttpResponse

from characters.queries import ledger
from characters.queries.layout import lineage
from chronicles.models import Member
from web.common.pages import page, show
from web.common.paging import paged
from web.sheets.forms.roster import RosterForm


@page()
def roster(request: HttpRequest, member: Member) -> HttpResponse:
    form = RosterForm(request.GET, member)
    found = paged(request, form.characters())
    readable = [character for character in found if character.is_open_to(member)]
    balances = ledger.balances(readable)
    rows = []
    for character in found:
        row = dict(vars(character.public))
        if character.is_open_to(member):
            row["character"] = character
            row["lineage"] = lineage(member.rules, character.sheet)
            row["xp"] = balances[character.pk]
        rows.append(row)
    return show(request, "sheets/roster.html", form=form, page=found, rows=rows)

from uuid import UUID

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import ngettext

from characters.forms.staff import AwardForm
from characters.models import Character, Entry
from characters.pages.chart import chart
from characters.queries import ledger
from characters.queries.history import describe_changes
from characters.services import awards
from chronicles.core.web.pages import done, page, posted, show, to
from chronicles.core.web.paging import paged
from chronicles.models import Member, Role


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
        rows=[(x, describe_changes(member.rules, character, x.entry.changes)) for x in shown],
        reversed_ids={line.entry.reverses_id for line in lines},
    )


@page(Role.STORYTELLER)
def award(request: HttpRequest, member: Member) -> HttpResponse:
    form = AwardForm(posted(request), member)
    if form.is_valid():
        with form.catching():
            data = form.cleaned_data
            if data.pop("everyone"):
                data["characters"] += awards.everyone_playing(member).values_list("pk", flat=True)
            count = len(awards.award_xp(member, **data))
            message = ngettext("Awarded to %d character.", "Awarded to %d characters.", count)
            return done(request, message % count, to(member, "award"))

    # Those already ticked stay in the list while the storyteller searches for more.
    asked = AwardForm(request.POST or request.GET, member)
    asked.is_valid()
    characters = Character.objects.open_to(member).active().select_related("player__user")
    ticked = list(characters.filter(pk__in=asked.cleaned_data.get("characters", [])))
    words = request.GET.get("q", "")
    # Storyteller characters seldom earn XP, so they are found by name and not listed.
    found = characters.search_with_players(words) if words.strip() else characters.of_players()
    shown = paged(request, found.exclude(pk__in=[x.pk for x in ticked]))
    balances = ledger.balances([*ticked, *shown])
    rows = [(x, balances[x.pk], x in ticked) for x in (*ticked, *shown)]
    return show(request, "characters/award.html", form=form, rows=rows, more=shown.has_next)

from django.http import HttpRequest, HttpResponse
from django.utils.translation import ngettext

from characters.models import Character
from characters.queries import ledger
from characters.services import awards
from chronicles.core.links import to
from chronicles.models import Member, Role
from story.queries.groups import among
from web.common.pages import done, page, posted, show
from web.common.paging import paged
from web.xp.forms.awards import AmongForm, AwardForm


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
    characters = (
        Character.objects.open_to(member)
        .active()
        .filter(visitor=False)
        .select_related("player__user")
    )
    ticked = list(characters.filter(pk__in=asked.cleaned_data.get("characters", [])))
    narrowing = AmongForm(request.GET, member)
    if request.method == "GET" and narrowing.is_valid() and any(narrowing.cleaned_data.values()):
        ticked = list(among(member, characters.of_players(), **narrowing.cleaned_data))
    words = request.GET.get("q", "")
    # Storyteller characters seldom earn XP, so they are found by name and not listed.
    found = characters.search_with_players(words) if words.strip() else characters.of_players()
    shown = paged(request, found.exclude(pk__in=[x.pk for x in ticked]))
    balances = ledger.balances([*ticked, *shown])
    rows = [(x, balances[x.pk], x in ticked) for x in (*ticked, *shown)]
    return show(
        request, "xp/award.html", form=form, narrowing=narrowing, rows=rows, more=shown.has_next
    )

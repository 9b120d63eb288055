from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member
from rulebook.story.boons import OPEN
from story.models import Boon, BoonEvent
from story.queries.boons import history, known_boons, sentence, with_parties
from story.queries.groups import keeps_court
from story.services import boons
from web.common.pages import back, button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.court.forms.court import BoonForm, MoveForm

MAX_OWN = 100


@page()
def register(request: HttpRequest, member: Member) -> HttpResponse:
    visible = with_parties(Boon.objects.visible_to(member))
    harpy = keeps_court(member)
    closed = request.GET.get("list") == "closed"
    words = request.GET.get("q", "")
    found = visible.exclude(status__in=OPEN) if closed else visible.open()
    if words.strip():
        named = Character.objects.visible_to(member).search(words)
        found = found.filter(Q(creditor__in=named) | Q(debtor__in=named))
    shown = paged(request, found)
    waiting = with_parties(Boon.objects.waiting_for(member))[:20]
    return show(
        request,
        "court/register.html",
        page=shown,
        closed=closed,
        harpy=harpy,
        boons=known_boons(member, shown, harpy),
        boons_waiting=known_boons(member, waiting, harpy),
        remembered=known_boons(member, with_parties(Boon.objects.believed_by(member))[:MAX_OWN]),
        owes=known_boons(member, visible.open().filter(debtor__player=member)[:MAX_OWN]),
        owed=known_boons(member, visible.open().filter(creditor__player=member)[:MAX_OWN]),
    )


@page()
def record(request: HttpRequest, member: Member) -> HttpResponse:
    initial: dict[str, object] = {x: request.GET.get(x) for x in ("creditor", "debtor")}
    own = None if member.is_storyteller else member.characters.active().first()
    named = [x for x in initial.values() if x]
    if own and not any(str(x) in named for x in member.characters.values_list("pk", flat=True)):
        initial["debtor" if initial["creditor"] else "creditor"] = own.pk
    form = BoonForm(posted(request), member, initial=initial)
    if form.is_valid():
        try:
            with form.catching():
                boon = boons.record_boon(member, **form.cleaned_data)
                waits = _("Recorded. It waits for the debtor to confirm.")
                message = _("Recorded.") if boon.confirmed else waits
                return done(request, message, to(member, "boon", boon.pk))
        except PermissionDenied as denied:  # the wrong pair was picked
            form.add_error(None, str(denied))
    return show(request, "court/record_boon.html", form=form, levels=Boon.Level.choices)


@page()
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    boon = get_object_or_404(with_parties(Boon.objects.known_to(member)), pk=id)
    return show(
        request,
        "court/boon.html",
        boon=known_boons(member, [boon], keeps_court(member))[0],
        events=history(member, boon),
        form=MoveForm(None, member, boon),
    )


@button()
def move(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    asked = cleaned(MoveForm(request.POST, member))
    boon = boons.move_boon(member, Boon(pk=id), **asked, shown=request.POST.get("shown"))
    message = f"{sentence(member, boon)}. {BoonEvent.Move(asked['move']).label}."
    still_hers = Boon.objects.visible_to(member).contains(
        boon
    )  # a secret one may have changed hands
    return done(request, message, back(request, member) if still_hers else to(member, "boons"))

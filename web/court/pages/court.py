from itertools import groupby
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.paging import Page, first_page
from story.models import Boon
from story.queries import court as the_court
from story.queries.boons import author, known_boons, with_parties
from story.queries.groups import rules_on_court
from story.services import standing
from web.common.pages import button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.court.forms.court import DeclarationForm, StandingForm

SHOWN = 48


def _headed(request: HttpRequest, member: Member, by: str) -> tuple[Page[Any], list[Any]]:
    """The page, and each of its characters with the heading that she stands under."""
    if by == "group":
        places = paged(request, the_court.places(member, offices=False), SHOWN)
        return places, [(x.group, x.character) for x in places]
    if by == "clan":
        found = paged(request, the_court.cast_by_clan(member), SHOWN)
        clans = (
            the_court.clan_name(member, x.declared_clan) or _("No clan declared") for x in found
        )
        return found, list(zip(clans, found, strict=True))
    holding = first_page(the_court.places(member, offices=True).filter(group__secret=False), SHOWN)
    officers = list(dict.fromkeys(x.character for x in holding))
    found = paged(request, the_court.cast(member).exclude(pk__in=[x.pk for x in officers]), SHOWN)
    first = [(_("In office"), x) for x in officers] if found.number == 1 else []
    return found, [*first, *((_("At court"), x) for x in found)]


@page()
def court(request: HttpRequest, member: Member) -> HttpResponse:
    by = asked if (asked := request.GET.get("by")) in ("clan", "group") else "office"
    found, headed = _headed(request, member, by)
    courtiers = the_court.courtiers(member, [character for _heading, character in headed])
    rows = zip((heading for heading, _character in headed), courtiers, strict=True)
    sections = [(x, [one for _x, one in part]) for x, part in groupby(rows, lambda row: row[0])]
    return show(request, "court/court.html", by=by, page=found, sections=sections)


@page()
def courtier(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = get_object_or_404(Character.objects.visible_to(member), pk=id)
    form = StandingForm(posted(request), initial=vars(character))
    if request.method == "POST" and not rules_on_court(member):
        raise PermissionDenied
    if form.is_valid():
        with form.catching():
            shown = request.POST.get("shown")
            standing.set_standing(member, character, **form.cleaned_data, shown=shown)
            return done(request, _("Saved."), request.path)
    harpy = rules_on_court(member)
    own = character.is_played_by(member)
    boons = with_parties(Boon.objects.visible_to(member).open().of(character))
    believed = Boon.objects.believed_by(member).filter(pk__in=character.memories.values("about"))
    remembered = with_parties(believed)[:50] if own else []
    rulings = character.status_rulings.select_related("by__user")[:20]
    return show(
        request,
        "court/courtier.html",
        who=the_court.courtiers(member, [character])[0],
        form=form if member.is_storyteller or form.is_bound or (harpy and not own) else None,
        summary=the_court.standing_shown(character),
        declaration=character.is_open_to(member)
        and DeclarationForm(None, member, character.declared_clan),
        readable=character.is_readable_by(member),
        in_play=character.is_active,
        out_of_play=not character.is_active and character.get_status_display(),
        boons=known_boons(member, [*remembered, *boons[:50]], harpy),
        rulings=[(x, author(member, x)) for x in rulings],
    )


@button()
def declare(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    standing.declare_clan(
        member, Character(pk=id), **cleaned(DeclarationForm(request.POST, member))
    )
    return done(request, _("Saved."), to(member, "courtier", id))


@button(Role.STORYTELLER)
def declare_all(request: HttpRequest, member: Member) -> HttpResponse:
    message = _("Clans declared: %(n)d.") % {"n": standing.declare_true_clans(member)}
    return done(request, message, to(member, "court") + "?by=clan")

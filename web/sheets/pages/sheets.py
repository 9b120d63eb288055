from datetime import datetime, time
from functools import cache
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import UNAPPROVED
from characters.queries import ledger
from characters.queries.history import sheet_as_of
from characters.queries.layout import Layout, lay_out
from characters.queries.successors import unconfirmed_deaths
from characters.services import deaths, sheets
from chronicles.core.links import to
from chronicles.models import Member, Role
from disciplines.queries.gaps import has_gaps
from disciplines.queries.ties import ties_of
from rulebook.character.sheet import BLANK, starting_sheet
from rulebook.character.state import AT_REST
from web.common.pages import button, cleaned, done, page, posted, show
from web.common.picker import SHOWN
from web.night.pages.sheets import sheet_panel
from web.sheets.forms.deaths import DeathForm, HeirForm
from web.sheets.forms.editing import NotesForm
from web.sheets.forms.history import AsOfForm
from web.sheets.forms.sheet import ListedField, SheetForm


def open_character(member: Member, id: UUID) -> Character:
    return get_object_or_404(
        Character.objects.open_to(member).select_related("player__user"), pk=id
    )


@page()
def options(request: HttpRequest, member: Member) -> HttpResponse:
    """What a picker's search box finds."""
    found = Character.objects.visible_to(member).active().search(request.GET.get("find", ""))
    return show(request, "forms/picker.html#options", found=found.values("id", "name")[:SHOWN])


def _public_sheet(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    visible = Character.objects.visible_to(member).select_related("domitor")
    character = get_object_or_404(visible, pk=id)
    layout = lay_out(member.rules, character) if character.is_readable_by(member) else None
    return show(request, "sheets/public.html", character=character.public, layout=layout)


@page()
def sheet(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    try:
        character = Character.objects.open_to(member).get(pk=id)
    except Character.DoesNotExist:
        return _public_sheet(request, member, id)
    if character.is_played_by(member):
        character.player = member  # spares two queries
    form = AsOfForm(request.GET if "as_of" in request.GET else None)
    as_of = None
    then = character.sheet
    if form.is_valid():
        as_of = datetime.combine(form.cleaned_data["as_of"], time.max, member.chronicle.zone)
        then = sheet_as_of(character, as_of)
    chooses_heir = member.is_storyteller and character.is_dead and member.rules.house.carry_over

    @cache
    def read_layout() -> Layout | None:
        state = AT_REST if as_of else None  # today's figures are in the live panel
        return lay_out(member.rules, character, then, state) if then != BLANK else None

    return show(
        request,
        "sheets/sheet.html",
        character=character,
        panel=None if as_of else sheet_panel(member, character),
        # Functions, which the template calls only for a fragment that is not cached.
        read_layout=read_layout,
        read_balance=lambda: ledger.balance(character, as_of),
        read_has_gaps=lambda: has_gaps(member.rules, character),
        read_ties=lambda: ties_of(member, character),
        unconfirmed=character.is_dead and unconfirmed_deaths(member).filter(pk=id).exists(),
        death=DeathForm(initial=vars(character) if character.is_dead else None),
        heir=HeirForm(None, member, character) if chooses_heir else None,
        storyteller_notes=character.storyteller_notes if member.is_storyteller else "",
        claimable=member.is_storyteller and Character.objects.claimable().filter(pk=id).exists(),
        as_of=as_of,
        has_rewrite=lambda: character.rewrites.filter(status__in=UNAPPROVED).exists(),
        form=form,
    )


@button(Role.STORYTELLER)
def heir(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    dead = open_character(member, id)
    chosen = cleaned(HeirForm(request.POST, member, dead))["heir"]
    deaths.choose_heir(member, dead, chosen, request.POST.get("shown"))
    return done(request, _("Saved."), to(member, "sheet", id))


def _usernames(member: Member) -> list[str]:
    people = Member.objects.visible_to(member).order_by("user__handle")
    return list(people.values_list("user__username", flat=True)[:SHOWN])


def _still_editing(request: HttpRequest, form: SheetForm, **context: Character) -> HttpResponse:
    """A trait has been picked. It joins the form, and is saved with the rest."""
    form.errors.pop("name", None)
    usernames = _usernames(form.member)
    return show(request, "sheets/edit.html", 200, form=form, usernames=usernames, **context)


@page(Role.STORYTELLER)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    start = starting_sheet(member.rules)
    blank = Character(creature=start.creature, traits=start.traits)
    form = SheetForm(posted(request), member, blank)
    del form.fields["reason"]
    form.fields["listed"] = ListedField()
    if "add" in request.POST:
        return _still_editing(request, form)
    if form.is_valid():
        with form.catching():
            fields = {name: x for name, x in form.as_typed().items() if name in sheets.FIELDS}
            if fields["listed"] is None:
                del fields["listed"]
            made = sheets.create_character(member, form.typed_sheet(), names=form.names(), **fields)
            return done(request, _("Created."), to(member, "sheet", made.id))
    return show(request, "sheets/edit.html", form=form, usernames=_usernames(member))


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    form = SheetForm(posted(request), member, character)
    if "add" in request.POST:
        return _still_editing(request, form, character=character)
    if form.is_valid():
        with form.catching():
            why = {
                "reason": form.cleaned_data["reason"],
                "refund": form.cleaned_data["refund"] or 0,
            }
            sheets.edit_character(member, character, form.edits(), names=form.names(), **why)
            return done(request, _("Saved."), to(member, "sheet", id))
    context = {"form": form, "character": character, "usernames": _usernames(member)}
    return show(request, "sheets/edit.html", None, **context)


@page(edits=True)
def notes(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    form = NotesForm(posted(request), member, character)
    if form.is_valid():
        with form.catching():
            sheets.edit_character(member, character, form.edits())
            return done(request, _("Saved."), to(member, "sheet", id))
    return show(request, "sheets/notes.html", form=form, character=character)

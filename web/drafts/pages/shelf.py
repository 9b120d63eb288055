"""Ready-made characters: picking one, keeping the shelf, and the code for the door."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from characters.queries.claims import on_offer
from chronicles.core.links import to
from chronicles.models import Member, Permission, Role
from disciplines.queries.shelf import shelf, shelf_item, walk_in_invite, why_not_take
from disciplines.services import shelf as services
from web.common.pages import button, done, page, posted, public_url, show
from web.drafts.forms.cards import clan_disciplines
from web.drafts.forms.shelf import NewReadyMadeForm, ReadyMadeForm, TakeForm


@page()
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    items = shelf(member)
    why_not = why_not_take(member)
    return show(
        request,
        "drafts/shelf.html",
        offered=[x for x in items if x.is_offered],
        others=[x for x in items if not x.is_offered],
        why_not=why_not,
        may_claim=not (why_not or member.is_storyteller) and on_offer(member).exists(),
    )


@page()
def take(request: HttpRequest, member: Member, slug: str) -> HttpResponse:
    try:
        item = shelf_item(member, slug)
    except Http404:  # a storyteller may take it off while she is thinking of a name
        messages.warning(request, _("That one is not on the shelf. Choose another."))
        return redirect(to(member, "shelf"))
    form = TakeForm(posted(request))
    if form.is_valid():
        with form.catching():
            name = form.cleaned_data["name"]
            made = services.take_ready_made(member, slug, name, request.POST.get("shown"))
            message = _("%(name)s is ready. Give that name at the door.") % {"name": made}
            return done(request, message, to(member, "sheet", made.pk))
    context = {"item": item, "character": item.character, "layout": item.layout}
    return show(
        request, "drafts/ready_made.html", None, form=form, why_not=why_not_take(member), **context
    )


@page(Role.STORYTELLER)
def add(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewReadyMadeForm(posted(request), member)
    if form.is_valid():
        with form.catching():
            item = services.add_ready_made(member, **form.cleaned_data)
            message = _("It is filled in, and on the shelf. Edit whatever you like.")
            return done(request, message, to(member, "ready-made", item.slug))
    return show(request, "drafts/new_ready_made.html", form=form)


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, slug: str) -> HttpResponse:
    item = shelf_item(member, slug)
    form = ReadyMadeForm(posted(request), member, item)
    is_picking = "add" in request.POST  # the trait joins the form, and is saved with the rest
    if not is_picking and form.is_valid():
        with form.catching():
            services.edit_ready_made(member, slug, form.so_far, form.told(), form.names())
            return done(request, _("Saved."), to(member, "ready-made", slug))
    return show(
        request,
        "drafts/edit_ready_made.html",
        200 if is_picking else None,
        item=item,
        form=form,
        in_clan=clan_disciplines(member.rules, item.row.clan),
        highest_pick=member.rules.ruleset.creation.discipline_dots,
    )


@button(Role.STORYTELLER)
def place(request: HttpRequest, member: Member, slug: str) -> HttpResponse:
    on_shelf = request.POST.get("on_shelf") == "yes"
    services.set_on_shelf(member, slug, on_shelf)
    message = _("It is back on the shelf.") if on_shelf else _("It is off the shelf.")
    return done(request, message, to(member, "shelf"))


@page(Permission.WORK_DOOR)
def code(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        services.open_walk_in_code(member)
        return redirect(request.path)
    invite = walk_in_invite(member)
    link = invite and public_url(request, reverse("join", args=[invite.code]))
    return show(request, "drafts/walk_in_code.html", invite=invite, link=link)

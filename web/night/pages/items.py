from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.names import named
from conflicts.models import Item
from conflicts.models.items import in_use
from conflicts.queries.wording import holder_lines
from conflicts.services import items
from web.common.pages import cleaned, done, page, posted, show
from web.common.paging import paged
from web.night.forms.items import HandoverForm, ItemForm
from web.night.pages.base import shown, tap


def _visible(member: Member, id: UUID) -> Item:
    return get_object_or_404(Item.objects.visible_to(member).select_related("holder"), pk=id)


@page(narrated=True)
def all_items(request: HttpRequest, member: Member) -> HttpResponse:
    found = Item.objects.visible_to(member).select_related("holder")
    if words := request.GET.get("q", "").strip():
        holders = Character.objects.open_to(member).search(words)
        number = words.lstrip("#")
        numbered = Q(number=number) if number.isdecimal() and len(number) < 9 else Q()
        found = found.filter(named(found, "name", words) | Q(holder__in=holders) | numbered)
    return show(request, "night/items.html", page=paged(request, found))


@page(narrated=True)
def item(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = _visible(member, id)
    context = {"item": found, "form": HandoverForm(None, member), "lines": holder_lines(found)}
    context["wearable"] = found.holder and found.protection(member.rules)
    if found.holder and found.is_readied(member.rules):
        context["readied"] = True
        context["is_ready"] = found in in_use(
            member.rules, Item.objects.filter(holder=found.holder)
        )
    return show(request, "night/item.html", None, **context)


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, id: UUID | None = None) -> HttpResponse:
    found = _visible(member, id) if id else None
    form = ItemForm(posted(request), member, found)
    if form.is_valid():
        with form.catching():
            fields = form.cleaned_data
            saved = (
                items.edit_item(member, found, **fields)
                if found
                else items.create_item(member, **fields)
            )
            return done(request, _("Saved."), to(member, "item", saved.pk))
    return show(request, "night/edit_item.html", form=form, item=found)


@tap()
def hand_over(request: HttpRequest, member: Member, id: UUID) -> str:
    found = _visible(member, id)
    to_staff = "to_staff" in request.POST
    taker = None if to_staff else cleaned(HandoverForm(request.POST, member))["to"]
    items.hand_over(member, found, taker, shown(request))
    messages.success(request, _("Handed over."))
    return to(member, "items")


@tap()
def wear(request: HttpRequest, member: Member, id: UUID) -> None:
    items.wear(member, Item(pk=id), request.POST.get("worn") == "yes")

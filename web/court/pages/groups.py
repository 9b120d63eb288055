from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member, Role
from story.models import Group
from story.queries.court import BY_STATUS, courtiers
from story.queries.groups import among, members_of, sizes_of
from story.services import groups
from web.common.pages import button, done, page, posted, show
from web.common.paging import paged
from web.court.forms.court import GroupForm


@page()
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    found = paged(request, Group.objects.visible_to(member).order_by("kind", "name", "id"), 60)
    sizes = sizes_of(member, found.items)
    rows = [(group, sizes.get(group.pk, 0)) for group in found]
    return show(request, "court/groups.html", page=found, rows=rows)


@page()
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    group = get_object_or_404(Group.objects.visible_to(member), pk=id)
    known = among(member, Character.objects.visible_to(member), group)
    found = paged(request, known.order_by(*BY_STATUS), 48)
    present = courtiers(member, [x for x in found if x.is_active])
    former = [{"id": x.pk, "name": x.name} for x in found if not x.is_active]
    return show(
        request, "court/group.html", group=group, page=found, present=present, former=former
    )


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, id: UUID | None = None) -> HttpResponse:
    group = id and get_object_or_404(Group.objects.visible_to(member), pk=id)
    initial: dict[str, object] = {"kind": Group.Kind.COTERIE}
    if group:
        initial = vars(group) | {"members": members_of(member, [group])[group.pk]}
    form = GroupForm(posted(request), member, initial=initial)
    if form.is_valid():
        with form.catching():
            if group:
                groups.change_group(member, group, **form.cleaned_data)
            saved = group or groups.create_group(member, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "group", saved.pk))
    return show(request, "court/edit_group.html", form=form, group=group)


@button(Role.STORYTELLER)
def remove(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    groups.remove_group(member, Group(pk=id))
    return done(request, _("The group is removed."), to(member, "groups"))


@button(Role.STORYTELLER)
def from_sheets(request: HttpRequest, member: Member) -> HttpResponse:
    message = _("Characters put into groups: %(n)d.") % {"n": groups.join_from_sheets(member)}
    return done(request, message, to(member, "groups"))

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Duty, Member, Permission, Role
from chronicles.models.permissions import permissions_of
from chronicles.queries.names import named
from chronicles.services import members
from web.common.pages import button, cleaned, done, page, posted, public_url, show
from web.common.paging import paged
from web.common.viewing import start_viewing, stop_viewing
from web.people.forms.members import MemberForm, ProfileForm, ViewAsForm


def _table() -> dict[str, list[tuple[Role | Duty, list[Permission]]]]:
    """Each role with what it adds to the one below, and each duty with all that it opens."""
    roles: list[tuple[Role | Duty, list[Permission]]] = []
    below: list[Permission] = []
    for role in Role:
        roles.append((role, [x for x in permissions_of(role) if x not in below]))
        below = permissions_of(role)
    return {"roles": roles, "duties": [(duty, permissions_of(duty)) for duty in Duty]}


@page(Role.STORYTELLER)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    found = Member.objects.visible_to(member).order_by("user__handle")
    found = found.filter(named(found, "user__handle", request.GET.get("q", "")))
    return show(request, "people/people.html", people=paged(request, found), table=_table())


@page(Role.ADMIN, edits=True)
def person(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    other = get_object_or_404(Member.objects.visible_to(member), pk=id)
    form = MemberForm(posted(request), initial={"role": other.role, "duties": other.duties})
    if form.is_valid():
        with form.catching():
            members.change_member(member, other, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "home" if other == member else "people"))
    context = {"other": other, "may_be_reset": members.may_be_reset(other), "table": _table()}
    return show(request, "people/person.html", None, form=form, **context)


@button()
def remove(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    members.remove_member(member, Member(pk=id))
    if id == member.pk:
        return done(request, _("You have left the chronicle."), reverse("chronicles"))
    return done(request, _("Removed. Their characters stay."), to(member, "people"))


@button(Role.ADMIN)
def reset_link(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    other = get_object_or_404(Member.objects.visible_to(member), pk=id)
    link = public_url(request, members.issue_reset_link(member, other))
    return show(request, "accounts/reset_link.html", 200, link=link, who=other)


@button()
def playing(request: HttpRequest, member: Member) -> HttpResponse:
    members.switch_playing(member, request.POST.get("playing") == "yes")
    return redirect(to(member, "tonight" if member.role == Role.PLAYER else "home"))


@button(Role.ADMIN)
def view_as(request: HttpRequest, member: Member) -> HttpResponse:
    """With no duty, it leads back."""
    if not (duty := cleaned(ViewAsForm(request.POST))["duty"]):
        stop_viewing(request, member)
        return redirect(to(member, "people"))
    start_viewing(request, member, Duty(duty))
    return redirect(to(member, "tonight" if duty == Duty.NARRATOR else "home"))


@page()
def guide(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "people/guide.html")


@page(edits=True)
def profile(request: HttpRequest, member: Member) -> HttpResponse:
    form = ProfileForm(posted(request), initial=vars(member))
    if form.is_valid():
        members.describe_self(member, **form.cleaned_data)
        return done(request, _("Saved."), to(member, "more"))
    return show(request, "people/profile.html", form=form)

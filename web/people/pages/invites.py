from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Claim, Promise
from characters.queries.claims import on_offer, uninvited
from characters.services import claims
from chronicles.core.links import to
from chronicles.models import Invite, Member, Role, User
from chronicles.queries.settings import introduction_of
from chronicles.services.invites import find_invite, mail_invite, revoke_invite
from disciplines.queries.shelf import why_not_take
from web.accounts.forms.accounts import AddressForm, SignUpForm, UsernameForm
from web.accounts.pages.discord import forget_stranger, stranger_from_discord
from web.common.errors import error
from web.common.middleware import client_address
from web.common.pages import button, done, page, posted, public_url, show
from web.common.paging import paged
from web.people.forms.invites import InviteForm

SHEET_GONE = gettext_lazy(
    "The sheet that came with this invite is no longer free. Ask a storyteller."
)


@page(Role.STORYTELLER)
def invites(request: HttpRequest, member: Member) -> HttpResponse:
    form = InviteForm(posted(request), member, initial={"character": request.GET.get("character")})
    if form.is_valid():
        with form.catching():
            return redirect(to(member, "invite", claims.invite(member, **form.cleaned_data).id))
    usable = (
        Invite.objects.visible_to(member).usable().select_related("promise__character", "walk_in")
    )
    return show(
        request,
        "people/invites.html",
        form=form,
        invites=paged(request, usable),
        claims=Claim.objects.visible_to(member).pending().count(),
        uninvited=uninvited(member).count(),
    )


@page(Role.STORYTELLER)
def invite(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Invite.objects.visible_to(member), pk=id)
    link = public_url(request, reverse("join", args=[found.code]))
    form = AddressForm(posted(request))
    if form.is_valid():
        with form.catching():
            mail_invite(member, found, **form.cleaned_data)
            return done(request, _("The invite is on its way."), request.path)
    context = {"invite": found, "link": link, "form": form if settings.SENDS_MAIL else None}
    return show(request, "people/invite.html", None, **context)


@button(Role.STORYTELLER)
def revoke(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    revoke_invite(member, Invite(pk=id))
    return done(request, _("Revoked. That link no longer works."), to(member, "invites"))


def join(request: HttpRequest, code: str) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    try:
        found = find_invite(code, str(user.pk) if user else client_address(request))
    except Http404:
        advice = _("Check the link, or ask your storyteller for a new one.")
        return error(request, 404, _("No such invite"), advice)
    if not found.is_usable:
        return _spent(request, user, found)

    character = claims.promised(found)
    promise = Promise.objects.filter(invite=found).select_related("mailed_to").first()
    had_one = bool(promise)
    known = {"email": promise.mailed_to.address} if promise and promise.mailed_to else {}
    wants_password = "password" in request.GET or "password" in request.POST
    stranger = None if wants_password else stranger_from_discord(request)
    sent = None if user else posted(request)
    form = (
        UsernameForm(sent, initial={"username": stranger.username, **known})
        if stranger
        else SignUpForm(sent, initial=known)
    )
    if (user and request.method == "POST") or form.is_valid():
        try:
            with form.catching():
                if user:
                    member = claims.accept_invite(user, found)
                else:
                    member = claims.sign_up(form.account(), found, stranger)
                    forget_stranger(request)
                    login(request, member.user)
                if theirs := member.characters.filter(promises__invite=found).first():
                    return redirect(to(member, "sheet", theirs.pk))
                if had_one:
                    messages.warning(request, SHEET_GONE)
                if hasattr(found, "walk_in") and not why_not_take(member):
                    return redirect(to(member, "shelf"))
                return redirect(to(member, "claim" if _may_have_a_sheet(member) else "home"))
        except Http404:
            return _spent(request, user, found)
    context = {"character_name": character and character.name, "gone": had_one and SHEET_GONE}
    about = introduction_of(found.chronicle)
    return show(
        request,
        "people/join.html",
        None,
        form=form,
        invite=found,
        stranger=stranger,
        introduction=about,
        **context,
    )


def _may_have_a_sheet(member: Member) -> bool:
    is_new = member.role == Role.PLAYER and not member.characters.exists()
    return is_new and on_offer(member).exists()


def _spent(request: HttpRequest, user: User | None, invite: Invite) -> HttpResponse:
    """People scan their slip again to get back to the game."""
    member = user and user.memberships.present().filter(chronicle=invite.chronicle).first()
    if member:
        return redirect(to(member, "home"))
    return show(request, "people/invite_spent.html", 404)

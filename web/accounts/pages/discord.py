"""To Discord and back: to sign in, to join, to link an account, or in place of a password."""

from datetime import timedelta

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import is_valid_path, reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from chronicles.core import discord_oauth, throttle
from chronicles.core.discord_oauth import Identity
from chronicles.core.errors import Conflict
from chronicles.models import DiscordAccount, User
from chronicles.services import discord_accounts
from web.accounts.forms.accounts import ProofForm
from web.accounts.pages.destination import keep_destination, take_destination
from web.common.middleware import client_address
from web.common.pages import done, posted, show, signed_in

STATE = "discord_state"
STRANGER = "discord_stranger"
REMEMBERED = timedelta(minutes=10)
TRIPS_A_MINUTE = 120  # from one address, which a whole venue may share


def stranger_from_discord(request: HttpRequest) -> Identity | None:
    """Whoever Discord has just vouched for in this browser, if no account here is linked to her."""
    kept = request.session.get(STRANGER)
    if kept and kept["until"] > timezone.now().timestamp():
        return Identity(**kept["identity"])
    return None


def forget_stranger(request: HttpRequest) -> None:
    request.session.pop(STRANGER, None)


def _remember_stranger(request: HttpRequest, identity: Identity) -> None:
    until = (timezone.now() + REMEMBERED).timestamp()
    request.session[STRANGER] = {"identity": identity.model_dump(), "until": until}


@require_GET  # the CSP lets no form lead to another site
def leave(request: HttpRequest) -> HttpResponse:
    if not discord_oauth.is_set_up():
        raise Http404
    throttle.attempt(f"discord:{client_address(request)}", TRIPS_A_MINUTE)
    url, state = discord_oauth.consent_page()
    request.session[STATE] = state
    keep_destination(request)
    return HttpResponseRedirect(url)


@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    if not discord_oauth.is_set_up():
        raise Http404
    user = request.user if isinstance(request.user, User) else None
    destination = take_destination(request, "account" if user else "sign-in")
    try:
        identity = _identify(request)
        if user:
            return _as_signed_in(request, user, identity, destination)
        return _as_signed_out(request, identity, destination)
    except Conflict as conflict:
        messages.error(request, str(conflict))
        return HttpResponseRedirect(destination)


def _identify(request: HttpRequest) -> Identity:
    state = request.session.pop(STATE, "")
    if not (state and constant_time_compare(state, request.GET.get("state", ""))):
        raise Conflict(_("That did not start in this browser, or is out of date. Try again."))
    if not (code := request.GET.get("code")):
        raise Conflict(_("Discord was not allowed to say who you are, so nothing was done."))
    return discord_oauth.identify(code)


def _as_signed_in(
    request: HttpRequest, user: User, identity: Identity, destination: str
) -> HttpResponse:
    owner = discord_accounts.recognise(identity)
    if owner == user:
        return done(request, _("Discord has confirmed that it is you."), destination)
    if owner:
        raise Conflict(_("That Discord account is linked to another account here."))
    if DiscordAccount.objects.filter(user=user).exists():
        raise Conflict(_("That is not the Discord account that you have linked."))
    _remember_stranger(request, identity)
    return redirect("discord-account")


def _as_signed_out(request: HttpRequest, identity: Identity, destination: str) -> HttpResponse:
    if owner := discord_accounts.recognise(identity):
        login(request, owner)
    elif (match := is_valid_path(destination)) and match.view_name == "join":
        _remember_stranger(request, identity)
    else:
        raise Conflict(
            _(
                "No account here is linked to that Discord account. Sign in another way and link "
                "it on your account page. If you are new, open your invite."
            )
        )
    return HttpResponseRedirect(destination)


@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    stranger = stranger_from_discord(request)
    form = ProofForm(posted(request), user)
    if stranger and form.is_valid():
        with form.catching():
            discord_accounts.link(user, stranger, **form.cleaned_data)
            forget_stranger(request)
            return done(request, _("You can now sign in with Discord."), reverse("account"))
    return show(request, "accounts/discord.html", form=form, stranger=stranger)


@signed_in
@require_POST
def unlink(request: HttpRequest, user: User) -> HttpResponse:
    try:
        discord_accounts.unlink(user)
    except Conflict as conflict:
        messages.error(request, str(conflict))
        return redirect("discord-account")
    return done(request, _("Discord no longer signs you in."), reverse("account"))

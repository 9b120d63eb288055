"""Both sides of signing in a second device."""

import secrets

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chronicles.models import User
from chronicles.services import pairing
from web.accounts.forms.sign_in import NumberForm
from web.common.pages import done, posted, public_url, show, signed_in

DEVICE_KEY = "device_key"
REFRESH_SECONDS = 3


@signed_in
def first_device(request: HttpRequest, user: User) -> HttpResponse:
    form = NumberForm(posted(request))
    if form.is_valid():
        with form.catching():
            pairing.approve(user, **form.cleaned_data)
            return done(request, _("Your other device is signing in."), reverse("account"))
    hers = pairing.live_pairings().filter(user=user, approved=False).first()
    link = hers and public_url(request, reverse("second-device", args=[hers.code]))
    context = {"form": form, "link": link, "minutes": pairing.MINUTES}
    return show(request, "accounts/first_device.html", None, **context)


@signed_in
@require_POST
def new_code(request: HttpRequest, user: User) -> HttpResponse:
    pairing.begin(user)
    return redirect("first-device")


def second_device(request: HttpRequest, code: str) -> HttpResponse:
    template = "accounts/second_device.html"
    if request.user.is_authenticated:  # somebody else's code must not swap her account for theirs
        message = _("This device is signed in already, as %s.") % request.user
        return done(request, message, reverse("account"))
    if not (found := pairing.live_pairings().filter(code=code).first()):
        return show(request, template, 404)
    if request.method == "POST":
        pairing.answer(found, request.session.setdefault(DEVICE_KEY, secrets.token_hex()))
        return redirect("second-device", code)
    if not found.device:
        return show(request, template, account=found.user)
    key = request.session.get(DEVICE_KEY, "")
    if not pairing.is_answered_by(found, key):
        return show(request, template, 404)
    if found.approved and pairing.finish(found, key):
        login(request, found.user)
        return redirect("start")
    response = show(request, template, number=found.number)
    response["Refresh"] = str(REFRESH_SECONDS)
    return response

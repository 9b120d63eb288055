from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.services import sign_in_links
from web.accounts.forms.accounts import ForgottenForm
from web.accounts.pages.destination import keep_destination, take_destination
from web.common.pages import done, posted, show


def ask_for_link(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if form.is_valid():
        try:
            sign_in_links.mail_link(**form.cleaned_data)
        except Conflict as conflict:
            messages.error(request, str(conflict))
            return redirect("ask-for-link")
        keep_destination(request)
        message = _(
            "If that account has a confirmed address, a link is on its way there. "
            "It works for %d minutes."
        )
        return done(request, message % sign_in_links.MINUTES, request.get_full_path())
    return show(request, "accounts/ask_for_link.html", form=form, sends_mail=settings.SENDS_MAIL)


def sign_in_by_link(request: HttpRequest, key: str) -> HttpResponse:
    link = sign_in_links.find_link(key)
    if link and request.method != "POST":
        return show(request, "accounts/sign_in_by_link.html", account=link.user)
    if link and sign_in_links.use_link(link):
        destination = take_destination(request)
        login(request, link.user)
        return HttpResponseRedirect(destination)
    if request.user.is_authenticated:  # a second tap, or the same mail opened again
        return redirect("start")
    return show(request, "accounts/sign_in_by_link.html", 404)

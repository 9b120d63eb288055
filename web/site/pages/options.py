"""The forms for the public address, mail and Discord sign-in."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.models import User
from hosting import options
from web.common.pages import posted, show
from web.site.forms.site import AddressForm, DiscordForm, MailForm, OptionsForm
from web.site.pages.common import operators_page, restarting


def _test_or_save(
    request: HttpRequest,
    user: User,
    form: OptionsForm,
    test: Callable[[dict[str, str]], str],
    template: str,
    **context: Any,
) -> HttpResponse:
    """The Test button's script asks for the outcome alone, so a typed secret stays in its field."""
    status = None
    if form.is_valid():
        with form.catching():
            values = form.values()
            if not form.is_test:
                options.save(user, values, form.cleaned_data.get("password", ""))
                then = values.get(options.URL, "") + request.path
                return restarting(request, _("Saved. Starting again"), then)
            messages.success(request, test(values))
            status = 200
    if "X-Test" in request.headers:
        return show(request, "site/_options.html#outcome", status, form=form)
    return show(request, template, status, form=form, **context)


@operators_page
def address(request: HttpRequest, user: User) -> HttpResponse:
    def test(values: dict[str, str]) -> str:
        options.try_address(user, values[options.URL].rstrip("/"))
        return _("That address leads to this site.")

    form = AddressForm(posted(request), "test" in request.POST)
    in_use = f"{request.scheme}://{request.get_host()}" == form.stored.get(options.URL)
    if form.is_valid() and in_use and not form.cleaned_data["url"]:
        form.add_error("url", _("You came in by this address, so clearing it would shut you out."))
    return _test_or_save(request, user, form, test, "site/address.html")


@operators_page
def mail(request: HttpRequest, user: User) -> HttpResponse:
    def test(values: dict[str, str]) -> str:
        to: str = form.cleaned_data["to"]
        options.try_mail(user, values[options.SMTP_URL], values[options.MAIL_FROM], to)
        return _("The mail server took a test mail for %s.") % to

    form = MailForm(posted(request), "test" in request.POST)
    form.initial["to"] = user.email
    return _test_or_save(request, user, form, test, "site/mail.html")


@operators_page
def discord(request: HttpRequest, user: User) -> HttpResponse:
    def test(values: dict[str, str]) -> str:
        if not values[options.DISCORD_SECRET]:
            raise Conflict(_("The test needs the client secret."))
        options.try_discord(user, values[options.DISCORD_ID], values[options.DISCORD_SECRET])
        return _("Discord knows that client ID and secret.")

    form = DiscordForm(posted(request), "test" in request.POST)
    redirect = settings.PUBLIC_URL and settings.PUBLIC_URL + reverse("discord-return")
    return _test_or_save(request, user, form, test, "site/discord.html", redirect=redirect)

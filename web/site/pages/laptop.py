"""Pages for the laptop itself. They exist only under `seneschal start`."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chronicles.services import accounts
from hosting import network, operators, restarts
from web.chronicle.pages.chronicles import start
from web.common.middleware import is_at_the_laptop
from web.common.pages import show
from web.site.pages.common import restarting


def _require_the_laptop(request: HttpRequest) -> None:
    if not is_at_the_laptop(request):
        raise PermissionDenied(_("Do this on the computer that runs Seneschal."))


def welcome(request: HttpRequest) -> HttpResponse:
    if is_at_the_laptop(request) and (first := accounts.first_account_path()):
        return show(request, "site/welcome.html", first=first)
    return start(request)


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    """Between the demo and a club that has not begun."""
    _require_the_laptop(request)
    to_demo = "demo" in request.POST
    if to_demo and not (settings.DEMO or accounts.first_account_path()):
        raise PermissionDenied(_("Your club has begun, and the demo would take its place."))
    restarts.ask(demo=to_demo, phones="")
    doing = _("Setting up the demo") if to_demo else _("Leaving the demo")
    return restarting(request, doing, reverse("start"))


def phones(request: HttpRequest) -> HttpResponse:
    _require_the_laptop(request)
    if not settings.DEMO:
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        accounts.require_operator(request.user)
    addresses = network.lan_addresses()
    if request.method == "POST":
        chosen = request.POST.get("address", "")
        if chosen == "likeliest" and addresses:
            chosen = addresses[0]
        if not chosen or chosen in addresses:
            restarts.ask(phones=chosen)
            doing = _("Letting phones in") if chosen else _("Closing the site to phones")
            return restarting(request, doing, request.path)
        if addresses:
            messages.error(request, _("This computer no longer has that address."))
    context = {"addresses": addresses, "chosen": settings.PHONES_ADDRESS}
    return show(request, "site/phones.html", None, url=f"{settings.PUBLIC_URL}/", **context)


@require_POST
def reset_file(request: HttpRequest) -> HttpResponse:
    _require_the_laptop(request)
    saved = operators.save_reset_links(request.build_absolute_uri("/").rstrip("/"))
    messages.success(request, _("Open this file on this computer: %(path)s") % {"path": saved})
    return redirect("forgotten-password")


urlpatterns = [
    path("laptop/reset-file/", reset_file, name="reset-file"),
    path("laptop/switch/", switch, name="switch-demo"),
    path("laptop/phones/", phones, name="phones"),
]
if not settings.DEMO:
    urlpatterns.append(path("", welcome))

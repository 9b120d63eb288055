"""One small page on which somebody chooses how she is reached, and the links in her mail."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from chronicles.core import push
from chronicles.core.errors import Conflict
from chronicles.models import User
from chronicles.services import channels
from web.accounts.forms.accounts import MailForm
from web.common.pages import cleaned, done, posted, show, signed_in
from web.inbox.forms.channels import DeviceForm


def _link_sent(request: HttpRequest, user: User) -> HttpResponse:
    message = _("A link is on its way to %s. Open it to confirm that the address is yours.")
    return done(request, message % user.email, reverse("mail-settings"))


def _refused(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("mail-settings")


@signed_in
def settings_page(request: HttpRequest, user: User) -> HttpResponse:
    stored = {"email": user.email, "wants_mail": user.wants_mail}
    form = MailForm(posted(request), user, initial=stored)
    if form.is_valid():
        with form.catching():
            channels.set_mail(user, **form.cleaned_data)
            if "email" in form.changed_data and user.email and settings.SENDS_MAIL:
                return _link_sent(request, user)
            return done(request, _("Saved."), reverse("mail-settings"))
    return show(
        request,
        "inbox/channels.html",
        form=form,
        sends_mail=settings.SENDS_MAIL,
        devices=user.devices.all(),
        push_key=push.site_key().public,
    )


@signed_in
@require_POST
def ask_to_confirm(request: HttpRequest, user: User) -> HttpResponse:
    try:
        channels.ask_to_confirm(user)
    except Conflict as conflict:
        return _refused(request, str(conflict))
    return _link_sent(request, user)


@signed_in
def confirm_address(request: HttpRequest, user: User, token: str) -> HttpResponse:
    if not channels.is_confirmation(user, token):
        message = _("That link is too old, or is for another account or address than %s’s.")
        return _refused(request, message % user)
    if request.method == "POST":
        channels.confirm_address(user, token)
        return done(request, _("Your address is confirmed."), reverse("mail-settings"))
    return show(request, "inbox/confirm.html")


@csrf_exempt  # a mail program posts it, with no cookie (RFC 8058). The key is the proof
def unsubscribe(request: HttpRequest, id: UUID, key: str) -> HttpResponse:
    """A scanner that only visits changes nothing."""
    subscriber = channels.subscriber(id, key)
    if request.method == "POST":
        channels.set_mail(subscriber, wants_mail=False)
    return show(request, "inbox/unsubscribe.html", 200, wants_mail=subscriber.wants_mail)


@signed_in
@require_POST
def add_device(request: HttpRequest, user: User) -> HttpResponse:
    try:
        channels.add_device(user, **cleaned(DeviceForm(request.POST)))
    except ValidationError as error:
        return _refused(request, " ".join(error.messages))
    except Conflict as conflict:
        return _refused(request, str(conflict))
    return done(request, _("Notifications are on for this device."), reverse("mail-settings"))


@signed_in
@require_POST
def remove_device(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    channels.remove_device(user, get_object_or_404(user.devices, pk=id))
    return done(request, _("That device gets no more notifications."), reverse("mail-settings"))

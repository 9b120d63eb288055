from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chronicles.core.errors import Conflict
from chronicles.models import User
from chronicles.services.accounts import check_first_account_key
from exchange.services import kept_backups
from hosting import backups, restoring, status
from web.common.downloads import file_reply
from web.common.once import unrecorded
from web.common.pages import done, posted, show
from web.site.forms.site import FirstRestoreForm, PasswordForm, RestoreForm, SecondFolderForm
from web.site.pages.common import operators_page, restarting

RESTORE_IS_NEWS = timedelta(hours=1)


def _how_it_stands() -> dict[str, object]:
    state = status.read()
    is_news = state.restored_at and timezone.now() - state.restored_at < RESTORE_IS_NEWS
    return {"state": state, "has_just_restored": is_news}


@operators_page
def listing(request: HttpRequest, user: User) -> HttpResponse:
    context = {
        "backups": kept_backups.listed(),
        "folder": kept_backups.folder(),
        "second_folder": backups.second_folder(),
    }
    return show(request, "site/backups.html", None, **context, **_how_it_stands())


@operators_page
@require_POST
def back_up(request: HttpRequest, user: User) -> HttpResponse:
    try:
        backups.back_up_now(user)
    except Conflict:
        return redirect("site-backups")  # which says why
    return done(request, _("Backed up."), reverse("site-backups"))


@operators_page
@require_POST
def check(request: HttpRequest, user: User, name: str) -> HttpResponse:
    try:
        backups.check(user, name)
        messages.success(request, _("That backup restores."))
    except Conflict as error:
        messages.error(request, str(error))
    return redirect("site-backups")


@operators_page
def one(request: HttpRequest, user: User, name: str) -> HttpResponse:
    backup = backups.named(user, name)
    form = PasswordForm(posted(request))
    if form.is_valid():
        with form.catching():
            if "restore" in request.POST:
                restoring.restore_listed(user, name, **form.cleaned_data)
                return restarting(request, _("Restoring the backup"), reverse("site-backups"))
            content = backups.download(user, name, **form.cleaned_data)
            return unrecorded(file_reply(content, backup.path.stem, "zip"))
    return show(request, "site/backup.html", form=form, backup=backup)


@operators_page
def restore_upload(request: HttpRequest, user: User) -> HttpResponse:
    form = RestoreForm(posted(request), request.FILES or None)
    if form.is_valid():
        with form.catching():
            restoring.restore_upload(user, **form.cleaned_data)
            return restarting(request, _("Restoring the backup"), reverse("site-backups"))
    return show(request, "site/restore.html", form=form)


def restore_first(request: HttpRequest, key: str) -> HttpResponse:
    try:
        check_first_account_key(key)
    except Http404:
        return redirect("sign-in")
    form = FirstRestoreForm(posted(request), request.FILES or None)
    if form.is_valid():
        with form.catching():
            restoring.restore_first(key, **form.cleaned_data)
            # Once it has worked this link is spent, and leads to signing in.
            return restarting(request, _("Restoring the backup"), request.path)
    return show(request, "site/first_restore.html", None, form=form, key=key, **_how_it_stands())


@operators_page
def second_folder(request: HttpRequest, user: User) -> HttpResponse:
    form = SecondFolderForm(posted(request), initial={"folder": backups.second_folder()})
    if form.is_valid():
        with form.catching():
            backups.set_second_folder(user, **form.cleaned_data)
            return done(request, _("Saved."), reverse("site-backups"))
    is_given = backups.SECOND_FOLDER in settings.GIVEN
    return show(request, "site/second_folder.html", form=form, is_given=is_given)

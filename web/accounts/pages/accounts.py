from typing import Any, cast
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth import views as auth
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse, reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chronicles.core import throttle
from chronicles.core.errors import Conflict
from chronicles.core.passwords import ResetTokens, has_no_issuer
from chronicles.models import User
from chronicles.services import accounts
from chronicles.services.deletion import delete_account
from chronicles.services.resets import close_other_ways_in, seal_confidences
from web.accounts.forms.accounts import (
    FirstPasswordForm,
    ForgottenForm,
    LanguageForm,
    ProofForm,
    SignInForm,
    SignUpForm,
    TokenForm,
)
from web.accounts.pages import guesses
from web.accounts.pages.signing_out import wiping
from web.common.middleware import is_at_the_laptop
from web.common.once import unrecorded
from web.common.pages import done, posted, show, signed_in

YEAR = 365 * 24 * 3600


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def offers_mail(self) -> bool:
        return bool(settings.SENDS_MAIL)

    def is_new_site(self) -> bool:
        return bool(accounts.first_account_path())

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        username = request.POST.get("username", "")
        limits = guesses.limits(request, username)
        for subject, most in limits.items():
            throttle.attempt(subject, most)
        response = super().post(request, *args, **kwargs)
        if request.user.is_authenticated:
            for subject in limits:
                throttle.forgive(subject)
            guesses.remember_browser(response, username)
        return response


def _close_other_ways_in(request: HttpRequest, user: User, is_reset: bool) -> None:
    for closed in close_other_ways_in(user, is_reset):
        messages.warning(request, closed)


class ChangePassword(auth.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")

    def get_form_class(self) -> Any:
        has_one = cast(User, self.request.user).has_usable_password()
        return super().get_form_class() if has_one else FirstPasswordForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        subject = (
            f"old-password:{request.user.pk}"  # somebody on a borrowed phone could guess it here
        )
        throttle.attempt(subject, accounts.GUESSES_A_MINUTE)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password is changed."))
        _close_other_ways_in(self.request, form.user, is_reset=False)
        return super().form_valid(form)


class ResetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    token_generator = ResetTokens()
    post_reset_login = True
    success_url = reverse_lazy("start")

    def form_valid(self, form: Any) -> HttpResponse:
        _close_other_ways_in(self.request, form.user, is_reset=True)
        if not has_no_issuer(form.user, self.request.session[auth.INTERNAL_RESET_SESSION_TOKEN]):
            seal_confidences(form.user)
        return super().form_valid(form)


def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if form.is_valid():
        try:
            accounts.mail_reset_link(**form.cleaned_data)
        except Conflict as conflict:
            messages.error(request, str(conflict))
            return redirect("forgotten-password")
        message = _(
            "If that account has an address, a link is on its way there. "
            "If none comes, ask your chronicle’s admin for one."
        )
        return done(request, message, reverse("sign-in"))
    context = {"sends_mail": settings.SENDS_MAIL, "at_the_laptop": is_at_the_laptop(request)}
    return show(request, "accounts/forgotten.html", None, form=form, **context)


def first_account(request: HttpRequest, key: str) -> HttpResponse:
    try:
        accounts.check_first_account_key(key)
    except Http404:
        return redirect("sign-in")
    form = SignUpForm(posted(request))
    if form.is_valid():
        with form.catching():
            login(request, accounts.create_first_account(key, form.account()))
            return redirect("new-chronicle")
    return show(request, "accounts/first.html", form=form)


@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    form = TokenForm(posted(request))
    made = None
    if form.is_valid():
        with form.catching():
            made = accounts.make_token(user, seed=request.POST.get("once", ""), **form.cleaned_data)
            form = TokenForm()
    languages = LanguageForm(initial={"language": user.language})
    context = {"form": form, "made": made, "tokens": user.tokens.all(), "language_form": languages}
    status = 200 if made else None
    return show(request, "accounts/account.html", status, **context)


@signed_in
def delete(request: HttpRequest, user: User) -> HttpResponse:
    form = ProofForm(posted(request), user)
    if form.is_valid():
        with form.catching():
            delete_account(user, **form.cleaned_data)
            logout(request)
            gone = done(request, _("Your account is deleted."), reverse("sign-in"))
            return unrecorded(wiping(request, gone))
    return show(request, "accounts/delete.html", form=form)


@signed_in
@require_POST
def revoke_token(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.revoke_token(user, get_object_or_404(user.tokens, pk=id))
    return done(request, _("The token no longer works."), reverse("account"))


@signed_in
@require_POST
def language(request: HttpRequest, user: User) -> HttpResponse:
    """It says nothing when it works: the page comes back in her language."""
    try:
        accounts.choose_language(user, request.POST.get("language", ""))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("account")


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    response = redirect("account")
    chosen = "light" if request.POST.get("theme") == "light" else "dark"
    response.set_cookie("theme", chosen, max_age=YEAR, samesite="Lax")
    return response

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.forms import AuthenticationForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse, reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from chronicles import throttle
from chronicles.errors import Throttled
from chronicles.forms import SignUpForm, TokenForm
from chronicles.models import User
from chronicles.passwords import ResetTokens
from chronicles.services import accounts
from chronicles.web.errors import too_many
from chronicles.web.pages import done, posted, public_url, show, signed_in
from chronicles.web.paging import paged

GUESSES_A_MINUTE = 5
YEAR = 365 * 24 * 3600


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": gettext_lazy("That username and password do not match.")}


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # By account, not by address: a whole venue signs in from behind one router.
        subject = "sign-in:" + User.handle_of(request.POST.get("username", "").strip()[:200])
        try:
            throttle.attempt(subject, GUESSES_A_MINUTE)
        except Throttled as throttled:
            return too_many(request, throttled)
        response = super().post(request, *args, **kwargs)
        if request.user.is_authenticated:
            throttle.forgive(subject)
        return response


class ChangePassword(auth.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password is changed."))
        return super().form_valid(form)


class ResetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    token_generator = ResetTokens()
    post_reset_login = True
    success_url = reverse_lazy("start")

    def form_valid(self, form: Any) -> HttpResponse:
        form.user.tokens.all().delete()  # a reset may be how the account is being taken back
        return super().form_valid(form)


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
        made = accounts.make_token(user, form.cleaned_data["name"], request.POST.get("once", ""))
        form = TokenForm()
    context = {"form": form, "made": made, "tokens": user.tokens.all()}
    return show(request, "accounts/account.html", 200 if made else None, **context)


@signed_in
@require_POST
def revoke_token(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.revoke_token(user, get_object_or_404(user.tokens, pk=id))
    return done(request, _("The token no longer works."), reverse("account"))


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    response = redirect("account")
    chosen = "light" if request.POST.get("theme") == "light" else "dark"
    response.set_cookie("theme", chosen, max_age=YEAR, samesite="Lax")
    return response


@signed_in
def site_accounts(request: HttpRequest, user: User) -> HttpResponse:
    accounts.require_operator(user)
    found = User.objects.filter(handle__contains=User.handle_of(request.GET.get("q", "")))
    return show(request, "accounts/site.html", accounts=paged(request, found.order_by("handle")))


@signed_in
@require_POST
def allow_chronicles(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.require_operator(user)
    other = get_object_or_404(User, pk=id)
    accounts.allow_chronicles(user, other, request.POST.get("allowed") == "yes")
    return done(request, _("Saved."), reverse("site-accounts"))


@signed_in
@require_POST
def site_reset_link(request: HttpRequest, user: User, id: UUID) -> HttpResponse:
    accounts.require_operator(user)
    other = get_object_or_404(User, pk=id)
    link = public_url(request, accounts.operator_reset_link(user, other))
    return show(request, "accounts/reset_link.html", 200, link=link, who=other)

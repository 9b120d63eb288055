from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from chronicles.models import User
from chronicles.services.accounts import confirm_password, needs_discord, new_account
from web.common.forms import Chips, Form

USERNAME_INPUT = forms.TextInput({"autocomplete": "username", "autocapitalize": "none"})


def _password(help_text: StrOrPromise = "") -> forms.CharField:
    """Never required here: the service knows when it needs one."""
    return forms.CharField(
        label=_("Your password"),
        required=False,
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
        help_text=help_text,
    )


class ProofForm(Form):
    """For what asks for the password. An account that has none is not asked for it."""

    password = _password()

    def __init__(self, data: Any, user: User, **options: Any) -> None:
        super().__init__(data, **options)
        self.needs_discord = needs_discord(user)
        if not user.has_usable_password():
            del self.fields["password"]


class FirstPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    @property
    def needs_discord(self) -> bool:
        return needs_discord(self.user)

    def clean(self) -> dict[str, Any] | None:
        confirm_password(self.user, "")
        return super().clean()


class MailForm(ProofForm):
    field_order = ["email", "wants_mail"]

    email = forms.EmailField(
        label=_("Your email address"),
        required=False,
        max_length=254,
        help_text=_("Optional. It lets you reset your password, and no other member sees it."),
    )
    wants_mail = forms.BooleanField(label=_("Mail me when something needs me"), required=False)
    password = _password(_("Only to change the address."))


class ForgottenForm(Form):
    name = forms.CharField(label=_("Username or email"), max_length=254, widget=USERNAME_INPUT)


class AddressForm(Form):
    address = forms.EmailField(label=_("Or mail it to"), max_length=254)


class UsernameForm(Form):
    """An account with no password, for one who joins with Discord."""

    username = UsernameField(  # normalises before it validates, as the account does
        label=_("Username"),
        max_length=60,
        validators=[
            UnicodeUsernameValidator(
                message=_("Use letters, digits and . _ - @ +, with no spaces.")
            )
        ],
        widget=USERNAME_INPUT,
        help_text=_("One word, such as your first name or a nickname."),
    )

    email = forms.EmailField(
        label=_("Email, if you want reminders"),
        required=False,
        max_length=254,
        help_text=_("You get a mail with a link to confirm it. No member sees it."),
    )
    field_order = ["username", "password", "email"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not settings.SENDS_MAIL:
            del self.fields["email"]

    def account(self) -> User:
        user = new_account(self.cleaned_data["username"], self.cleaned_data.get("password"))
        user.email = self.cleaned_data.get("email", "")
        return user


class SignUpForm(UsernameForm):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=200,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("At least 8 characters."),
    )


def _languages() -> list[tuple[str, StrOrPromise]]:
    choices: list[tuple[str, StrOrPromise]] = [("", _("The same as my browser"))]
    for code, name in settings.LANGUAGES:
        if code in settings.MODEL_TRANSLATED:
            name = _("%(language)s (translated by an AI model)") % {"language": name}
        choices.append((code, name))
    return choices


class LanguageForm(Form):
    language = forms.ChoiceField(
        label=_("Language"), choices=_languages, required=False, widget=Chips
    )


class TokenForm(Form):
    name = forms.CharField(label=_("What is the token for?"), max_length=80)


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": _("That username and password do not match.")}

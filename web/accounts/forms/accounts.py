from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from chronicles.models import User
from chronicles.services.accounts import new_account
from web.common.forms import Form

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


class MailForm(Form):
    email = forms.EmailField(
        label=_("Your address"),
        required=False,
        max_length=254,
        help_text=_("Optional. It lets you reset your password, and no other member sees it."),
    )
    wants_mail = forms.BooleanField(label=_("Mail me when something needs me"), required=False)
    password = _password(_("Only to change the address."))


class ForgottenForm(Form):
    name = forms.CharField(label=_("Username or address"), max_length=254, widget=USERNAME_INPUT)


class DeletionForm(Form):
    password = _password()


class AddressForm(Form):
    address = forms.EmailField(label=_("Or mail it to"), max_length=254)


class SignUpForm(Form):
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
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=200,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("At least 8 characters."),
    )

    def account(self) -> User:
        return new_account(**self.cleaned_data)


class TokenForm(Form):
    name = forms.CharField(label=_("What is the token for?"), max_length=80)


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": _("That username and password do not match.")}

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from chronicles.forms import USERNAME_INPUT
from chronicles.web.forms import Form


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

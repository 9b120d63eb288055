from django import forms
from django.utils.translation import gettext_lazy as _

from web.common.forms import Form


class NumberForm(Form):
    number = forms.CharField(
        label=_("The number that your other device shows"),
        max_length=10,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
        help_text=_("Never type a number that somebody else tells you."),
    )

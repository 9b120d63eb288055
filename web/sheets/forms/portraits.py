from django import forms
from django.utils.translation import gettext_lazy as _

from web.common.forms import Form


class PortraitForm(Form):
    file = forms.FileField(
        label=_("Picture"),
        widget=forms.FileInput({"accept": "image/*,.heic"}),
        help_text=_(
            "It is cropped upright and made small. Where and when it was taken is removed."
        ),
    )

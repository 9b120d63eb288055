from django import forms
from django.utils.translation import gettext_lazy as _

from web.common.forms import Form


def _namesake_field() -> forms.BooleanField:
    label = _("This is somebody else, even if a character here has that name")
    return forms.BooleanField(label=label, required=False)


class VisitorFileForm(Form):
    file = forms.FileField(
        label=_("File"), help_text=_("Progeny, Foundry, Grapevine, a spreadsheet or our own.")
    )
    name = forms.CharField(label=_("Name, if not the file’s"), max_length=120, required=False)
    namesake = _namesake_field()


class VisitorForm(Form):
    namesake = _namesake_field()
    name = forms.CharField(label=_("Character’s name"), max_length=120)
    physical = forms.IntegerField(label=_("Physical pool"), min_value=1, max_value=10, initial=5)
    social = forms.IntegerField(label=_("Social pool"), min_value=1, max_value=10, initial=5)
    mental = forms.IntegerField(label=_("Mental pool"), min_value=1, max_value=10, initial=5)
    potency = forms.IntegerField(label=_("Blood Potency"), min_value=0, max_value=10, initial=1)
    disciplines = forms.CharField(
        label=_("Disciplines and powers"),
        max_length=1000,
        required=False,
        help_text=_("Such as “Auspex 2, Celerity 1, Heightened Senses”."),
    )

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Duty, Role
from web.common.forms import Chips, Form, ManyChips
from web.common.merging import MergingForm


class DutiesField(forms.MultipleChoiceField):
    widget = ManyChips

    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Duties"), choices=Duty.choices, required=False, **options)


class MemberForm(MergingForm):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, widget=Chips)
    duties = DutiesField(help_text=_("Each allows only what is listed for it below."))


class ProfileForm(MergingForm):
    preferred_name = forms.CharField(label=_("Preferred name"), max_length=60, required=False)
    pronouns = forms.CharField(label=_("Pronouns"), max_length=40, required=False)


class ViewAsForm(Form):
    duty = forms.ChoiceField(choices=Duty.choices, required=False)

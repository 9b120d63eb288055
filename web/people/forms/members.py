from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Role
from web.common.forms import Chips
from web.common.merging import MergingForm


class MemberForm(MergingForm):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, widget=Chips)
    auditor = forms.BooleanField(
        label=_("Auditor"),
        required=False,
        help_text=_("Reads players’ ledgers and evidence, and marks findings. Nothing more."),
    )


class ProfileForm(MergingForm):
    preferred_name = forms.CharField(label=_("Preferred name"), max_length=60, required=False)
    pronouns = forms.CharField(label=_("Pronouns"), max_length=40, required=False)

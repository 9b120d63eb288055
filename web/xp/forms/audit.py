from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rulebook.learning.audit.checks import finding_names
from web.common.forms import Form, ReasonField


class AuditForm(Form):
    q = forms.CharField(label=_("Character"), required=False, widget=forms.SearchInput)
    code = forms.ChoiceField(
        label=_("Problem"),
        required=False,
        choices=lambda: [("", _("Any")), *finding_names().items()],
    )
    show = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[("", _("Not reviewed")), ("reviewed", _("Reviewed")), ("all", _("All"))],
    )

    def filters(self) -> dict[str, Any]:
        reviewed = {"": False, "reviewed": True, "all": None}[self.cleaned_data.get("show", "")]
        return {"code": self.cleaned_data.get("code", ""), "reviewed": reviewed}


class ReviewForm(Form):
    key = forms.CharField(max_length=80)
    note = ReasonField()
    override = ReasonField(required=False)

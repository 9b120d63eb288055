from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from web.common.forms import Form, IdsField


class QueueForm(Form):
    q = forms.CharField(label=_("Character"), required=False, widget=forms.SearchInput)
    kind = forms.ChoiceField(
        label=_("For"),
        required=False,
        choices=[("", _("Anything")), ("discipline", _("Disciplines")), ("other", _("The rest"))],
    )
    decided = forms.ChoiceField(
        label=_("Show"), required=False, choices=[("", _("Waiting")), ("yes", _("Decided"))]
    )
    whose = forms.ChoiceField(
        label=_("Which"),
        required=False,
        choices=[("", _("All")), ("mine", _("Assigned to me")), ("replies", _("With a new reply"))],
    )


class ApprovalForm(Form):
    requests = IdsField(error_messages={"required": _("Tick the requests to approve.")})

    def clean_requests(self) -> list[Any]:
        return list(self.cleaned_data["requests"][:100])

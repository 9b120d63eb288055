from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rulebook.rulesets.catalogue import Term
from web.chronicle.forms.summaries import SummaryField
from web.common.merging import MergingForm


class TermForm(MergingForm):
    name = forms.CharField(label=_("Word"), max_length=80)
    summary = SummaryField(_("What it means, in one line"), required=True)
    retired = forms.BooleanField(
        label=_("Hide it: our club does not use this word"), required=False
    )

    def __init__(self, data: Any, term: Term | None) -> None:
        super().__init__(data, initial=term.model_dump() if term else {})
        SummaryField.fill(self, term)
        if term and term.shipped_summary:  # the screens go on using our name for it
            del self.fields["name"]

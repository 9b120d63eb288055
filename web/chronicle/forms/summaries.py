from typing import Any

from django import forms
from django.utils.translation import gettext as _

from rulebook.rulesets.catalogue import MAX_SUMMARY, Listing


class SummaryField(forms.CharField):
    def __init__(self, label: Any, required: bool = False) -> None:
        box = forms.Textarea({"rows": 3})  # on a phone, an input would show a third of the line
        super().__init__(label=label, max_length=MAX_SUMMARY, required=required, widget=box)

    @staticmethod
    def fill(form: forms.Form, entry: Listing | None) -> None:
        field = form.fields["summary"]
        field.initial = entry.summary if entry else ""
        if entry and entry.shipped_summary:
            field.required = False
            field.help_text = _("Empty it to get Seneschal’s line back.")

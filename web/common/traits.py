from typing import Any

from django import forms
from django.utils.translation import gettext as _

from rulebook.character import needs
from rulebook.rulesets.rules import Rules


class TraitNameField(forms.CharField):
    """Too many for a dropdown, so the browser suggests them from `forms/trait_names.html`."""

    def __init__(self, rules: Rules, label: Any) -> None:
        box = forms.TextInput({"list": "trait-names", "autocomplete": "off"})
        super().__init__(label=label, max_length=80, required=False, widget=box)
        self.rules = rules

    def validate(self, value: str) -> None:
        if value and not all(self.rules.named(x.name) for x in needs.read(value).terms):
            raise forms.ValidationError(_("No trait is called “%(name)s”.") % {"name": value})

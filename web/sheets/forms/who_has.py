from django import forms
from django.utils.translation import gettext_lazy as _

from characters.queries.roster import askable
from rulebook.rulesets.rules import Rules
from web.common.forms import Form


class WhoHasForm(Form):
    """A trait and its least dots. `has` is cleaned to both, as the roster reads them."""

    rules: Rules

    has = forms.CharField(
        label=_("Who has"),
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "trait-names", "autocomplete": "off"}),
        help_text=_("A clan, Discipline, Skill, merit or Background."),
    )
    has_dots = forms.ChoiceField(
        label=_("At least"),
        choices=[("", "—"), *((n, "●" * n) for n in range(1, 6))],
        required=False,
    )

    def trait_names(self) -> list[str]:
        return askable(self.rules)

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        dots = data.pop("has_dots", "")
        if data.get("has") and dots:
            data["has"] = f"{data['has'].rstrip(' 0123456789')} {dots}"

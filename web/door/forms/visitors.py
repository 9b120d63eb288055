from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rulebook.rulesets.rules import Rules
from web.common.dots import dots_field
from web.common.forms import Form
from web.common.picker import Ticks


def _namesake_field() -> forms.BooleanField:
    label = _("This is somebody else, even if a character here has that name")
    return forms.BooleanField(label=label, required=False)


class VisitorFileForm(Form):
    rarely_used = ("name", "namesake")

    file = forms.FileField(
        label=_("File"), help_text=_("Progeny, Foundry, Grapevine, a spreadsheet or Seneschal.")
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
    powers = forms.MultipleChoiceField(label=_("Powers"), required=False, widget=Ticks)
    disciplines = forms.CharField(
        label=_("Any Discipline or power that is not listed"), max_length=1000, required=False
    )

    def __init__(self, data: Any, rules: Rules) -> None:
        super().__init__(data)
        powers = sorted(rules.powers.values(), key=lambda x: x.name)
        self.set_choices(powers=[(x.slug, x.name) for x in powers])
        self.offered = {f"discipline:{x.slug}": x.name for x in rules.disciplines.values()}
        for key, name in self.offered.items():
            self.fields[key] = dots_field(name)
            self.fields[key].required = False

    def discipline_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.offered]

    def clean(self) -> None:
        """The service reads them as it reads a spreadsheet's cell."""
        data = self.cleaned_data
        rated = [
            f"{name} {dots}" for key, name in self.offered.items() if (dots := data.pop(key, 0))
        ]
        data["disciplines"] = "; ".join(filter(None, (*rated, data.get("disciplines"))))

"""What the forms of an act's last step share."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from web.common.forms import Form
from web.night.forms.clash import MODIFIERS


def modifier_field(label: Any) -> forms.TypedChoiceField:
    options: dict[str, Any] = {"coerce": int, "empty_value": None, "initial": 0, "required": False}
    return forms.TypedChoiceField(label=label, choices=MODIFIERS, **options)


def successes_field(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=200)


class ResultForm(Form):
    """It is always bound, since the figures are worked out from whatever it holds so far."""

    # Fields that change no figure. They stay out of the address, where a secret would be logged.
    without_figures: tuple[str, ...] = ()

    def arrange(
        self, data: QueryDict, upfront: Mapping[str, object], folded: Mapping[str, object]
    ) -> None:
        """Keeps the fields whose value here is true, and binds them."""
        asked = [name for group in (upfront, folded) for name in group if group[name]]
        self.fields = {name: self.fields[name] for name in asked}
        self.data = data.copy()
        for name, field in self.fields.items():
            if name not in data and field.initial is not None:
                self.data[name] = field.initial
        self.is_bound = True
        self.upfront = [self[name] for name in self.fields if upfront.get(name)]
        self.folded = [self[name] for name in self.fields if not upfront.get(name)]

    @property
    def unfolded(self) -> bool:
        return any(x.errors or x.name in self.changed_data for x in self.folded if x.data)

    @property
    def redrawing(self) -> list[str]:
        """The fields whose change redraws the figures."""
        return [name for name in self.fields if name not in self.without_figures]

    def as_query(self) -> str:
        """Those fields, as the page's address carries them."""
        chosen = {name: self[name].data for name in self.redrawing}
        return urlencode({name: x for name, x in chosen.items() if x not in (None, False)}, True)

    def given(self) -> dict[str, Any]:
        """What is valid so far, and not blank."""
        self.is_valid()
        return {name: x for name, x in self.cleaned_data.items() if x not in (None, "")}

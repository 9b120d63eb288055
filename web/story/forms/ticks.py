from typing import Any
from uuid import UUID

from django import forms

from web.common.picker import Ticks


def ticks_field(label: Any, choices: Any) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        label=label, choices=choices, coerce=UUID, required=False, widget=Ticks
    )

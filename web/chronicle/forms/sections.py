from collections.abc import Iterable
from dataclasses import dataclass

from django import forms

from web.common.forms import is_filled

WIDE = ("at", "changes", "duration", "length_by")  # their choices are phrases


@dataclass(frozen=True)
class Section:
    """Some of a long form's fields. One with a heading is folded unless it `is_open`."""

    heading: object
    fields: list[forms.BoundField]
    in_use: bool = False

    @property
    def is_compact(self) -> bool:
        """Numbers and short choices go two to a line, even on a phone."""
        return all(
            x.widget_type in ("number", "select") and x.name not in WIDE for x in self.fields
        )

    @property
    def is_open(self) -> bool:
        return self.in_use or any(field.errors for field in self.fields)


def section(
    form: forms.Form, heading: object, names: Iterable[str], open_if_filled: bool = True
) -> Section:
    fields = [form[name] for name in names if name in form.fields]
    return Section(heading, fields, open_if_filled and any(map(is_filled, fields)))

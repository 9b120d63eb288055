"""A rating that is tapped: radio buttons, which the stylesheet draws as dots."""

from django import forms
from django.utils.translation import ngettext


class Dots(forms.RadioSelect):
    template_name = "forms/dots.html"


def dots_label(count: int) -> str:
    return ngettext("%d dot", "%d dots", count) % count


def dots_field(label: str, rating: int = 0, most: int = 5) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(  # type: ignore[call-arg]
        label=label,
        choices=[(count, dots_label(count)) for count in range(max(most, rating) + 1)],
        coerce=int,
        initial=rating,
        widget=Dots({"aria-label": label}),
        template_name="forms/rating.html",
    )

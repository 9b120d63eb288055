"""A rating that is tapped: radio buttons, which the stylesheet draws as dots."""

from typing import Any

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import ngettext

from web.common.fragments import fragment


class Dots(forms.RadioSelect):
    template_name = "forms/dots.html"

    def __init__(self, label: str, ratings: range) -> None:
        super().__init__()
        self.label = label
        self.ratings = ratings

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = next((x for x in self.ratings if str(x) == str(value)), None)
        return fragment(
            self.template_name, name=name, label=self.label, ratings=self.ratings, chosen=chosen
        )


def dots_label(count: int) -> str:
    return ngettext("%d dot", "%d dots", count) % count


def dots_field(label: str, rating: int = 0, most: int = 5) -> forms.TypedChoiceField:
    ratings = range(max(most, rating) + 1)
    return forms.TypedChoiceField(  # type: ignore[call-arg]
        label=label,
        choices=lambda: [(count, dots_label(count)) for count in ratings],  # only a POST reads them
        coerce=int,
        initial=rating,
        widget=Dots(label, ratings),
        template_name="forms/rating.html",
    )

"""What the forms of an act's last step share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from rulebook.character.in_force import Tick
from web.common.forms import Chips, Form
from web.night.forms import ticks
from web.night.forms.clash import MODIFIERS


def modifier_field(label: Any) -> forms.TypedChoiceField:
    options: dict[str, Any] = {"coerce": int, "empty_value": None, "initial": 0, "required": False}
    return forms.TypedChoiceField(label=label, choices=MODIFIERS, **options)


def rouse_field() -> forms.TypedChoiceField:
    options: dict[str, Any] = {"coerce": int, "initial": "", "required": False}
    hint = _("Using blood may raise Hunger. Leave it to Seneschal, or throw hands: a loss fails.")
    return forms.TypedChoiceField(label=_("Rouse checks"), help_text=hint, widget=Chips, **options)


def successes_field(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=200)


def specialty_field() -> forms.BooleanField:
    return forms.BooleanField(label=_("A Specialty fits"), required=False)


def again_field() -> forms.TypedChoiceField:
    options: dict[str, Any] = {"coerce": int, "empty_value": None, "initial": 10, "required": False}
    choices = [(n, n) for n in (10, 9, 8)]
    return forms.TypedChoiceField(label=_("Dice roll again from"), choices=choices, **options)


def rote_field() -> forms.BooleanField:
    return forms.BooleanField(label=_("Rote"), required=False)


class ResultForm(Form):
    """It is always bound, since the figures are worked out from whatever it holds so far."""

    # Fields that change no figure. They stay out of the address, where a secret would be logged.
    without_figures: tuple[str, ...] = ()
    boxes: Sequence[ticks.Box] = ()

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
        self.ticked = ticks.ticked_in(data)
        self.upfront = [self[name] for name in self.fields if upfront.get(name)]
        self.folded = [self[name] for name in self.fields if not upfront.get(name)]

    def offer(self, offered: Iterable[Tick]) -> None:
        """For drawing, once the figures say which ticks bear on them. The others are dropped."""
        self.boxes = ticks.boxes(offered, self.ticked)
        self.ticked = sorted(x.tick.slug for x in self.boxes if x.checked)

    @property
    def unfolded(self) -> bool:
        return any(x.errors or x.name in self.changed_data for x in self.folded if x.data)

    @property
    def unsent(self) -> list[str]:
        """What a request to redraw the figures leaves out."""
        return ["once", "csrfmiddlewaretoken", "next", "shown", "figures", *self.without_figures]

    def as_query(self) -> str:
        """All that changes the figures, as the page's address carries it."""
        chosen = {name: self[name].data for name in self.fields if name not in self.without_figures}
        chosen[ticks.NAME] = self.ticked
        # A blank field, an empty box and one that was never sent must all read alike.
        filled = {name: x for name, x in chosen.items() if x not in (None, "") and x is not False}
        return urlencode(filled, doseq=True)

    def was_drawn(self) -> bool:
        """Not after a tap that outran the redraw: the page's figures were for other choices."""
        return self.data.get("drawn") in (None, self.as_query())

    def given(self) -> dict[str, Any]:
        """What is valid so far, and not blank."""
        self.is_valid()
        values = {name: x for name, x in self.cleaned_data.items() if x not in (None, "")}
        return values | {"ticks": self.ticked} if self.ticked else values


class TicksForm(ResultForm):
    """For one who agrees, and has a say in nothing else."""

    def __init__(self, data: QueryDict) -> None:
        super().__init__()
        self.arrange(data, {}, {})

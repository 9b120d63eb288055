"""A duration is chosen from a list, or put together from a number and a unit."""

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from conflicts.queries.wording import DURATIONS
from rulebook.rulesets import describe
from web.chronicle.forms.choices import NONE, select
from web.common.forms import Form

RARER = (
    "turn",
    "passive",
    "session",
    "until-triggered",
    "until-resolved",
    "frenzy",
    "as-base-power",
)
UNITS = {
    "turns": _("Turns"),
    "minutes": _("Minutes"),
    "hours": _("Hours"),
    "nights": _("Nights"),
    "days": _("Days"),
    "weeks": _("Weeks"),
}
MEASURES = {
    "successes": _("The successes"),
    "bp": _("Blood Potency"),
    "subterfuge": _("Subterfuge"),
    "1-2": _("One, or two on an exceptional success"),
}
LENGTH = ("length", "length_by", "length_unit")


class DurationFields(Form):
    """`cleaned_data` has one `duration`, as the rulebook writes it."""

    duration = select(_("It lasts"))
    length = forms.IntegerField(label=_("How many"), required=False, min_value=1, max_value=9999)
    length_by = forms.ChoiceField(
        label=_("Or as many as"), required=False, choices=[*NONE, *MEASURES.items()]
    )
    length_unit = forms.ChoiceField(
        label=_("Counted in"), required=False, choices=[*NONE, *UNITS.items()]
    )

    def offer_durations(self, unstated: object, without: tuple[str, ...] = ()) -> None:
        offered: dict[str, object] = dict(DURATIONS)
        for duration in filter(None, (*RARER, self.initial.get("duration"))):
            offered.setdefault(duration, capfirst(describe.duration(duration)))
        choices = [(x, name) for x, name in offered.items() if x not in without]
        self.set_choices(duration=[("", unstated), *choices])

    def settle_duration(self) -> None:
        """For `clean`. Another length takes the place of what the list shows."""
        data = self.cleaned_data
        number, measure, unit = (data.pop(name, None) for name in LENGTH)
        if number and measure:
            self.add_error("length_by", _("Give a number or choose this, and not both."))
        elif (number or measure) and unit:
            data["duration"] = f"{unit}:{number or measure}"
        elif number or measure:
            self.add_error("length_unit", _("Choose the unit."))
        elif unit and "length" not in self.errors:
            self.add_error("length", _("Say how many."))
        data["duration"] = data.get("duration") or None

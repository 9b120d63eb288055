"""What a power needs first, chosen from lists."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rulebook.rulesets.catalogue import Dots, Power
from rulebook.rulesets.rules import Rules
from web.chronicle.forms.choices import NONE, Choices, select
from web.common.forms import Form

LABELS = {
    "prerequisite_dots": (_("Dots needed first"), _("And these dots")),
    "prerequisite_powers": (_("Power needed first"), _("And this power")),
}
# The most needs, and the most alternatives in each, that a `Power` can hold.
LIMITS = {"prerequisite_dots": (4, 3), "prerequisite_powers": (3, 4)}


def _value(need: Dots | str) -> str:
    return need if isinstance(need, str) else f"{need.discipline}:{need.dots}"


def _dots(value: str) -> dict[str, Any]:
    discipline, _colon, dots = value.partition(":")
    return {"discipline": discipline, "dots": int(dots)}


def _dots_choices(rules: Rules) -> Choices:
    return NONE + [
        (x.name, [(f"{x.slug}:{dots}", f"{x.name} {dots}") for dots in range(1, 6)])
        for x in rules.disciplines.values()
    ]


def _power_choices(rules: Rules) -> Choices:
    groups: dict[Any, Choices] = {}
    for power in rules.powers.values():
        heading = rules.disciplines[power.discipline].name if power.discipline else _("Devotions")
        groups.setdefault(heading, []).append((power.slug, power.name))
    return NONE + list(groups.items())


class NeedFields(Form):
    """`cleaned_data` has the needs as a `Power` holds them."""

    rules: Rules

    amalgam = select(_("Amalgam with"))

    def offer_needs(self, power: Power | None) -> None:
        dots = _dots_choices(self.rules)
        self.set_choices(amalgam=dots)
        self.initial["amalgam"] = _value(power.amalgam) if power and power.amalgam else ""
        offered = {"prerequisite_dots": dots, "prerequisite_powers": _power_choices(self.rules)}
        self.needs = {
            fact: self._add_rows(fact, choices, getattr(power, fact, ()))
            for fact, choices in offered.items()
        }

    def _add_rows(
        self, fact: str, choices: Choices, stored: Sequence[Sequence[Dots | str]]
    ) -> list[list[str]]:
        """A row for each need and a list for each alternative, with one of each to spare."""
        most_rows, most_alternatives = LIMITS[fact]
        first, further = LABELS[fact]
        rows: list[list[str]] = []
        for row in range(min(max(len(stored) + 1, 2), most_rows)):
            values = [_value(x) for x in stored[row]] if row < len(stored) else [""]
            rows.append([])
            for place, value in enumerate([*values, ""][:most_alternatives]):
                name = f"{fact}_{row}_{place}"
                label = further if row else first
                self.fields[name] = forms.ChoiceField(
                    label=_("Or instead") if place else label, choices=choices, required=False
                )
                self.initial[name] = value
                rows[-1].append(name)
        return rows

    def need_names(self) -> list[str]:
        return [name for rows in self.needs.values() for row in rows for name in row]

    def _chosen(self, fact: str) -> list[list[str]]:
        rows = ([self.cleaned_data.pop(name, "") for name in row] for row in self.needs[fact])
        return [list(dict.fromkeys(filter(None, row))) for row in rows if any(row)]

    def settle_needs(self) -> None:
        """For `clean`."""
        data = self.cleaned_data
        data["prerequisite_powers"] = self._chosen("prerequisite_powers")
        data["prerequisite_dots"] = [[*map(_dots, x)] for x in self._chosen("prerequisite_dots")]
        if data.get("amalgam"):
            data["amalgam"] = _dots(data["amalgam"])

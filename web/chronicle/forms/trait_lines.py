"""A listed trait's prerequisites, rivals and free dots. The form writes their lines for her."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Trait
from rulebook.rulesets.rules import Rules
from web.chronicle.forms.choices import Choices, in_stored_order
from web.common.forms import Form, ManyChips
from web.common.traits import TraitNameField

HEADINGS = {
    "prerequisites": _("Prerequisites"),
    "excludes": _("Cannot be taken with"),
    "grants": _("Comes with"),
}
IN_WORDS: dict[str, Callable[[str], str]] = {
    "prerequisites": describe.prerequisite,
    "excludes": str,
    "grants": describe.grant,
}
NEW_ROWS = 2


def _amounts(fact: str) -> Choices:
    """Each value is how `rulebook.character.needs` writes it, with `{}` for the name."""
    if fact == "grants":
        return [(f"{{}} {n}", str(n)) for n in range(1, 11)]
    least = [(f"{{}} {n}", gettext("At least %(n)d") % {"n": n}) for n in range(2, 6)]
    most = [(f"{{}} at most {n}", gettext("At most %(n)d") % {"n": n}) for n in range(1, 14)]
    return [("{}", gettext("Must have it")), *least, ("not {}", gettext("Must not have it")), *most]


class LineFields(Form):
    """The stored lines are ticks, to keep or drop. Below them are a few rows for new ones."""

    rules: Rules

    def offer_lines(self, trait: Trait | None, facts: list[str]) -> None:
        self.stored_lines = {fact: getattr(trait, fact, ()) for fact in facts}
        self.line_fields = {fact: self._add_fields(fact) for fact in facts}

    def _add_fields(self, fact: str) -> list[str]:
        added: dict[str, forms.Field] = {}
        if stored := self.stored_lines[fact]:
            self.initial[fact] = list(stored)
            added[fact] = forms.MultipleChoiceField(
                label=_("Untick one to remove it"),
                choices=[(line, IN_WORDS[fact](line)) for line in stored],
                required=False,
                widget=ManyChips,
            )
        for row in range(NEW_ROWS):
            added[f"{fact}_{row}"] = TraitNameField(self.rules, label=_("Add a trait"))
            if fact != "excludes":
                added[f"{fact}_{row}_or"] = TraitNameField(self.rules, label=_("Or instead"))
                added[f"{fact}_{row}_dots"] = forms.ChoiceField(
                    label=_("Dots"), choices=_amounts(fact), required=False
                )
        if fact == "prerequisites":
            added["other_prerequisite"] = forms.CharField(
                label=_("Anything else, for a storyteller to check"), max_length=200, required=False
            )
        self.fields.update(added)
        return list(added)

    def _new_line(self, fact: str, row: int, data: dict[str, Any]) -> str:
        names = [x for x in (data.pop(f"{fact}_{row}"), data.pop(f"{fact}_{row}_or", "")) if x]
        amount = data.pop(f"{fact}_{row}_dots", "") or "{}"
        if fact == "grants" and names:  # its dots are shared among the names
            return str(amount.format(" or ".join(names)))
        return " or ".join(amount.format(name) for name in names)

    def with_lines(self, cleaned: dict[str, Any]) -> dict[str, Any]:
        data = dict(cleaned)
        for fact, stored in self.stored_lines.items():
            lines = in_stored_order(data.get(fact, []), stored)
            lines += [self._new_line(fact, row, data) for row in range(NEW_ROWS)]
            if fact == "prerequisites":
                lines.append(data.pop("other_prerequisite"))
            data[fact] = list(dict.fromkeys(filter(None, lines)))
        return data

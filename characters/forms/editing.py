"""A character's name, details and notes."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.services.sheets import FIELDS, current, editable_fields
from chronicles.core.web.forms import TextField
from chronicles.core.web.merging import MergingForm
from chronicles.models import Member


class LinesField(TextField):
    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in super().to_python(value).splitlines() if line.strip()]

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def validate(self, value: Any) -> None:
        if any("\0" in line or len(line) > 2000 for line in value):
            raise ValidationError(_("Keep each line to 2,000 plain characters."))


class DetailsField(LinesField):
    def clean(self, value: Any) -> Any:
        details = {}
        for line in super().clean(value):
            label, colon, text = (part.strip() for part in line.partition(":"))
            if not (label and colon) or label in details:
                message = _("Give “%(line)s” a label of its own, as in “Sire: Mara”.")
                raise ValidationError(message % {"line": line})
            details[label] = text
        return details

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = [f"{label}: {text}" for label, text in sorted(value.items())]
        return super().prepare_value(value)


class NotesForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=120)
    details = DetailsField(
        label=_("Details"),
        required=False,
        max_length=200_000,
        help_text=_(
            "One a line, such as “Sire: Mara”, “Predator type: Siren”, “Covenant: Invictus”."
        ),
    )
    signs = LinesField(
        label=_("Signs of the Beast"),
        required=False,
        rows=3,
        help_text=_("One a line. When a power fails, one of them shows."),
    )
    public_notes = TextField(
        label=_("Public notes"), required=False, help_text=_("What any other player may read.")
    )
    notes = TextField(
        label=_("Private notes"), required=False, help_text=_("For the player and storytellers.")
    )
    storyteller_notes = TextField(
        label=_("Storyteller notes"), required=False, help_text=_("The player never sees these.")
    )

    def __init__(self, data: Any, member: Member, character: Character) -> None:
        super().__init__(data)
        self.member, self.character = member, character
        self.add_fields()
        allowed = set(editable_fields(member, character))
        if not member.rules.ruleset.has_signs:
            allowed.remove("signs")
        for name in set(FIELDS) - allowed:
            self.fields.pop(name, None)
        self.initial.update({name: getattr(character, name) for name in self.own_fields()})

    def add_fields(self) -> None:
        """For forms that edit more than notes."""

    def own_fields(self) -> Iterable[str]:
        return [name for name in self.fields if name in FIELDS]

    def as_typed(self) -> dict[str, Any]:
        return {
            name: self.cleaned_data[name] for name in self.own_fields() if name in self.cleaned_data
        }

    def edits(self) -> dict[str, Any]:
        """The fields and traits that differ from the stored ones."""
        return {k: x for k, x in self.as_typed().items() if x != current(self.character, k)}

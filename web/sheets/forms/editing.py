"""A character's name, story, details and notes."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.queries import story
from characters.services.sheets import FIELDS, current, editable_fields
from chronicles.models import Member
from web.common.forms import LinesField, TextField
from web.common.merging import MergingForm


class DetailsField(LinesField):
    def clean(self, value: Any) -> Any:
        details = {}
        for line in super().clean(value):
            label, colon, text = (part.strip() for part in line.partition(":"))
            if not (label and colon) or label in details:
                message = _("Give “%(line)s” a label of its own, as in “Born: 1921”.")
                raise ValidationError(message % {"line": line})
            details[label] = text
        return details

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = [f"{label}: {text}" for label, text in sorted(value.items())]
        return super().prepare_value(value)


def check_lines(lines: list[str]) -> None:
    if len("; ".join(lines)) > story.MAX_LENGTH:
        raise ValidationError(_("Keep these to 1,800 characters in all."))


class StoryLinesField(LinesField):
    def validate(self, value: Any) -> None:
        super().validate(value)
        check_lines(value)


def story_field(part: str) -> forms.Field:
    label = story.STORY_NAMES[part]
    if part in story.LISTS:
        return StoryLinesField(label=label, required=False, rows=3, help_text=_("One a line."))
    return forms.CharField(label=label, required=False, max_length=story.MAX_LENGTH)


class NotesForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=120)
    details = DetailsField(
        label=_("Other details"),
        required=False,
        max_length=200_000,
        rows=2,
        help_text=_("One a line, such as “Born: 1921”."),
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
        label=_("Private notes"),
        required=False,
        help_text=_("For the player and storytellers. Your own limits go under More → Safety."),
    )
    storyteller_notes = TextField(
        label=_("Storyteller notes"), required=False, help_text=_("The player never sees these.")
    )

    def __init__(self, data: Any, member: Member, character: Character) -> None:
        super().__init__(data)
        self.member = member
        self.character = character
        self.add_fields()
        allowed = set(editable_fields(member, character))
        if not member.rules.ruleset.has_signs:
            allowed.remove("signs")
        for name in set(FIELDS) - allowed:
            self.fields.pop(name, None)
        for part, told in story.story_of(character).items():
            # A file may have brought a part that this ruleset does not ask for.
            if part in allowed and (told or part in member.rules.ruleset.story):
                self.fields[part] = story_field(part)
        self.initial.update({name: getattr(character, name) for name in self.own_fields()})
        self.order_fields(["name", *story.STORY_NAMES])

    def story_fields(self) -> list[forms.BoundField]:
        return [self[part] for part in story.STORY_NAMES if part in self.fields]

    def add_fields(self) -> None:
        """For forms that edit more than notes."""

    def own_fields(self) -> Iterable[str]:
        return [name for name in self.fields if name in FIELDS]

    def as_typed(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {name: data[name] for name in self.own_fields() if name in data}

    def edits(self) -> dict[str, Any]:
        """The fields and traits that differ from the stored ones."""
        return {k: x for k, x in self.as_typed().items() if x != current(self.character, k)}

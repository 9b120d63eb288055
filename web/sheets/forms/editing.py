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

NEW_DETAIL = ("new_label", "new_detail")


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
    rarely_used = ("signs", *NEW_DETAIL)

    name = forms.CharField(label=_("Name"), max_length=120)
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
        self.details = self._add_details() if "details" in allowed else {}
        self.initial.update({name: getattr(character, name) for name in self.own_fields()})
        self.order_fields(["name", *story.STORY_NAMES])

    def _add_details(self) -> dict[str, str]:
        """A field for each labelled text that she has, and two for a new one. Gives the labels."""
        labels = {f"detail:{label}": label for label in sorted(self.character.details)}
        for name, label in labels.items():
            self.initial[name] = self.character.details[label]
            most = max(story.MAX_LENGTH, len(self.initial[name]))
            self.fields[name] = forms.CharField(label=label, required=False, max_length=most)
        self.fields["new_label"] = forms.CharField(
            label=_("Another detail, called"),
            max_length=80,
            required=False,
            help_text=_("Such as “Born”."),
        )
        self.fields["new_detail"] = forms.CharField(
            label=_("What it says"), required=False, max_length=story.MAX_LENGTH
        )
        return labels

    def detail_fields(self) -> list[forms.BoundField]:
        names = (*self.details, *NEW_DETAIL)
        return [self[name] for name in names if name in self.fields]

    def clean_new_label(self) -> str:
        """Files write a detail as “label: text”."""
        return " ".join(self.cleaned_data["new_label"].replace(":", " ").split())

    def clean_new_detail(self) -> str:
        text: str = self.cleaned_data["new_detail"]
        if text and self.cleaned_data.get("new_label") == "":
            raise ValidationError(_("Say what this detail is called."))
        return text

    def _typed_details(self) -> dict[str, str]:
        """Emptying one removes it."""
        data = self.cleaned_data
        kept = [name for name in self.details if data.get(name) or not self.initial[name]]
        details = {self.details[name]: data.get(name, "") for name in kept}
        if data.get("new_label") and data.get("new_detail"):
            details[data["new_label"]] = data["new_detail"]
        return details

    def story_fields(self) -> list[forms.BoundField]:
        return [self[part] for part in story.STORY_NAMES if part in self.fields]

    def add_fields(self) -> None:
        """For forms that edit more than notes."""

    def own_fields(self) -> Iterable[str]:
        return [name for name in self.fields if name in FIELDS]

    def as_typed(self) -> dict[str, Any]:
        data = self.cleaned_data
        typed = {name: data[name] for name in self.own_fields() if name in data}
        return typed | {"details": self._typed_details()} if "new_label" in self.fields else typed

    def edits(self) -> dict[str, Any]:
        """The fields and traits that differ from the stored ones."""
        return {k: x for k, x in self.as_typed().items() if x != current(self.character, k)}

from collections.abc import Collection, Mapping
from functools import cache
from html import escape
from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.safestring import SafeString

from characters.models import Character, Status
from chronicles.core.links import to
from chronicles.models import Member

SHOWN = 150
TICK = (
    '<li><label class="check"><input type="checkbox" name="{}" value="{}"{}><span>{}</span>'
    "</label></li>"
)


class Picker(forms.Select):
    """A plain select, which gains a search box once a chronicle outgrows it."""

    template_name = "forms/picker.html"

    def __init__(self, field: "CharacterField", url: str) -> None:
        super().__init__()
        self.field = field
        self.url = url

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        allowed = self.field.allowed
        options = list(allowed.values_list("id", "name")[: SHOWN + 1])
        search_url = self.url if len(options) > SHOWN else None
        if self.field.kept:
            options = [self.field.kept, *(x for x in options if x[0] != self.field.kept[0])]
        if value and str(value) not in (str(pk) for pk, _name in options):
            try:
                options = [*allowed.filter(pk=value).values_list("id", "name"), *options]
            except ValidationError:
                value = None  # not an id at all
        self.choices = [("", ""), *options]
        return super().get_context(name, value, attrs) | {"search_url": search_url}

    def optgroups(self, name: str, value: Any, attrs: Any = None) -> list[Any]:
        """Only what `as_options` reads. Django's own options are slow to make."""
        options = [
            {"value": pk, "label": label, "selected": str(pk) in value}
            for pk, label in self.choices
        ]
        return [(None, options, 0)]


class CharacterField(forms.ModelChoiceField[Character]):
    """One of the active characters that the member may know of.

    `kept` was chosen before. She stays on offer, by whatever name the member may now know.
    """

    def __init__(
        self,
        member: Member,
        allowed: QuerySet[Character] | None = None,
        kept: Character | None = None,
        **options: Any,
    ) -> None:
        if allowed is None:
            allowed = Character.objects.visible_to(member).active()
        valid = allowed | Character.objects.filter(pk=kept.pk) if kept else allowed
        super().__init__(valid, **options)
        self.allowed = allowed
        self.kept = (kept.pk, kept.name_for(member)) if kept else None
        self.widget = Picker(self, to(member, "character-options"))
        self.widget.is_required = self.required


class Ticks(forms.CheckboxSelectMultiple):
    template_name = "forms/ticks.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        """Django's options and a template's loop would take 25 ms for a club of 600."""
        context = forms.Widget.get_context(self, name, value, attrs)
        ticked = set(context["widget"]["value"])
        boxes = []
        for pk, label in self.choices:
            checked = " checked" if str(pk) in ticked else ""
            boxes.append(TICK.format(escape(name), escape(str(pk)), checked, escape(str(label))))
        return context | {"boxes": SafeString("".join(boxes))}


class CharactersField(forms.TypedMultipleChoiceField):
    """The ids of any who are in play, and of those who were chosen before, who come first.

    `kept` names any who stay on offer though the member may no longer know of them.
    """

    widget = Ticks

    def __init__(
        self,
        member: Member,
        chosen: Collection[UUID] = (),
        but: Character | None = None,
        kept: Mapping[UUID, str] | None = None,
        **options: Any,
    ) -> None:
        found = Character.objects.visible_to(member).filter(
            Q(status=Status.ACTIVE) | Q(pk__in=chosen)
        )
        found = found.exclude(pk=but.pk) if but else found

        @cache  # a form that is sent with nobody ticked never asks
        def choices() -> list[tuple[UUID, str]]:
            names = dict(found.values_list("pk", "name")) | dict(kept or {})
            return sorted(names.items(), key=lambda row: row[0] not in chosen)

        super().__init__(choices=choices, coerce=UUID, required=False, **options)


def other_character(
    member: Member, character: Character, label: Any, **options: Any
) -> CharacterField:
    others = Character.objects.visible_to(member).active().exclude(pk=character.pk)
    return CharacterField(member, others, label=label, **options)

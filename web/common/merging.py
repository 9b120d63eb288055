"""Forms that edit a record, and keep what somebody else saved while they were open."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qs

from django import forms
from django.utils.choices import flatten_choices
from django.utils.datastructures import MultiValueDict
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from web.common.forms import Form

K = TypeVar("K")
V = TypeVar("V")


def _untouched(field: forms.BoundField) -> list[str]:
    """What a browser would send for the stored value."""
    stored = field.field.prepare_value(field.initial)
    if isinstance(field.field, forms.BooleanField):
        return ["on"] if stored else []
    shown = field.field.widget.format_value(stored)
    return normalised(shown if isinstance(shown, list) else [shown or ""])


def _as_read(field: forms.Field, values: list[str]) -> str:
    """A choice by its label, since its value is a code."""
    choices: Any = getattr(field, "choices", ())
    offered: Iterable[tuple[object, object]] = flatten_choices(choices)
    labels = {str(value): str(label) for value, label in offered}
    return ", ".join(labels.get(value, value) for value in values)


def normalised(values: list[str]) -> list[str]:
    return sorted(value.replace("\r\n", "\n") for value in values if value)


def three_way(then: Mapping[K, V], now: Mapping[K, V], typed: Mapping[K, V]) -> dict[K, V] | None:
    """Both people's changes, or None if they changed one item differently."""
    merged = {}
    for key in {**typed, **now}:
        old, theirs, mine = (version.get(key) for version in (then, now, typed))
        if old != theirs != mine != old:
            return None
        if (value := theirs if mine == old else mine) is not None:
            merged[key] = value
    return merged


def merge_values(field: forms.Field, *versions: list[str]) -> list[str] | None:
    """Ticks merge one by one. Any other field merges only if it has a `merge` of its own."""
    if isinstance(field, forms.MultipleChoiceField):
        return list(three_way(*(dict.fromkeys(ticks, True) for ticks in versions)) or ())
    return field.merge(*versions) if hasattr(field, "merge") else None


class MergingForm(Form):
    """Its initial values are the stored ones, and its page includes `form.opened`.

    A field that only somebody else changed takes their value. One that both changed is an error.
    Its view is a `page(edits=True)`, so that nothing changes between the merge and the write.
    """

    @cached_property
    def stored(self) -> str:
        return urlencode({field.html_name: _untouched(field) for field in self}, doseq=True)

    def opened(self) -> SafeString:
        return format_html('<input type="hidden" name="opened" value="{}">', self.stored)

    def full_clean(self) -> None:
        conflicts = self.merge()
        super().full_clean()
        message = _("Somebody else has changed this to “%s”. Save again to replace that.")
        for name, theirs in conflicts.items():
            self.add_error(name, message % _as_read(self.fields[name], theirs))

    def merge(self) -> dict[str, list[str]]:
        """Brings the others' changes into the data. Returns theirs for the fields in conflict."""
        if "opened" not in self.data:
            return {}
        opened = MultiValueDict(parse_qs(self.data["opened"]))
        conflicts = {}
        self.data = sent = self.data.copy()  # type: ignore[attr-defined]
        for field in self:
            name = field.html_name
            now = _untouched(field)
            then = opened.getlist(name)
            typed = normalised(sent.getlist(name))
            if now in (then, typed):
                continue
            if (
                merged := now if typed == then else merge_values(field.field, then, now, typed)
            ) is None:
                conflicts[name] = now
            else:
                sent.setlist(name, merged)
        return conflicts

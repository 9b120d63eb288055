"""Forms that keep what somebody else saved while they were open."""

from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from chronicles.web.forms import Form


def _untouched(field: forms.BoundField) -> list[str]:
    """What a browser would send for the stored value."""
    stored = field.field.prepare_value(field.initial)
    if isinstance(field.field, forms.BooleanField):
        return ["on"] if stored else []
    shown = field.field.widget.format_value(stored)
    return _alike(shown if isinstance(shown, list) else [shown or ""])


def _alike(values: list[str]) -> list[str]:
    return sorted(value.replace("\r\n", "\n") for value in values if value)


class MergingForm(Form):
    """Its initial values are the stored ones, and its page includes `form.opened`.

    A field that only somebody else changed takes their value. One that both changed is an error.
    """

    def _stored(self) -> dict[str, list[str]]:
        return {field.html_name: _untouched(field) for field in self}

    def opened(self) -> SafeString:
        stored = urlencode(self._stored(), doseq=True)
        return format_html('<input type="hidden" name="opened" value="{}">', stored)

    def full_clean(self) -> None:
        clashes = self._merge() if "opened" in self.data else {}
        super().full_clean()
        message = _("Somebody else has changed this to “%s”. Save again to replace that.")
        for name, theirs in clashes.items():
            self.add_error(name, message % ", ".join(theirs))

    def _merge(self) -> dict[str, list[str]]:
        opened, clashes = QueryDict(self.data["opened"]), {}
        self.data = sent = self.data.copy()  # type: ignore[attr-defined]
        for name, now in self._stored().items():
            then, typed = opened.getlist(name), _alike(sent.getlist(name))
            if now in (then, typed):
                continue
            if typed == then:
                sent.setlist(name, now)
            else:
                clashes[name] = now
        return clashes

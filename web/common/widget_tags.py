"""Controls that a page may have by the hundred. A template's loops are several times slower."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from django import forms, template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

OPTGROUP = '<optgroup label="{}">{}</optgroup>'
HIDDEN = '<input type="hidden" name="{}" value="{}">'

register = template.Library()


@register.filter
def as_attributes(attrs: Mapping[str, object]) -> SafeString:
    parts = [
        format_html(" {}", name) if value is True else format_html(' {}="{}"', name, value)
        for name, value in attrs.items()
        if value is not False
    ]
    return mark_safe("".join(parts))


@register.filter
def as_input(widget: dict[str, Any]) -> SafeString:
    attrs = {"type": widget["type"], "name": widget["name"]}
    if widget["value"] is not None:
        attrs["value"] = str(widget["value"])
    return format_html("<input{}{}>", as_attributes(attrs), as_attributes(widget["attrs"]))


@register.filter
def as_hidden_inputs(fields: Iterable[forms.BoundField]) -> SafeString:
    """For a page that shows part of a form, and sends all of it."""
    rows = []
    for field in fields:
        value = field.value()
        if isinstance(field.field, forms.MultipleChoiceField):
            rows += [(field.html_name, x) for x in value or ()]
        else:
            rows.append((field.html_name, "" if value is None else value))
    return format_html_join("", HIDDEN, rows)


def _option(option: dict[str, Any]) -> str:
    value = escape(str(option["value"]))
    selected = " selected" if option["selected"] else ""
    return f'<option value="{value}"{selected}>{escape(str(option["label"]))}</option>'


@register.filter
def as_options(optgroups: Iterable[tuple[str | None, list[dict[str, Any]], int]]) -> SafeString:
    """A select's contents."""
    parts = []
    for group, options, _index in optgroups:
        html = "".join(map(_option, options))
        parts.append(OPTGROUP.format(escape(str(group)), html) if group else html)
    return mark_safe("".join(parts))

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, NamedTuple, cast
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from chronicles.core.dates import check_year
from chronicles.core.errors import Conflict, Refused, Throttled
from rulebook.core import xp
from rulebook.core.refusals import Refusal
from web.common.fragments import fragment


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def is_filled(field: forms.BoundField) -> bool:
    return bool(field.value()) and str(field.value()) != str(field.field.initial)


class Form(forms.Form):
    refusals: list[Refusal] = []
    rarely_used: tuple[str, ...] = ()  # fields that `{{ form }}` folds away

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.rarely_used if name in self.fields]

    def uses_rare_fields(self) -> bool:
        return any(x.errors or is_filled(x) for x in self.rare_fields())

    def set_choices(self, **choices: Any) -> None:
        for name, offered in choices.items():
            cast(forms.ChoiceField, self.fields[name]).choices = offered

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Turns a service's exceptions into messages on this form, which keeps what was typed."""
        try:
            yield
        except Refused as refused:
            self.refusals = refused.refusals
        except (Conflict, Throttled) as error:
            self.add_error(None, str(error))
        except ValidationError as error:
            for field, faults in error.update_error_dict({}).items():
                shown = field in self.fields and not self[field].is_hidden
                self.add_error(field if shown else None, ValidationError(faults))


class XpField(forms.DecimalField):
    """Typed as XP, cleaned to whole hundredths."""

    def __init__(self, **options: Any) -> None:
        limits: dict[str, Any] = {
            "min_value": Decimal(-xp.MAX_AMOUNT),
            "max_value": Decimal(xp.MAX_AMOUNT),
        }
        super().__init__(decimal_places=2, **limits | options)

    def clean(self, value: Any) -> Any:
        amount = super().clean(value)
        return None if amount is None else xp.hundredths(amount)


class MomentField(forms.DateTimeField):
    """Typed in the chronicle's zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    default_validators = [check_year]


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    default_validators = [check_year]


class ClockField(forms.TimeField):
    widget = forms.TimeInput({"type": "time"}, "%H:%M")


class TextField(forms.CharField):
    def __init__(self, rows: int = 4, max_length: int = 20_000, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), max_length=max_length, **options)

    def to_python(self, value: Any) -> Any:
        # Browsers send CRLF; without this, untouched text would look edited.
        return super().to_python(value and value.replace("\r\n", "\n"))


class MarkdownField(TextField):
    def __init__(self, **options: Any) -> None:
        hint = _("You can write **bold**, start a list with - and a heading with #.")
        usual: dict[str, Any] = {"required": False, "rows": 6, "help_text": hint}
        super().__init__(**usual | options)


class LinesField(TextField):
    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in super().to_python(value).splitlines() if line.strip()]

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def validate(self, value: Any) -> None:
        if any("\0" in line or len(line) > 2000 for line in value):
            raise ValidationError(_("Keep each line to 2,000 plain characters."))


class ReasonField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("label", _("Reason"))
        super().__init__(max_length=500, **options)


class IdsField(forms.Field):
    """Ticked boxes. The service that gets them says whether they may be touched."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[UUID]:
        return [forms.UUIDField().clean(one) for one in value or ()]


class Chip(NamedTuple):
    type: str | None
    name: str
    value: str
    label: str
    selected: bool


class Chips(forms.RadioSelect):
    """A few short choices side by side."""

    template_name = "forms/chips.html"

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        offered = (("" if x is None else str(x), str(label)) for x, label in self.choices)
        chips = (Chip(self.input_type, name, x, label, x in chosen) for x, label in offered)
        return fragment(self.template_name, options=tuple(chips))


class ManyChips(Chips, forms.CheckboxSelectMultiple):
    """Any number of them may be ticked."""


class ReasonForm(Form):
    reason = ReasonField(required=False)
    override = ReasonField(required=False)

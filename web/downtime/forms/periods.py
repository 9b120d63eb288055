from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from web.common.forms import Form, MomentField
from web.common.merging import MergingForm
from web.common.picker import CharacterField


class PeriodForm(Form):
    name = forms.CharField(label=_("Name"), max_length=120)
    opens_at = MomentField(label=_("Opens"))
    closes_at = MomentField(label=_("Deadline"))
    actions = forms.IntegerField(label=_("Actions for each character"), min_value=0, max_value=99)

    @staticmethod
    def suggestion(member: Member) -> dict[str, Any]:
        """By the calendar and not by adding hours, so a clock change leaves it at 23:59."""
        now = timezone.localtime()
        closes_at = datetime.combine(now.date() + timedelta(weeks=3), time(23, 59), now.tzinfo)
        return {
            "name": capfirst(date_format(now, "YEAR_MONTH_FORMAT")),
            "opens_at": now,
            "closes_at": closes_at,
            "actions": member.rules.house.actions,
        }


class ChangePeriodForm(PeriodForm, MergingForm):
    """Only this one merges: a new period's suggested times change with the clock."""


class AllowanceForm(Form):
    extra_actions = forms.IntegerField(
        label=_("Extra actions"), min_value=0, max_value=99, required=False
    )
    closes_at = MomentField(
        label=_("Later deadline"),
        required=False,
        help_text=_("What you leave empty stays as it is."),
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data, prefix="allow")
        self.fields["character"] = CharacterField(member, label=_("Character"))
        self.order_fields(["character"])

    def clean(self) -> dict[str, Any]:
        given = {name: x for name, x in self.cleaned_data.items() if x is not None}
        if not self.errors and len(given) == 1:
            raise ValidationError(_("Give extra actions, a later deadline, or both."))
        return given


class WhoseForm(Form):
    character = forms.UUIDField()

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member, SafetyRecord
from chronicles.models.concerns import MAX_LENGTH
from chronicles.models.safety import MAX_CONTACT_LENGTH
from chronicles.queries.members import staff_by_role
from web.common.forms import Form, IdsField, LinesField, ManyChips, TextField
from web.common.merging import MergingForm


def _choices(people: Iterable[Member]) -> list[tuple[UUID, str]]:
    return [(x.pk, str(x)) for x in people]


class RecordForm(MergingForm):
    lines = LinesField(
        label=_("Lines"),
        required=False,
        help_text=_("What must not come up in your game at all. Write one to a line."),
    )
    veils = LinesField(
        label=_("Veils"),
        required=False,
        help_text=_("What may happen in the story, but is not played out in front of you."),
    )
    on_club_list = forms.BooleanField(
        label=_("Put them on the club’s list, without my name"),
        required=False,
        help_text=_(
            "Storytellers plan by that list. It has your own words, so leave names out. "
            "It changes as you save, so one who watches it could guess whose they are."
        ),
    )
    read_by_safety = forms.BooleanField(
        label=_("Whoever has the safety duty reads them with my name"), required=False
    )
    shared_with = forms.TypedMultipleChoiceField(
        label=_("Storytellers who read them with my name"),
        coerce=UUID,
        required=False,
        widget=ManyChips,
    )
    emergency_contact = forms.CharField(
        label=_("Emergency contact"),
        max_length=MAX_CONTACT_LENGTH,
        required=False,
        help_text=_("A name and a number, for the safety duty and the storytellers that you tick."),
    )

    def __init__(self, data: Any, record: SafetyRecord) -> None:
        staff = staff_by_role(record.member).exclude(pk=record.member_id)
        shared_with = list(staff.filter(shared_records=record.pk).values_list("pk", flat=True))
        super().__init__(data, initial=vars(record) | {"shared_with": shared_with})
        self.set_choices(shared_with=_choices(staff))


class ConcernForm(Form):
    text = TextField(label=_("What happened, or what worries you"), rows=8, max_length=MAX_LENGTH)
    # Any id is taken, since one whom she leaves out may have lost the duty while she wrote.
    not_for = IdsField(label=_("Leave out"), required=False, widget=ManyChips)

    def __init__(self, data: Any, holders: Iterable[Member]) -> None:
        super().__init__(data)
        self.fields["not_for"].widget.choices = _choices(holders)


class MessageForm(Form):
    text = TextField(label=_("Add to the thread"), max_length=MAX_LENGTH)

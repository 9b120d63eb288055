from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from story.models import Rsvp
from web.common.forms import ClockField, DayField, Form, MarkdownField, TextField, XpField
from web.common.merging import MergingForm
from web.common.picker import CharacterField


class NewGameForm(Form):
    name = forms.CharField(label=_("Name"), max_length=120)
    date = DayField(label=_("Date"))
    start_time = ClockField(label=_("Starts"), required=False)
    end_time = ClockField(label=_("Ends"), required=False)
    xp = XpField(
        label=_("XP for attending"),
        min_value=Decimal(0),
        initial=1,
        help_text=_("Each character gets it on checking in."),
    )
    venue = forms.CharField(label=_("Venue"), max_length=200, required=False)
    description = MarkdownField(label=_("Description"), rows=4)


class GameForm(NewGameForm, MergingForm):
    recap = MarkdownField(label=_("Recap"), help_text=_("Every member reads it."))
    staff_notes = TextField(label=_("Storyteller notes"), required=False)


class RsvpForm(Form):
    answer = forms.ChoiceField(choices=Rsvp.Answer.choices)


class ReportForm(MergingForm):
    text = TextField(
        label=_("What did you do, and what do you want next?"),
        required=False,
        rows=6,
        help_text=_("Only you and the storytellers read it."),
    )


class DoorNoteForm(Form):
    text = forms.CharField(label=_("What to hand over or tell them"), max_length=500)
    for_door = forms.BooleanField(
        label=_("Whoever works the door may read it"),
        required=False,
        help_text=_(
            "Otherwise a helper sees only that something waits, and fetches a storyteller."
        ),
    )

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["character"] = CharacterField(member, label=_("For"))
        self.order_fields(["character"])


class LevelForm(Form):
    level = forms.IntegerField(min_value=0, max_value=100)

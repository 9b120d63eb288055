from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from conflicts.models.questions import MAX_LENGTH
from conflicts.queries.narrating import lendable
from web.common.forms import Form, ManyChips, TextField
from web.common.merging import MergingForm
from web.common.picker import Ticks


class NarratorsForm(MergingForm):
    narrators = forms.TypedMultipleChoiceField(
        label=_("Who narrates it"), coerce=UUID, required=False, widget=ManyChips
    )

    def __init__(self, data: Any, offered: list[Member], chosen: list[Member]) -> None:
        super().__init__(data, initial={"narrators": [x.pk for x in chosen]})
        self.set_choices(narrators=[(x.pk, x.address) for x in offered])


class LoansForm(MergingForm):
    lent = forms.TypedMultipleChoiceField(
        label=_("Storyteller characters"), coerce=UUID, required=False, widget=Ticks
    )

    def __init__(self, data: Any, member: Member, narrator: Member) -> None:
        lent = dict(narrator.loans.values_list("character", "character__name"))
        super().__init__(data, initial={"lent": list(lent)})
        self.set_choices(
            lent=list((lent | dict(lendable(member).values_list("pk", "name"))).items())
        )


class QuestionForm(Form):
    text = TextField(label=_("What needs deciding?"), max_length=MAX_LENGTH, rows=3)


class AnswerForm(Form):
    answer = TextField(label=_("Your answer"), max_length=MAX_LENGTH, rows=3)

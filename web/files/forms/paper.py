from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from printing.queries.selection import WHO
from web.common.forms import Chips, Form, IdsField
from web.court.forms.court import GameField, GroupField
from web.files.documents import DOCUMENTS, PAPERS, usual_paper


class PaperForm(Form):
    document = forms.ChoiceField(choices=list(DOCUMENTS.items()), widget=forms.HiddenInput)
    paper = forms.ChoiceField(
        label=_("Size"), choices=list(PAPERS.items()), required=False, widget=Chips
    )
    who = forms.ChoiceField(
        label=_("Whom"),
        choices=[("", _("The usual for each document")), *WHO.items()],
        required=False,
        help_text=_("Usually, hidden storyteller characters are only in the storyteller’s pack."),
    )
    characters = IdsField(required=False)

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields |= {"game": GameField(member), "group": GroupField(member)}
        self.initial["paper"] = usual_paper(member)

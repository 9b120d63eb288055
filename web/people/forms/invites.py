from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member, Role
from chronicles.services import invites
from web.common.forms import Chips, Form
from web.common.picker import CharacterField
from web.people.forms.members import DutiesField


class InviteForm(Form):
    rarely_used = ("character", "days")

    role = forms.ChoiceField(
        label=_("Role"), choices=Role.choices, initial=Role.PLAYER, widget=Chips
    )
    duties = DutiesField(
        help_text=_(
            "Door checks people in, Narrator runs scenes, Safety reads confidential reports, "
            "and Auditor checks XP. An invite with a duty works once."
        )
    )
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=365, initial=invites.DAYS
    )

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        if not member.is_admin:
            del self.fields["role"]
            del self.fields["duties"]
        self.fields["character"] = CharacterField(
            member,
            Character.objects.open_to(member).claimable(),
            label=_("Comes with a character"),
            required=False,
            help_text=_("Then it works once. Otherwise all your players can share one link."),
        )

from typing import Any

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.queries.successors import heir_of, possible_heirs
from chronicles.models import Member
from web.common.forms import DayField, Form, ReasonField
from web.common.picker import CharacterField


class DeathForm(Form):
    died_on = DayField(label=_("Date of death"), required=False)
    cause_of_death = ReasonField(
        label=_("Cause of death"), required=False, help_text=_("Her player can read it.")
    )


class HeirForm(Form):
    def __init__(self, data: Any, member: Member, dead: Character) -> None:
        heir = heir_of(dead)
        super().__init__(data, initial={"heir": heir})
        self.summary = [heir] if heir else []
        self.fields["heir"] = CharacterField(
            member,
            possible_heirs(member, dead),
            kept=heir,
            label=_("Successor"),
            required=False,
            help_text=_(
                "They inherit some of the XP. Leave it empty for the player’s next character."
            ),
        )

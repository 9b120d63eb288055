from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.queries.claims import on_offer, unclaimed
from characters.services.claims import NOT_ON_OFFER
from chronicles.models import Member
from web.common.forms import Form, IdsField
from web.common.picker import CharacterField


class ClaimForm(Form):
    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.fields["character"] = CharacterField(
            member,
            on_offer(member),
            label=_("Your character"),
            error_messages={"invalid_choice": NOT_ON_OFFER},
        )


class DecisionForm(Form):
    claims = IdsField(error_messages={"required": _("Tick at least one claim.")})
    decision = forms.ChoiceField(choices=[("confirm", _("Confirm")), ("decline", _("Decline"))])


class RosterAddressForm(Form):
    address = forms.EmailField(
        label=_("Their player’s email"),
        required=False,
        max_length=254,
        help_text=_("Leave it blank to forget it. A link that went to the old one stops working."),
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.fields["character"] = CharacterField(member, unclaimed(member), label=_("Character"))
        self.order_fields(["character"])

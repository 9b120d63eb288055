from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Status
from chronicles.models import Member
from web.common.forms import Form, IdsField, ReasonField, XpField
from web.court.forms.court import GameField, GroupField


class AwardForm(Form):
    amount = XpField(label=_("XP"), help_text=_("Such as 3 or 0.5. A minus takes XP away."))
    reason = ReasonField()
    everyone = forms.BooleanField(label=_("Every active player character"), required=False)
    characters = IdsField(required=False)
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.member = member

    def clean(self) -> None:
        """The page offers only those in play, and may have been open for a while."""
        ticked = self.cleaned_data.get("characters", [])
        gone = Character.objects.open_to(self.member).filter(pk__in=ticked)
        if names := ", ".join(x.name for x in gone.exclude(status=Status.ACTIVE)):
            self.add_error(None, _("Nothing is awarded yet. No longer in play: %s.") % names)


class AmongForm(Form):
    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.fields["game"] = GameField(member, label=_("Those who came to"))
        self.fields["group"] = GroupField(member, label=_("Those in the group"))
        for field in self.fields.values():
            field.widget.attrs["form"] = "narrow"  # they tick characters, and award nothing

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import Status
from characters.queries.roster import narrowed, unknown_traits
from chronicles.models import Member
from story.queries.groups import among
from web.court.forms.court import GroupField
from web.sheets.forms.sheet import listing_choices
from web.sheets.forms.who_has import WhoHasForm


class RosterForm(WhoHasForm):
    q = forms.CharField(label=_("Name"), required=False, widget=forms.SearchInput)
    clan = forms.ChoiceField(label=_("Clan"), required=False)
    can_teach = forms.ChoiceField(label=_("Can teach"), required=False)
    status = forms.ChoiceField(
        label=_("Status"), choices=[("", _("Any")), *Status.choices], required=False
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.member = member
        self.rules = rules = member.rules
        taught = [x for x in rules.disciplines.values() if x.needs_teacher]
        self.set_choices(
            clan=listing_choices(rules.clans.values()), can_teach=listing_choices(taught)
        )
        self.fields["group"] = GroupField(member)

    def characters(self) -> Any:
        self.is_valid()  # a filter that makes no sense is shown as an error, and left out
        asked = {name: value for name, value in self.cleaned_data.items() if value}
        group = asked.pop("group", None)
        return among(self.member, narrowed(self.member, **asked), group)

    def is_narrowed(self) -> bool:
        return any(self.data.get(name) for name in self.fields if name not in ("q", "has_dots"))

    def unknown_traits(self) -> list[str]:
        return unknown_traits(self.member, self.cleaned_data.get("has", ""))

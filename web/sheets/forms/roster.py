from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import Status
from characters.queries.roster import askable, narrowed, unknown_traits
from chronicles.models import Member
from story.queries.groups import among
from web.common.forms import Form
from web.court.forms.court import GroupField
from web.sheets.forms.sheet import listing_choices


class RosterForm(Form):
    q = forms.CharField(label=_("Name"), required=False, widget=forms.SearchInput)
    has = forms.CharField(
        label=_("Who has"),
        required=False,
        max_length=200,
        widget=forms.SearchInput({"list": "trait-names", "autocomplete": "off"}),
        help_text=_("Such as “Streetwise 3”, “Contacts” or “Siren”."),
    )
    clan = forms.ChoiceField(label=_("Clan"), required=False)
    discipline = forms.ChoiceField(label=_("Has Discipline"), required=False)
    dots = forms.TypedChoiceField(
        label=_("At least"), choices=[(n, "●" * n) for n in range(1, 6)], coerce=int, required=False
    )
    can_teach = forms.ChoiceField(label=_("Can teach"), required=False)
    status = forms.ChoiceField(
        label=_("Status"), choices=[("", _("Any")), *Status.choices], required=False
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.member = member
        rules = member.rules
        disciplines = listing_choices(rules.disciplines.values())
        taught = [x for x in rules.disciplines.values() if x.needs_teacher]
        self.set_choices(
            clan=listing_choices(rules.clans.values()),
            discipline=disciplines,
            can_teach=listing_choices(taught),
        )

    def characters(self) -> Any:
        self.is_valid()  # a filter that makes no sense is shown as an error, and left out
        return narrowed(self.member, **{k: v for k, v in self.cleaned_data.items() if v})

    def is_narrowed(self) -> bool:
        return any(self.data.get(name) for name in self.fields if name not in ("q", "dots"))

    def trait_names(self) -> list[str]:
        return askable(self.member.rules)

    def unknown_traits(self) -> list[str]:
        return unknown_traits(self.member, self.cleaned_data.get("has", ""))


class GroupedRosterForm(RosterForm):
    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data, member)
        self.fields["group"] = GroupField(member)

    def characters(self) -> Any:
        self.is_valid()
        group = self.cleaned_data.pop("group", None)
        return among(self.member, super().characters(), group)

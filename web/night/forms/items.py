from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from conflicts.models import Item
from rulebook.rulesets import sentences
from web.common.forms import Form, ManyChips, TextField
from web.common.merging import MergingForm
from web.common.picker import CharacterField


class ItemForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=80)
    text = TextField(
        label=_("On the card"),
        max_length=2000,
        required=False,
        help_text=_("A printed card has room for a few sentences, and cuts off the rest."),
    )
    staff_text = TextField(label=_("Storytellers only"), required=False)

    def __init__(self, data: Any, member: Member, item: Item | None = None) -> None:
        super().__init__(data, initial=vars(item).copy() if item else {})
        gear = member.rules.gear
        if member.rules.ruleset.rolls_dice:
            choices = [
                ("", "—"),
                *sorted((slug, sentences.gear(member.rules, x)) for slug, x in gear.items()),
            ]
            label = _("Weapon or armour")
            self.fields["gear"] = forms.ChoiceField(label=label, choices=choices, required=False)
            self.initial["gear"] = next(iter(self.initial.get("gear", ())), "")
        else:
            choices = [(slug, x.name) for slug, x in gear.items()]
            self.fields["gear"] = forms.MultipleChoiceField(
                label=_("Qualities"), choices=choices, widget=ManyChips, required=False
            )
        if not item:
            self.fields["holder"] = CharacterField(member, label=_("Held by"), required=False)

    def clean_gear(self) -> list[str]:
        gear = self.cleaned_data["gear"]
        if isinstance(gear, list):
            return gear
        return [gear] if gear else []


class HandoverForm(Form):
    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.fields["to"] = CharacterField(member, label=_("Hand it to"))

from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Presence
from disciplines.queries.buyer import read_purchase
from rulebook.learning.prices import Purchase
from web.common.forms import Chips, Form, ReasonField
from web.common.picker import other_character
from web.sheets.forms.sheet import listing_choices
from web.sheets.forms.traits import labelled


class PurchaseForm(Form):
    trait = forms.CharField(max_length=100, widget=forms.HiddenInput)
    power = forms.CharField(max_length=80, required=False, widget=forms.HiddenInput)
    resonance = forms.CharField(max_length=20, required=False, widget=forms.HiddenInput)
    name = forms.CharField(label=_("Name"), max_length=80, required=False)
    label = forms.CharField(max_length=40, required=False)
    sphere = forms.CharField(max_length=80, required=False)
    level = forms.ChoiceField(
        label=_("Level"), choices=[(n, n) for n in range(1, 6)], required=False
    )
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member, character: Character) -> None:
        super().__init__(data)
        self.member = member
        self.character = character
        if self.is_bound:
            self.ask_for_a_teacher()

    def ask_for_a_teacher(self) -> None:
        member = self.member
        character = self.character
        hint = _("Ask them in play first. Their player must then agree here.")
        self.fields["teacher"] = other_character(
            member, character, _("Teacher"), required=False, help_text=hint
        )

    def clean_label(self) -> str:
        label: str = self.cleaned_data["label"]
        if label and not slugify(label, allow_unicode=True):  # or two labels would be one trait
            raise forms.ValidationError(_("Say which one, with a letter or a digit."))
        return label

    def purchase(self) -> Purchase:
        data = self.cleaned_data
        level = int(data["level"] or 1)
        entry = self.member.rules.traits.entry(data["trait"])
        name = data["name"] or (entry.name if entry and (data["label"] or data["sphere"]) else "")
        name = name and labelled(name, data["sphere"], data["label"])[:80]
        return read_purchase(self.member.rules, data["trait"], data["power"], level, name)

    def means(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("resonance", "teacher", "override")}


def rouse_field() -> forms.NullBooleanField:
    choices = [("", _("Let Seneschal decide")), ("false", _("Passed")), ("true", _("Failed"))]
    return forms.NullBooleanField(label=_("The donor’s Rouse check"), widget=Chips(choices=choices))


class DrinkAnswerForm(Form):
    failed = rouse_field()
    override = ReasonField(required=False)


class DrinkForm(Form):
    discipline = forms.ChoiceField(
        label=_("Discipline to learn from it"),
        required=False,
        help_text=_("Without one, the drink only builds a blood bond."),
    )
    secret = forms.BooleanField(label=_("Stolen: the donor’s player is not told"), required=False)
    at_game = forms.BooleanField(
        label=_("Drunk at tonight’s game: it costs the donor a Rouse check"), required=False
    )
    failed = rouse_field()
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member, character: Character, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["donor"] = other_character(member, character, _("Donor"))
        self.fields["donor"].help_text = _("If she is not listed, ask a storyteller to add her.")
        self.set_choices(discipline=listing_choices(member.rules.disciplines.values()))
        self.order_fields(["donor"])
        self.initial["at_game"] = Presence.objects.current().filter(character=character).exists()
        if member.rules.ruleset.fuel != "hunger":
            del self.fields["at_game"], self.fields["failed"]
        elif not member.is_storyteller or character.is_played_by(member):  # whoever confirms says
            del self.fields["failed"]

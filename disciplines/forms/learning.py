from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from characters.forms.picker import CharacterField, CharactersField
from characters.forms.sheet import dots_field, listing_choices
from characters.forms.traits import labelled
from characters.models import Character
from chronicles.core.web.forms import Form, ReasonField, TextField
from chronicles.models import Member
from disciplines.models import DowntimeAction
from disciplines.queries.budget import backgrounds_spent, budget_for
from disciplines.queries.buyer import Buyer, read_purchase
from rulebook.learning.prices import Purchase
from rulebook.story import casework


def _others(member: Member, character: Character, label: Any, **options: Any) -> CharacterField:
    others = Character.objects.visible_to(member).active().exclude(pk=character.pk)
    return CharacterField(member, others, label=label, **options)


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
        self.member, self.character = member, character
        if self.is_bound:
            self.ask_for_a_teacher()

    def ask_for_a_teacher(self) -> None:
        member, character = self.member, self.character
        hint = _("Ask them in play first. They are not checked until they agree.")
        self.fields["teacher"] = _others(
            member, character, _("Teacher"), required=False, help_text=hint
        )

    def clean_label(self) -> str:
        label: str = self.cleaned_data["label"]
        if label and not slugify(label, allow_unicode=True):  # or two labels would be one trait
            raise forms.ValidationError(_("Put a letter or a digit in the label."))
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


class DrinkForm(Form):
    discipline = forms.ChoiceField(
        label=_("Discipline to learn from it"),
        required=False,
        help_text=_("With none, the drink counts only toward a blood bond."),
    )
    secret = forms.BooleanField(
        label=_("Stolen: tell the storytellers, and not the donor’s player"), required=False
    )
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member, character: Character, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["donor"] = _others(member, character, _("Donor"))
        self.set_choices(discipline=listing_choices(member.rules.disciplines.values()))
        self.order_fields(["donor"])


class ActionForm(Form):
    id = forms.UUIDField(widget=forms.HiddenInput({"data-keep": True}))
    text = TextField(label=_("What do you do?"), required=False, rows=6)
    seen = TextField(required=False)
    kind = forms.ChoiceField(label=_("Kind"), required=False)
    subject = forms.CharField(
        label=_("Or a place, a mortal, a thing"), max_length=120, required=False
    )
    override = ReasonField(required=False)

    def __init__(
        self, data: Any, member: Member, buyer: Buyer, draft: DowntimeAction | None
    ) -> None:
        rules, character = member.rules, buyer.character
        initial: dict[str, Any] = {"id": uuid4()}
        helpers: dict[UUID, str] = {}
        if draft:
            asked = draft.helpers.select_related("character")
            helpers = {x.character_id: x.character.name_for(member) for x in asked}
            named = {"target": draft.target_id, "helpers": list(helpers)}
            initial = vars(draft) | draft.backgrounds | named
        super().__init__(data, initial=initial)
        kinds = dict.fromkeys([*rules.house.action_kinds, initial.get("kind")])
        self.set_choices(kind=[("", _("Anything else")), *((x, x) for x in kinds if x)])
        hint = _("Their player is never told.")
        self.fields["target"] = _others(
            member,
            character,
            _("Target"),
            kept=draft and draft.target,
            required=False,
            help_text=hint,
        )
        hint = _("Each reads your text, and spends an action if they agree.")
        self.fields["helpers"] = CharactersField(
            member, label=_("Helpers"), help_text=hint, but=character, kept=helpers
        )
        budget = budget_for(buyer.budgets, 1)
        spent = backgrounds_spent(character, budget.period if budget else None)
        self.held = casework.backgrounds(rules, character.sheet)
        for trait, dots in self.held.items():
            left = _("%(name)s (%(n)d left)") % {
                "name": character.trait_name(rules, trait),
                "n": max(dots - spent[trait], 0),
            }
            self.fields[trait] = dots_field(left, 0, dots)
            self.fields[trait].required = False

    def backgrounds(self) -> list[forms.BoundField]:
        return [self[trait] for trait in self.held]

    def plan(self) -> dict[str, Any]:
        data = self.cleaned_data
        spent = {trait: data[trait] or 0 for trait in self.held}
        return {x: data[x] for x in ("kind", "target", "subject", "helpers")} | {
            "backgrounds": spent
        }


class CommentForm(Form):
    text = TextField(label=_("Message"), rows=3)
    staff_only = forms.BooleanField(required=False)


class AnswerForm(Form):
    answer = TextField(label=_("Answer"), rows=6)
    hold = forms.BooleanField(required=False)
    override = ReasonField(required=False)

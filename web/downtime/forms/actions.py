from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member, Role
from disciplines.models import DowntimeAction
from disciplines.queries.budget import backgrounds_spent, budget_for
from disciplines.queries.buyer import Buyer
from rulebook.rulesets.remarks import translated
from rulebook.story import casework
from web.common.dots import dots_field
from web.common.forms import Form, ReasonField, TextField
from web.common.picker import CharactersField, other_character


class ActionForm(Form):
    id = forms.UUIDField(widget=forms.HiddenInput({"data-keep": True}))
    text = TextField(label=_("What do you do?"), required=False, rows=6)
    shown = TextField(required=False)
    kind = forms.ChoiceField(
        label=_("Kind"),
        required=False,
        help_text=_("It helps the storytellers to sort actions. What counts is what you write."),
    )
    subject = forms.CharField(
        label=_("Or a place, a mortal, a thing"), max_length=120, required=False
    )
    override = ReasonField(required=False)

    def __init__(
        self, data: Any, member: Member, buyer: Buyer, draft: DowntimeAction | None
    ) -> None:
        rules = member.rules
        character = buyer.character
        initial: dict[str, Any] = {"id": uuid4()}
        helpers: dict[UUID, str] = {}
        if draft:
            asked = draft.helpers.select_related("character")
            helpers = {x.character_id: x.character.name_for(member) for x in asked}
            named = {"target": draft.target_id, "helpers": list(helpers)}
            initial = vars(draft) | draft.backgrounds | named
        super().__init__(data, initial=initial)
        kinds = dict.fromkeys([*rules.house.action_kinds, initial.get("kind")])
        self.set_choices(kind=[("", _("Anything else")), *((x, translated(x)) for x in kinds if x)])
        hint = _("Their player is never told.")
        self.fields["target"] = other_character(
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


class AssignForm(Form):
    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        staff = Member.objects.visible_to(member).exclude(role=Role.PLAYER).order_by("user__handle")
        self.fields["to"] = forms.ModelChoiceField(
            staff, label=_("Assigned to"), required=False, empty_label=_("Nobody")
        )

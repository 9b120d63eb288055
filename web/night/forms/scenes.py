from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Combat, Scene
from conflicts.queries.states import initiatives
from conflicts.services.combat import Order
from rulebook.play.combat import HIGHEST, LOWEST
from rulebook.play.focus import KINDS
from rulebook.rulesets.rules import Rules
from web.common.forms import Chips, Form
from web.common.merging import MergingForm


class SceneForm(Form):
    name = forms.CharField(
        label=_("Where, or what about"),
        max_length=120,
        widget=forms.TextInput({"placeholder": _("The Prince’s study")}),
    )


class JoinForm(Form):
    code = forms.CharField(
        label=_("The scene’s code"),
        max_length=20,
        widget=forms.TextInput({"autocapitalize": "characters", "autocomplete": "off"}),
    )
    character = forms.ChoiceField(label=_("As"), widget=Chips)

    def __init__(self, data: Any, own: Sequence[Character], link: Mapping[str, Any]) -> None:
        character = link.get("character") or (own[0].pk if own else None)
        super().__init__(data, initial={"code": link.get("code", ""), "character": character})
        self.set_choices(character=[(x.pk, x.name) for x in own])


class AttentionForm(Form):
    character = forms.UUIDField()
    on = forms.UUIDField()
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in KINDS])
    weapon = forms.BooleanField(required=False)


class OrderForm(MergingForm):
    """For everybody in the scene: whether they fight, and on which count."""

    def __init__(
        self, data: Any, rules: Rules, here: Sequence[Character], running: Combat | None
    ) -> None:
        super().__init__(data)
        self.running = running
        order = initiatives(rules, running.pk) if running else {}
        counts = {x.pk: count for x, count in order.items()}
        # Those who fight already come first and in their order, so that ties stay as they are.
        places = {pk: place for place, pk in enumerate(counts)}
        self.here = sorted(here, key=lambda x: places.get(x.pk, len(places)))
        for x in self.here:
            self.fields[f"in-{x.pk}"] = forms.BooleanField(
                label=x.name, required=False, initial=x.pk in counts or not counts
            )
            label = _("Initiative of %(name)s") % {"name": x}
            self.fields[f"at-{x.pk}"] = forms.IntegerField(
                required=False,
                min_value=LOWEST,
                max_value=HIGHEST,
                initial=counts.get(x.pk),
                widget=forms.NumberInput({"aria-label": label, "placeholder": _("Sheet")}),
            )

    def clean(self) -> None:
        if "reorder" in self.data and not self.running:
            raise forms.ValidationError(_("That combat has ended. This would start another."))

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"in-{x.pk}"], self[f"at-{x.pk}"]) for x in self.here]

    def order(self) -> Order:
        values = self.cleaned_data
        return {x: values[f"at-{x.pk}"] for x in self.here if values[f"in-{x.pk}"]}


class FollowForm(Form):
    code = forms.CharField(
        label=_("The scene’s code"),
        max_length=20,
        required=False,
        widget=forms.TextInput({"autocapitalize": "characters", "autocomplete": "off"}),
        help_text=_("Ask a storyteller for it."),
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        if member.is_storyteller:
            scenes = Scene.objects.visible_to(member).open().values_list("code", "name")
            self.fields["code"] = forms.ChoiceField(label=_("Scene"), choices=list(scenes))

    def clean_code(self) -> str:
        if not (self.cleaned_data["code"] or "stop" in self.data):
            raise forms.ValidationError(_("Give the code."))
        return str(self.cleaned_data["code"])

"""A power's challenge and duration: the part of its form that is shown as a sentence."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rulebook.rulesets import power_sentences
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules
from web.chronicle.forms import choices
from web.chronicle.forms.choices import NONE, select
from web.chronicle.forms.durations import DurationFields
from web.common.forms import ManyChips

POOLS = {side: [f"{side}_{place}" for place in range(1, 5)] for side in ("traits", "against")}
THROWN = ("difficulty", "harder_by", "attack")
ROLLED = ("attribute", "skill", "opposition", "opposed_attribute", "pool_disciplines", "pool_takes")


class WorkingFields(DurationFields):
    rules: Rules

    traits_1 = select(_("The user’s pool"))
    traits_2 = select(_("Plus"))
    traits_3 = select(_("A third trait of the user’s"))
    traits_4 = select(_("A fourth of the user’s"))
    against_1 = select(_("The target’s pool"))
    against_2 = select(_("A second trait of the target’s"))
    against_3 = select(_("A third trait of the target’s"))
    against_4 = select(_("A fourth of the target’s"))
    difficulty = forms.IntegerField(
        label=_("Or against a difficulty"), required=False, min_value=0, max_value=20
    )
    harder_by = select(_("That difficulty rises by the user’s"))
    attack = select(_("It counts as an attack with"))

    attribute = select(_("Attribute rolled"))
    skill = select(_("Skill rolled"))
    opposition = forms.ChoiceField(
        label=_("Opposition"),
        required=False,
        choices=[*NONE, ("contested", _("Contested")), ("resisted", _("Resisted"))],
    )
    opposed_attribute = select(_("Attribute that opposes it"))
    pool_disciplines = forms.MultipleChoiceField(
        label=_("Adds these Disciplines, in place of its own"), required=False, widget=ManyChips
    )
    pool_takes = forms.ChoiceField(
        label=_("If there are several, use"),
        required=False,
        choices=[("higher", _("The higher")), ("lower", _("The lower"))],
    )

    def offer_workings(self, power: Power | None) -> None:
        rules = self.rules
        rated = [*NONE, *choices.traits(rules), ("potency", _("Blood Potency"))]
        attributes = NONE + choices.titled(rules.ruleset.attribute_slugs)
        self.set_choices(
            **dict.fromkeys((*POOLS["traits"], *POOLS["against"], "harder_by"), rated),
            attack=NONE + choices.titled(rules.tables.attacks),
            attribute=attributes,
            opposed_attribute=attributes,
            skill=NONE + choices.titled(rules.ruleset.skill_slugs),
            pool_disciplines=choices.named(rules.disciplines),
        )
        for side, names in POOLS.items():
            self.initial.update(zip(names, getattr(power, side, ()), strict=False))
        self.offer_durations(_("As the general rule says"))
        for name in THROWN if rules.ruleset.rolls_dice else ROLLED:
            del self.fields[name]

    def clean(self) -> None:
        self.settle_duration()
        data = self.cleaned_data
        for side, names in POOLS.items():
            data[side] = tuple(filter(None, (data.pop(name, "") for name in names)))
        for name in (
            "attack",
            "harder_by",
            "attribute",
            "skill",
            "opposition",
            "opposed_attribute",
        ):
            if name in data:
                data[name] = data[name] or None
        if "pool_takes" in data:
            data["pool_takes"] = data["pool_takes"] or "higher"


class WorkingsPreview(WorkingFields):
    def __init__(self, data: Any, rules: Rules, power: Power | None) -> None:
        super().__init__(data, initial={"duration": power and power.duration})
        self.rules = rules
        self.power = power or Power.model_construct(slug="", name="")
        self.offer_workings(power)

    def sentence(self) -> str:
        if not self.is_valid():
            return " ".join(str(x) for errors in self.errors.values() for x in errors)
        typed = dict(self.cleaned_data)
        if self.data.get("discipline") in self.rules.disciplines:
            typed["discipline"] = self.data["discipline"]
        return power_sentences.workings(self.power.model_copy(update=typed))

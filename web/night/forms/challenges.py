from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member
from conflicts.queries.parties import AttackOption
from conflicts.services.combat import MAX_STOCK
from rulebook.core.words import title
from web.common.forms import Form
from web.night.forms.acting import (
    ResultForm,
    again_field,
    modifier_field,
    rote_field,
    specialty_field,
    successes_field,
)

TESTS = ("traits", "frenzy", "breaking-point")


class TermsForm(ResultForm):
    """Only what this kind of challenge, and this member, have a say in."""

    first = forms.ChoiceField(label=_("Attribute"), initial="wits")
    second = forms.ChoiceField(label=_("And"), initial="composure", required=False)
    against_first = forms.ChoiceField(label=_("Their Attribute"), initial="resolve")
    against_second = forms.ChoiceField(
        label=_("Their second trait"), initial="composure", required=False
    )
    breaking_point = forms.TypedChoiceField(
        label=_("The breaking point’s level"),
        choices=[(n, n) for n in range(10, 0, -1)],
        coerce=int,
    )
    difficulty = forms.IntegerField(
        label=_("Difficulty"),
        min_value=0,
        max_value=60,
        help_text=_("It stands for an opponent’s pool. To make it hard, match the character’s."),
    )
    modifier = modifier_field(_("Modifier"))
    target_modifier = modifier_field(_("The target’s modifier"))
    weapon = forms.ChoiceField(label=_("A weapon with no item card"), required=False)
    spend_willpower = forms.BooleanField(label=_("Spend Willpower for 3 dice"), required=False)
    specialty = specialty_field()
    again = again_field()
    rote = rote_field()
    potency = forms.BooleanField(label=_("Add Blood Potency"), required=False)
    target_potency = forms.BooleanField(label=_("Add the target’s"), required=False)
    successes = successes_field(_("Successes, from real dice"))
    target_successes = successes_field(_("Their successes"))

    without_figures = ("successes", "target_successes")

    def __init__(
        self,
        data: QueryDict,
        member: Member,
        character: Character,
        attack: AttackOption | None,
        target: Character | None,
    ) -> None:
        super().__init__()
        rules = member.rules
        staff = member.runs_scenes
        ruleset = rules.ruleset
        self.attack = attack
        self.test = None if attack else data.get("test")
        traits = self.test == "traits"
        opposed = traits and target
        static = self.test == "frenzy" or (traits and not opposed)
        rolled = ruleset.rolls_dice and (attack or traits)
        gear = rules.gear
        weapons = [(x, gear[x].name) for x in gear if attack and attack.attack in gear[x].attacks]
        attributes = [(x, title(x)) for x in ruleset.attribute_slugs]
        skills = [(x, title(x)) for x in sorted(ruleset.skill_slugs)]
        seconds = [("", "—"), (_("Skills"), skills), (_("Attributes"), attributes)]
        self.set_choices(first=attributes, against_first=attributes)
        self.set_choices(second=seconds, against_second=seconds, weapon=[("", "—"), *weapons])
        self.fields["difficulty"].initial = rules.house.frenzy_difficulty
        self.fields["breaking_point"].initial = min(max(character.sheet.rating("humanity"), 1), 10)
        upfront = {
            "first": traits,
            "second": traits,
            "against_first": opposed,
            "against_second": opposed,
            "breaking_point": self.test == "breaking-point",
            "difficulty": staff and static and not ruleset.rolls_dice,
            "spend_willpower": rolled,
            "successes": staff and ruleset.rolls_dice,
            "target_successes": staff and ruleset.rolls_dice and opposed,
        }
        folded = {
            "specialty": rolled and (staff or character.sheet.of_kind("specialty")),
            "again": staff and ruleset.rolls_dice,
            "rote": staff and ruleset.rolls_dice,
            "modifier": staff,
            "target_modifier": staff and (attack or opposed),
            "potency": traits,
            "target_potency": staff and opposed,
            "weapon": staff and weapons and attack and not attack.item,
        }
        if attack:  # for a dodge
            folded["target_successes"] = upfront["successes"]
        self.arrange(data, upfront, folded)

    def attempt(self) -> dict[str, Any]:
        """As `Attempt` has it."""
        values = self.given()
        for name, prefix in (("traits", ""), ("against", "against_")):
            values[name] = [x for n in ("first", "second") if (x := values.pop(prefix + n, ""))]
        if "weapon" in values:
            values["weapon"] = [values["weapon"]]
        if self.attack:
            values["attack"] = self.attack.attack
        return values | {"frenzy": self.test == "frenzy"}


class StockForm(Form):
    stock = forms.CharField(max_length=20)
    number = forms.IntegerField(min_value=1, max_value=MAX_STOCK)

"""The words for each of `rulebook.rulesets.house.HouseRules`."""

import re
from fractions import Fraction
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Chronicle
from chronicles.queries.settings import house_rules_in_force
from rulebook.rulesets.house import HouseRules
from web.common.forms import LinesField
from web.common.merging import MergingForm

PRICE_NAMES = {
    "in_clan": _("In-clan Discipline"),
    "out_of_clan": _("Out-of-clan Discipline"),
    "caitiff": _("Caitiff’s Discipline"),
    "alchemy": _("Thin-Blood Alchemy"),
    "sorcery": _("Crúac or Theban Sorcery"),
    "attribute": _("Attribute"),
    "skill": _("Skill"),
    "specialty": _("Specialty"),
    "potency": _("Blood Potency"),
    "humanity": _("Humanity"),
    "merit": _("Merit"),
    "background": _("Background"),
    "loresheet": _("Loresheet dot"),
    "coil": _("Coil"),
    "coil_in_mystery": _("Coil of one’s own Mystery"),
    "scale": _("Scale"),
    "ritual": _("Ritual or Ceremony"),
    "rite": _("Rite"),
    "formula": _("Formula"),
    "ghoul_power": _("Ghoul’s power"),
}


THROWING = (
    "equal_pools",
    "critical",
    "clash_by",
    "frenzy_difficulty",
    "rouse_success_chance",
    "tally_rouse_checks",
    "tally_lost_on_tie",
)


class ChanceField(forms.FloatField):
    """Takes and shows “2/3”, which no short decimal gives exactly."""

    widget = forms.TextInput

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, float) or value == round(value, 4):
            return value
        simple = Fraction(value).limit_denominator(100)
        return str(simple) if float(simple) == value else value

    def to_python(self, value: Any) -> Any:
        if found := re.fullmatch(r"\s*(\d{1,4})\s*/\s*([1-9]\d{0,3})\s*", str(value)):
            return int(found[1]) / int(found[2])
        return super().to_python(value)


class HouseRulesForm(MergingForm):
    actions = forms.IntegerField(label=_("Downtime actions in a period"), min_value=0, max_value=99)
    action_kinds = LinesField(
        label=_("Kinds of action"),
        required=False,
        rows=5,
        max_length=2000,
        help_text=_("One a line."),
    )
    starting_xp = forms.DecimalField(label=_("Starting XP"), required=False)
    monthly_xp_cap = forms.DecimalField(
        label=_("Monthly XP cap"), required=False, help_text=_("Leave it empty for no cap.")
    )
    carry_over = forms.FloatField(
        label=_("Share of a dead character’s XP for her successor"),
        required=False,
        min_value=0,
        max_value=1,
        help_text=_("From 0 to 1, so 0.5 is half of all that she earned."),
    )
    lowest_generation = forms.IntegerField(label=_("Lowest starting generation"), required=False)
    highest_generation = forms.IntegerField(label=_("Highest starting generation"), required=False)
    boundary_miles = forms.FloatField(
        label=_("The game’s boundary, in miles"),
        required=False,
        help_text=_("Out-of-body senses reach this far, or 75 miles if that is less."),
    )
    dawn_hour = forms.IntegerField(
        label=_("Hour of dawn"), help_text=_("Used without coordinates, or when no sun rises.")
    )
    rouse_success_chance = ChanceField(
        label=_("Chance of passing a Rouse check"),
        help_text=_("Such as 2/3 or 0.5, for when Seneschal throws it."),
    )
    equal_pools = forms.TypedChoiceField(
        label=_("A tie between equal pools goes to"),
        choices=[("defender", _("The defender")), ("attacker", _("The attacker"))],
        empty_value=None,
        required=False,
    )
    critical = forms.TypedChoiceField(
        label=_("A won throw is critical"),
        choices=[
            ("double", _("With at least twice the other pool")),
            ("higher", _("With the higher pool")),
            ("never", _("Never")),
        ],
        empty_value=None,
        required=False,
    )
    clash_by = forms.TypedChoiceField(
        label=_("A Clash of Wills is settled by"),
        choices=[("dice", _("Dice")), ("throw", _("A throw, as a challenge is"))],
        empty_value=None,
        required=False,
    )
    frenzy_difficulty = forms.IntegerField(label=_("Usual difficulty of frenzy"), required=False)
    tally_rouse_checks = forms.BooleanField(
        label=_("In combat, tally Rouse checks for one throw at the turn’s end"), required=False
    )
    tally_lost_on_tie = forms.IntegerField(
        label=_("That throw adds Hunger on a tie from this many checks"), required=False
    )
    amalgam_slot = forms.TypedChoiceField(
        label=_("An amalgam is picked with a dot of"),
        choices=[
            ("listed", _("The Discipline that it is listed under")),
            ("either", _("Either of its Disciplines")),
        ],
        empty_value=None,
        required=False,
    )
    lesson_is_extra_action = forms.BooleanField(
        label=_("A lesson costs the learner an action on top of the feeding"), required=False
    )
    signature_needs_teacher = forms.BooleanField(
        label=_("Another clan’s signature Discipline needs a drink and a teacher"), required=False
    )

    def __init__(self, data: Any, chronicle: Chronicle) -> None:
        house = house_rules_in_force(chronicle)
        ruleset = chronicle.rules.ruleset
        super().__init__(data, initial=house)
        usual = f"{ruleset.creation.xp:g}"
        starting_xp = self.fields["starting_xp"]
        starting_xp.widget.attrs["placeholder"] = usual
        starting_xp.help_text = _("If it is empty, the ruleset’s %(xp)s XP.") % {"xp": usual}
        by_blood = ruleset.drink_for_every_dot
        del self.fields["signature_needs_teacher" if by_blood else "lesson_is_extra_action"]
        if ruleset.rolls_dice:
            for name in THROWING:
                del self.fields[name]
        if not ruleset.has_amalgams:
            del self.fields["amalgam_slot"]
        if not ruleset.generations:
            del self.fields["lowest_generation"], self.fields["highest_generation"]
        self.rule_names = list(self.fields)
        self.price_names = list(ruleset.prices)
        for name in self.price_names:
            by_rating = name in ruleset.priced_by_rating
            self.fields[f"price_{name}"] = forms.DecimalField(
                label=PRICE_NAMES[name],
                initial=house["prices"][name],
                min_value=0,
                max_value=1000,
                decimal_places=2,
                help_text=_("× the new rating") if by_rating else _("each"),
            )

    def rules(self) -> list[forms.BoundField]:
        return [self[name] for name in self.rule_names if name not in THROWING]

    def throwing(self) -> list[forms.BoundField]:
        return [self[name] for name in THROWING if name in self.fields]

    def prices(self) -> list[forms.BoundField]:
        return [self[f"price_{name}"] for name in self.price_names]

    def house_rules(self) -> dict[str, Any]:
        data = self.cleaned_data
        prices = {name: data[f"price_{name}"] for name in self.price_names}
        usual = HouseRules()  # for a field that is left empty
        rules = {x: getattr(usual, x) if data[x] is None else data[x] for x in self.rule_names}
        return rules | {"prices": prices}

"""The form for `rulebook.rulesets.house.HouseRules`."""

from fractions import Fraction
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Chronicle
from chronicles.queries.setting_names import CHOICES, NAMES, PRICE_NAMES, setting_in_words
from chronicles.queries.settings import house_rules_in_force
from rulebook.rulesets.house import HouseRules
from web.common.forms import LinesField
from web.common.merging import MergingForm

USUAL = ("starting_xp", "actions", "monthly_xp_cap")  # the others are folded away
THROWING = (
    "equal_pools",
    "critical",
    "clash_by",
    "frenzy_difficulty",
    "rouse_success_chance",
    "tally_rouse_checks",
    "tally_lost_on_tie",
)
SHARES = (0, 0.25, 0.5, 0.75, 1)
CHANCES = (1 / 3, 0.5, 0.6, 2 / 3, 0.75)


def _one_of(name: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=CHOICES[name].items(), empty_value=None, required=False)


def _shares(usual: tuple[float, ...], stored: float) -> list[float]:
    """A program may have stored any share, which must then stay on offer."""
    return sorted({float(share) for share in (*usual, stored)})


def _chance(share: float) -> str:
    simple = Fraction(share).limit_denominator(10)
    if float(simple) != share:
        return setting_in_words("rouse_success_chance", share)
    return _("%(wins)d in %(tries)d") % {"wins": simple.numerator, "tries": simple.denominator}


class HouseRulesForm(MergingForm):
    """Its labels are in `chronicles.queries.setting_names`."""

    starting_xp = forms.DecimalField(required=False)
    actions = forms.IntegerField(min_value=0, max_value=99)
    monthly_xp_cap = forms.DecimalField(required=False, help_text=_("Leave it empty for no cap."))
    action_kinds = LinesField(required=False, rows=5, max_length=2000, help_text=_("One a line."))
    carry_over = forms.TypedChoiceField(coerce=float, empty_value=None, required=False)
    ready_made = forms.BooleanField(required=False)
    lowest_generation = forms.IntegerField(required=False)
    highest_generation = forms.IntegerField(required=False)
    boundary_miles = forms.FloatField(
        required=False,
        help_text=_("Out-of-body senses reach this far, or 75 miles if that is less."),
    )
    dawn_hour = forms.TypedChoiceField(
        choices=[(hour, f"{hour:02}:00") for hour in range(24)],
        coerce=int,
        help_text=_("Give your city’s place under Settings, and the real sunrise is used instead."),
    )
    rouse_success_chance = forms.TypedChoiceField(
        coerce=float, help_text=_("For when Seneschal throws it.")
    )
    equal_pools = _one_of("equal_pools")
    critical = _one_of("critical")
    clash_by = _one_of("clash_by")
    frenzy_difficulty = forms.IntegerField(required=False)
    tally_rouse_checks = forms.BooleanField(required=False)
    tally_lost_on_tie = forms.IntegerField(required=False)
    amalgam_slot = _one_of("amalgam_slot")
    lesson_is_extra_action = forms.BooleanField(required=False)
    signature_needs_teacher = forms.BooleanField(required=False)

    def __init__(self, data: Any, chronicle: Chronicle) -> None:
        house = house_rules_in_force(chronicle)
        ruleset = chronicle.rules.ruleset
        super().__init__(data, initial=house | {"carry_over": float(house["carry_over"])})
        for name, field in self.fields.items():
            field.label = NAMES[name]
        shares = _shares(SHARES, house["carry_over"])
        chances = _shares(CHANCES, house["rouse_success_chance"])
        self.set_choices(
            carry_over=[(x, setting_in_words("carry_over", x)) for x in shares],
            rouse_success_chance=[(x, _chance(x)) for x in chances],
        )
        usual = f"{ruleset.creation.xp:g}"
        starting_xp = self.fields["starting_xp"]
        starting_xp.widget.attrs["placeholder"] = usual
        starting_xp.help_text = _("Leave it empty for the usual %(xp)s XP.") % {"xp": usual}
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
                help_text=_("× the new number of dots") if by_rating else _("each"),
            )

    def usual(self) -> list[forms.BoundField]:
        return [self[name] for name in USUAL]

    def rarer(self) -> list[forms.BoundField]:
        return [self[name] for name in self.rule_names if name not in USUAL + THROWING]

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

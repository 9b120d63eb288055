from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member
from conflicts.queries.parties import AttackOption
from conflicts.services.combat import MAX_STOCK
from rulebook.core.words import title
from web.common.forms import Chips, Form
from web.night.forms.clash import MODIFIERS

KINDS = ("attack", "traits", "frenzy", "breaking-point")


def modifier_field(label: Any) -> forms.TypedChoiceField:
    options: dict[str, Any] = {"coerce": int, "empty_value": None, "initial": 0, "required": False}
    return forms.TypedChoiceField(label=label, choices=MODIFIERS, **options)


def successes_field(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=200)


class TermsForm(Form):
    """Only what this kind of challenge, and this member, have a say in."""

    using = forms.ChoiceField(label=_("With"), widget=Chips)
    first = forms.ChoiceField(label=_("Attribute"), initial="wits")
    second = forms.ChoiceField(label=_("And"), initial="composure", required=False)
    target = forms.ChoiceField(label=_("Against"), required=False)
    against_first = forms.ChoiceField(label=_("Their Attribute"), initial="resolve")
    against_second = forms.ChoiceField(label=_("And their"), initial="composure", required=False)
    breaking_point = forms.TypedChoiceField(
        label=_("Its level"), choices=[(n, n) for n in range(10, 0, -1)], coerce=int
    )
    difficulty = forms.IntegerField(label=_("Difficulty"), min_value=0, max_value=60)
    modifier = modifier_field(_("Modifier"))
    target_modifier = modifier_field(_("The target’s modifier"))
    weapon = forms.ChoiceField(label=_("A weapon with no card"), required=False)
    spend_willpower = forms.BooleanField(label=_("Spend Willpower for 3 dice"), required=False)

    def __init__(
        self,
        data: QueryDict,
        member: Member,
        character: Character,
        attacks: Sequence[AttackOption],
        others: Sequence[Character],
    ) -> None:
        super().__init__()
        rules = member.rules
        staff = member.is_storyteller
        self.what = data.get("what")
        ruleset = rules.ruleset
        self.attacks = {x.key: x for x in attacks}
        attack = self.what == "attack"
        traits = self.what == "traits"
        opposed = traits and bool(data.get("target"))
        static = self.what == "frenzy" or (traits and not opposed)
        using = self.attacks.get(data.get("using", ""), attacks[0])
        weapons = [
            (slug, x.name) for slug, x in rules.tables.gear.items() if using.attack in x.attacks
        ]
        attributes = [(x, title(x)) for x in ruleset.attribute_slugs]
        skills = [(x, title(x)) for x in sorted(ruleset.skill_slugs)]
        seconds = [("", "—"), (_("Skills"), skills), (_("Attributes"), attributes)]
        self.set_choices(first=attributes, against_first=attributes)
        self.set_choices(second=seconds, against_second=seconds, weapon=[("", "—"), *weapons])
        self.set_choices(using=[(x.key, x.name) for x in attacks])
        self.set_choices(target=[("", _("Nobody")), *((x.pk, x.name) for x in others)])
        asked = {
            "using": attack,
            **dict.fromkeys(("first", "second", "target"), traits),
            **dict.fromkeys(("against_first", "against_second"), opposed),
            "breaking_point": self.what == "breaking-point",
            "difficulty": staff and static and not ruleset.rolls_dice,
            "modifier": staff,
            "target_modifier": staff and (attack or opposed),
            "weapon": staff and attack and weapons and not using.item,
            "spend_willpower": ruleset.rolls_dice and (attack or traits),
        }
        self.fields = {name: x for name, x in self.fields.items() if asked[name]}
        usual = {name: x.initial for name, x in self.fields.items() if x.initial is not None}
        usual |= {"using": using.key, "difficulty": rules.house.frenzy_difficulty}
        usual["breaking_point"] = min(max(character.sheet.rating("humanity"), 1), 10)
        self.data = usual | data.dict()
        self.is_bound = True
        if self.data.get("weapon") not in dict(weapons):  # it was for another Skill
            self.data["weapon"] = ""

    def as_query(self) -> str:
        """The terms that were chosen, as the page's address carries them."""
        return urlencode({name: self.data.get(name, "") for name in self.fields})

    def attempt(self) -> dict[str, Any]:
        """As `Attempt` has it, with the `item`."""
        values = dict(self.cleaned_data)
        values.pop("target", None)
        for name, prefix in (("traits", ""), ("against", "against_")):
            values[name] = [x for n in ("first", "second") if (x := values.pop(prefix + n, ""))]
        if using := self.attacks.get(values.pop("using", "")):
            weapon = [x for x in [values.pop("weapon", "")] if x]
            values |= {"attack": using.attack, "item": using.item, "weapon": weapon}
        values["frenzy"] = self.what == "frenzy"
        return {name: x for name, x in values.items() if x is not None}


class DiceForm(Form):
    successes = successes_field(_("Successes, from real dice"))
    target_successes = successes_field(_("Their successes"))


class StockForm(Form):
    stock = forms.CharField(max_length=20)
    number = forms.IntegerField(min_value=1, max_value=MAX_STOCK)

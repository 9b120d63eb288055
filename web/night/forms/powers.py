from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from conflicts.queries.wording import DURATIONS, MARK_NAMES, NATURE_NAMES
from rulebook.play import rolls
from rulebook.rulesets.catalogue import Power
from web.common.forms import Chips, Form, ManyChips, MomentField
from web.common.picker import CharacterField
from web.night.forms.challenges import modifier_field, successes_field
from web.night.forms.clash import bases, basis_from


class UseForm(Form):
    """Only what this power, and this member, have a say in. `upfront` is shown unfolded."""

    rouse_failures = forms.TypedChoiceField(
        label=_("Rouse checks"), widget=Chips, coerce=int, empty_value=None, required=False
    )
    vitae = forms.IntegerField(label=_("Vitae to spend"), required=False)
    willpower = forms.IntegerField(label=_("Willpower to spend"), required=False)
    body_location = forms.CharField(label=_("Where the body lies"), required=False, max_length=200)
    miles = forms.FloatField(label=_("How far, in miles"), required=False, min_value=0)
    spend_willpower = forms.BooleanField(label=_("Spend Willpower for 3 dice"), required=False)
    openly = forms.BooleanField(label=_("Openly: the target is told"), required=False)

    relent = forms.BooleanField(label=_("The target relents"), required=False)
    resist = forms.BooleanField(label=_("The target spends Willpower to resist"), required=False)
    modifier = modifier_field(_("Modifier"))
    target_modifier = modifier_field(_("The target’s modifier"))
    difficulty = forms.IntegerField(
        label=_("The other pool, if it is not as shown"), required=False, min_value=0, max_value=60
    )
    successes = successes_field(_("Successes, from real dice"))
    sight = forms.ChoiceField(
        label=_("The target is seen"),
        initial="own-senses",
        required=False,
        choices=[
            ("own-senses", _("With the user’s own senses")),
            ("technology", _("Through a camera")),
            ("none", _("Not at all")),
        ],
    )
    at = MomentField(label=_("It happened earlier, at"), required=False)

    def __init__(self, data: Any, member: Member, power: Power) -> None:
        super().__init__(data)
        rules = member.rules
        staff = member.is_storyteller
        rolled = rolls.is_rolled(rules, power)
        journey = "out-of-body" in power.marks
        thrown = rolls.is_thrown(rules, power)
        checks = power.rouse_checks
        checks += power.optional_rouse_checks
        upfront = {
            "rouse_failures": checks,
            "vitae": power.vitae[0] != power.vitae[1],
            "willpower": power.willpower[0] != power.willpower[1],
            "body_location": journey,
            "miles": journey,
            "spend_willpower": rolled,
            "openly": True,
        }
        folded = {
            "relent": staff,
            "resist": staff and rolls.is_opposed(rules, power),
            "modifier": staff and (rolled or thrown),
            "target_modifier": staff and (thrown or rolls.is_opposed(rules, power)),
            "difficulty": staff and thrown,
            "successes": staff and (rolled or rolls.needs_ruling(rules, power)),
            "sight": staff and rules.ruleset.needs_line_of_sight,
            "at": staff,
        }
        failed = [(n, _("%(n)d failed") % {"n": n}) for n in range(1, checks + 1)]
        unthrown = _("Throw for me") if power.rouse_checks else _("None was needed")
        self.set_choices(rouse_failures=[("", unthrown), (0, _("Passed")), *failed])
        for name in ("vitae", "willpower"):
            least, most = getattr(power, name)
            self.fields[name].initial = least
            self.fields[name].widget.attrs |= {"min": least, "max": most}
        self.fields = {x: self.fields[x] for x, shown in (upfront | folded).items() if shown}
        self.upfront = [self[x] for x in self.fields if x in upfront]
        self.folded = [self[x] for x in self.fields if x in folded]

    @property
    def unfolded(self) -> bool:
        return any(x.errors or x.name in self.changed_data for x in self.folded if x.data)


class RulingForm(Form):
    """What a storyteller may bring from the table to a player's request."""

    successes = UseForm.base_fields["successes"]
    modifier = forms.IntegerField(label=_("Modifier"), required=False, min_value=-60, max_value=60)
    target_modifier = forms.IntegerField(
        label=_("The target’s modifier"), required=False, min_value=-60, max_value=60
    )
    difficulty = UseForm.base_fields["difficulty"]
    rouse_failures = forms.IntegerField(label=_("Rouse checks failed"), required=False, min_value=0)

    def for_power(self, member: Member, power: Power) -> "RulingForm":
        rolled = rolls.is_rolled(member.rules, power)
        thrown = rolls.is_thrown(member.rules, power)
        asked = {
            "successes": rolled or rolls.needs_ruling(member.rules, power),
            "modifier": rolled or thrown,
            "target_modifier": thrown or rolls.is_opposed(member.rules, power),
            "difficulty": thrown,
            "rouse_failures": power.rouse_checks,
        }
        self.fields = {name: x for name, x in self.fields.items() if asked[name]}
        return self


class EffectForm(Form):
    name = forms.CharField(
        label=_("Power or effect"),
        max_length=80,
        widget=forms.TextInput({"list": "powers"}),
        help_text=_("One from the catalogue, or anything else."),
    )
    duration = forms.ChoiceField(
        label=_("Lasts"),
        required=False,
        choices=[("", _("As the power says")), *list(DURATIONS.items())[1:]],
    )
    revealed = forms.BooleanField(label=_("The target knows of it"), required=False)
    at = MomentField(label=_("It began earlier, at"), required=False)
    marks = forms.MultipleChoiceField(
        label=_("What it does"), choices=MARK_NAMES.items(), widget=ManyChips, required=False
    )
    body_location = forms.CharField(label=_("Where the body lies"), required=False, max_length=200)
    natures = forms.MultipleChoiceField(
        label=_("It clashes as"), choices=NATURE_NAMES.items(), widget=ManyChips, required=False
    )
    basis = forms.ChoiceField(label=_("In a clash it rolls potency and"), required=False)

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        self.rules = member.rules
        self.fields["target"] = CharacterField(member, label=_("On whom"))
        self.fields["user"] = CharacterField(member, label=_("Whose work it is"), required=False)
        self.set_choices(basis=[("", _("As the power says")), *bases(member)])
        self.order_fields(["name", "target", "user"])

    def effect(self) -> dict[str, Any]:
        values = self.cleaned_data
        slugs = {power.name.casefold(): slug for slug, power in self.rules.powers.items()}
        power = slugs.get(values["name"].casefold(), "")
        return values | {
            "power": power,
            "basis": basis_from(values["basis"]) if values["basis"] else None,
        }

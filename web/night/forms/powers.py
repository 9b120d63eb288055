from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member
from conflicts.queries.wording import DURATIONS, MARK_NAMES, NATURE_NAMES
from rulebook.play import rolls, using
from rulebook.play.using import Choices
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.remarks import translated
from web.common.forms import Form, ManyChips, MomentField
from web.common.picker import CharacterField
from web.night.forms.acting import (
    ResultForm,
    again_field,
    modifier_field,
    rote_field,
    rouse_field,
    specialty_field,
    successes_field,
)
from web.night.forms.clash import bases, basis_from


def _rouse_results(power: Power) -> list[tuple[object, object]]:
    checks = power.rouse_checks + power.optional_rouse_checks
    failed = [(n, _("%(n)d failed") % {"n": n}) for n in range(1, checks + 1)]
    unthrown = _("Let Seneschal decide") if power.rouse_checks else _("None was needed")
    return [("", unthrown), (0, _("Passed")), *failed]


class UseForm(ResultForm):
    """Only what this power, and this member, have a say in."""

    words = forms.CharField(required=False, max_length=using.MAX_WORDS)
    rouse_failures = rouse_field()
    vitae = forms.IntegerField(
        label=_("Vitae to spend"),
        required=False,
        help_text=_("If it is not shown here, your book says what each point adds."),
    )
    willpower = forms.IntegerField(label=_("Willpower to spend"), required=False)
    body_location = forms.CharField(label=_("Where the body lies"), required=False, max_length=200)
    miles = forms.FloatField(label=_("How far, in miles"), required=False, min_value=0)
    spend_willpower = forms.BooleanField(label=_("Spend Willpower for 3 dice"), required=False)
    openly = forms.BooleanField(label=_("Openly: the target is told"), required=False)

    also = forms.MultipleChoiceField(label=_("Also on"), widget=ManyChips, required=False)
    relent = forms.BooleanField(label=_("The target relents: no challenge"), required=False)
    resist = forms.BooleanField(label=_("The target spends Willpower to resist"), required=False)
    modifier = modifier_field(_("Modifier"))
    target_modifier = modifier_field(_("The target’s modifier"))
    specialty = specialty_field()
    again = again_field()
    rote = rote_field()
    difficulty = forms.IntegerField(
        label=_("The opposing pool, if it is not as shown"),
        required=False,
        min_value=0,
        max_value=60,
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

    without_figures = (
        "words",
        "rouse_failures",
        "body_location",
        "miles",
        "openly",
        "successes",
        "at",
    )

    def __init__(
        self,
        data: QueryDict,
        member: Member,
        power: Power,
        aimed: bool,
        others: Sequence[Character],
    ) -> None:
        """With `aimed` it is on somebody else, and may be on these `others` too."""
        super().__init__()
        rules = member.rules
        staff = member.runs_scenes
        rolled = rolls.is_rolled(rules, power)
        journey = "out-of-body" in power.marks
        thrown = rolls.is_thrown(rules, power)
        opposed = aimed and rolls.is_opposed(rules, power)
        checks = power.rouse_checks + power.optional_rouse_checks
        self.fields["words"].label = translated(power.words)
        upfront = {
            "words": power.words,
            "rouse_failures": checks,
            "vitae": power.vitae[0] != power.vitae[1],
            "willpower": power.willpower[0] != power.willpower[1],
            "body_location": journey,
            "miles": journey,
            "spend_willpower": rolled,
            "successes": staff and (rolled or rolls.needs_ruling(rules, power)),
            "openly": staff and aimed,
        }
        folded = {
            "specialty": rolled,
            "again": staff and rolled,
            "rote": staff and rolled,
            "modifier": staff and (rolled or thrown),
            "target_modifier": staff and (thrown or opposed),
            "difficulty": staff and thrown,
            "relent": staff and aimed,
            "resist": staff and opposed,
            "also": aimed and others,
            "sight": staff and aimed and rules.ruleset.needs_line_of_sight,
            "at": staff,
        }
        self.set_choices(rouse_failures=_rouse_results(power))
        self.set_choices(also=[(x.pk, x.name) for x in others])
        for name in ("vitae", "willpower"):
            least, most = getattr(power, name)
            self.fields[name].initial = least
            self.fields[name].widget.attrs |= {"min": least, "max": most}
        self.fields["vitae"].initial = using.usual_vitae(power)
        self.arrange(data, upfront, folded)


class RulingForm(ResultForm):
    """What a storyteller may bring from the table to a player's request."""

    successes = UseForm.base_fields["successes"]
    modifier = modifier_field(_("Modifier"))
    target_modifier = modifier_field(_("The target’s modifier"))
    again = again_field()
    rote = rote_field()
    difficulty = UseForm.base_fields["difficulty"]
    rouse_failures = rouse_field()

    without_figures = ("successes", "rouse_failures")

    def __init__(self, data: QueryDict, member: Member, power: Power, asked: Choices) -> None:
        """It starts with the ticks and the Rouse result that were `asked` with."""
        super().__init__()
        self.set_choices(rouse_failures=_rouse_results(power))
        if asked.rouse_failures is not None:
            self.fields["rouse_failures"].initial = asked.rouse_failures
        rolled = rolls.is_rolled(member.rules, power)
        thrown = rolls.is_thrown(member.rules, power)
        upfront = {
            "successes": rolled or rolls.needs_ruling(member.rules, power),
            "rouse_failures": power.rouse_checks,
        }
        folded = {
            "again": rolled,
            "rote": rolled,
            "modifier": rolled or thrown,
            "target_modifier": thrown or rolls.is_opposed(member.rules, power),
            "difficulty": thrown,
        }
        self.arrange(data, upfront, folded)
        self.has_ticks = "drawn" in data  # a card's button does not
        if not self.has_ticks:
            self.ticked = sorted(asked.ticks)

    def ruling(self) -> dict[str, Any]:
        given = self.given()
        given.pop("ticks", None)
        if "rouse_failures" in self.fields:  # left blank, Seneschal throws whatever she said
            given.setdefault("rouse_failures", None)
        return given | {"ticks": self.ticked} if self.has_ticks else given


class EffectForm(Form):
    rarely_used = ("words", "at", "marks", "body_location", "natures", "basis")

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
    words = forms.CharField(
        label=_("The command or memory, in words"), required=False, max_length=using.MAX_WORDS
    )
    revealed = forms.BooleanField(label=_("The target knows of it"), required=False)
    at = MomentField(label=_("It began earlier, at"), required=False)
    marks = forms.MultipleChoiceField(
        label=_("What it does"), choices=MARK_NAMES.items(), widget=ManyChips, required=False
    )
    body_location = forms.CharField(label=_("Where the body lies"), required=False, max_length=200)
    natures = forms.MultipleChoiceField(
        label=_("In a Clash of Wills it counts as"),
        choices=NATURE_NAMES.items(),
        widget=ManyChips,
        required=False,
    )
    basis = forms.ChoiceField(
        label=_("In a Clash of Wills it uses Blood Potency and"), required=False
    )

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        self.rules = member.rules
        self.fields["target"] = CharacterField(member, label=_("On whom"))
        self.fields["user"] = CharacterField(member, label=_("Who caused it"), required=False)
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

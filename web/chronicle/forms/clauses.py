"""One modifier or outcome. The rulebook's own models check it, and put it in words."""

from hashlib import blake2s
from typing import Any, ClassVar, get_args

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from chronicles.core.services import parse
from rulebook.rulesets import idle, sentences
from rulebook.rulesets.catalogue import Listing, Power
from rulebook.rulesets.circumstances import group_of
from rulebook.rulesets.modifiers import Modifier, Number, Outcome, Switch
from rulebook.rulesets.rules import Rules
from web.chronicle.forms import choices
from web.chronicle.forms.choices import NONE, Choices, select
from web.chronicle.forms.durations import LENGTH, DurationFields
from web.chronicle.forms.sections import Section, section
from web.common.forms import Chips, Form

GROUPS = {
    "doing": _("What she is doing"),
    "target": _("Whom it is against"),
    "result": _("The result"),
    "state": _("How she is"),
    "attribute": _("An Attribute in her pool"),
    "skill": _("A Skill or Discipline in her pool"),
}
TIMES = (0.5, 1, 2, 3, -0.5, -1, -2, -3)
ASKED = ("tick", "unless_tick", "choice", "option")


def key_of(clause: Modifier | Outcome) -> str:
    """Names it in an address by what it says, so an old page cannot change another line."""
    return blake2s(clause.model_dump_json().encode(), digest_size=6).hexdigest()


class GroupedChips(forms.CheckboxSelectMultiple):
    template_name = "forms/grouped_chips.html"

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        groups = context["widget"]["optgroups"]
        ticked = [group for group, options, _index in groups if any(x["selected"] for x in options)]
        context["widget"]["ticked_groups"] = ticked
        return context


def _number(label: Any, least: int = -20, most: int = 20) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=least, max_value=most)


def _words(label: Any, help_text: Any = "") -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=80, help_text=help_text)


def _translated(table: dict[str, str]) -> dict[str, str]:
    return {slug: str(_(words)) for slug, words in table.items()}


def _circumstances(rules: Rules) -> Choices:
    groups: dict[str, Choices] = {name: [] for name in GROUPS}
    for slug in dict.fromkeys(rules.circumstances):
        groups[group_of(slug)].append((slug, capfirst(sentences.circumstance(slug))))
    return [(GROUPS[name], offered) for name, offered in groups.items()]


def _times(factor: float) -> tuple[str, str]:
    text = _("Taken away × %g") if factor < 0 else _("Added × %g")
    return f"{factor:g}", text % abs(factor)


class ClauseForm(Form):
    model: ClassVar[type[Modifier | Outcome]]
    part: ClassVar[str]
    clause: Modifier | Outcome  # once it is valid

    on = forms.ChoiceField(label=_("Who it affects"), widget=Chips, initial="user")
    dots = select(_("And the rating of"))
    times = forms.TypedChoiceField(
        label=_("That rating is"), coerce=float, initial="1", required=False
    )
    when = forms.MultipleChoiceField(
        label=_("Only"),
        required=False,
        widget=GroupedChips,
        help_text=_("In each group where you tick anything, one of the ticks must be true."),
    )
    unless = forms.MultipleChoiceField(label=_("Never"), required=False, widget=GroupedChips)
    tick = _words(_("Only if this box is ticked in play"), _("Such as “In darkness”."))
    unless_tick = _words(_("Not if this is ticked"))
    choice = _words(
        _("Only if this is chosen"),
        _("Lines with different words here are alternatives. The first is the default."),
    )
    option = _words(
        _("Only with this option"),
        _("It is ticked as the power is used, and holds while it lasts."),
    )

    def __init__(
        self, data: Any, rules: Rules, entry: Listing, old: Modifier | Outcome | None
    ) -> None:
        super().__init__(data, initial=old.model_dump(exclude_defaults=True) if old else {})
        self.is_new = old is None
        self.rules = rules
        self.entry = entry
        self.is_power = isinstance(entry, Power)
        factor = old.times if old else 1
        self.initial["times"] = f"{factor:g}"
        measures = _translated(sentences.MEASURE_NAMES)
        if not idle.has_dots(entry):
            del measures["own"]
        if not (self.is_power and rules.ruleset.rolls_dice):
            del measures["successes"]
        self.ratings = [*NONE, *choices.worded(measures), *choices.traits(rules)]
        sides = [("user", _("Whoever has it")), ("target", _("The other side"))]
        if self.is_power:
            sides = [("user", _("Its user")), ("target", _("Its target"))]
        else:
            del self.fields["option"]
        circumstances = _circumstances(rules)
        self.set_choices(
            on=sides,
            dots=self.ratings,
            times=[_times(x) for x in dict.fromkeys((*TIMES, factor))],
            when=circumstances,
            unless=circumstances,
        )
        self.prepare()

    def prepare(self) -> None:
        """Fits the form to the ruleset and the entry."""

    def facts(self) -> dict[str, Any]:
        facts = {name: x for name, x in self.cleaned_data.items() if x not in (None, "")}
        for name in ("when", "unless"):
            facts[name] = choices.in_stored_order(facts[name], self.initial.get(name, ()))
        if not (facts.get("dots") or facts.get("heal_dots")):
            facts.pop("times", None)
        return facts

    def clean(self) -> None:
        if self.errors:
            return
        with self.catching():
            self.clause = parse(self.model, self.facts())

    def sentence(self) -> str:
        if isinstance(self.clause, Modifier):
            return sentences.modifier(self.rules, self.clause)
        return sentences.outcome(self.rules, self.clause)

    def own_sections(self) -> list[Section]:
        raise NotImplementedError

    def sections(self) -> list[Section]:
        return [
            *self.own_sections(),
            section(self, _("Only in some circumstances"), ["when"]),
            section(self, _("Never in some circumstances"), ["unless"]),
            section(self, _("Only if somebody ticks it in play"), ASKED),
        ]


class ModifierForm(ClauseForm):
    model = Modifier
    part = "modifiers"

    changes = forms.ChoiceField(label=_("It changes"))
    by = _number(_("By how much"))

    def prepare(self) -> None:
        figures = _translated(sentences.FIGURES)
        switches = [x for x in get_args(Switch) if x not in ("immunity", "reminder")]
        threats = _translated(sentences.HARM_NAMES)
        threats |= {x: y.name for x, y in self.rules.conditions.items()}
        immunities = {f"immunity:{x}": _("Immune to %s") % name for x, name in threats.items()}
        self.set_choices(
            changes=[
                *NONE,
                (_("A number"), choices.worded({x: figures[x] for x in get_args(Number)})),
                (_("A rule, with no amount"), choices.worded({x: figures[x] for x in switches})),
                (_("An immunity"), choices.worded(immunities)),
            ]
        )
        if self.initial.get("to"):
            self.initial["changes"] = f"immunity:{self.initial['to']}"
        if not self.is_power:
            del self.fields["on"]

    def facts(self) -> dict[str, Any]:
        facts = super().facts()
        changes, _colon, to = facts["changes"].partition(":")
        if changes not in get_args(Number):
            facts = {name: x for name, x in facts.items() if name not in ("by", "dots", "times")}
        elif not (changes in sentences.LIMITS or any(map(facts.get, ("by", "dots", "choice")))):
            raise forms.ValidationError({"by": _("Say by how much. A minus takes away.")})
        return facts | {"changes": changes, "to": to}

    def own_sections(self) -> list[Section]:
        return [
            section(self, "", ["on", "changes", "by"]),
            section(self, _("By a rating"), ["dots", "times"]),
        ]


class ReminderForm(ClauseForm):
    """For what Seneschal does not count, such as steps of movement."""

    model = Modifier
    part = "modifiers"

    remark = forms.CharField(label=_("What to remind the table of"), max_length=200)

    def prepare(self) -> None:
        del self.fields["dots"], self.fields["times"]
        if not self.is_power:
            del self.fields["on"]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"changes": "reminder"}

    def own_sections(self) -> list[Section]:
        return [section(self, "", ["on", "remark"])]


class OutcomeForm(ClauseForm, DurationFields):
    model = Outcome
    part = "outcomes"

    at = forms.ChoiceField(label=_("It happens"))
    damage = _number(_("Damage"), 0)
    heal = _number(_("Healing"), 0)
    kind = select(_("Kind of damage"))
    heal_dots = select(_("Healing by the rating of"))
    hunger = _number(_("Hunger, up or down"))
    hunger_to = _number(_("Hunger becomes"), 0, 5)
    vitae = _number(_("Vitae, up or down"))
    willpower = _number(_("Willpower, up or down"))
    stains = _number(_("Stains, up or down"))
    humanity = _number(_("Humanity, up or down"), -1, 1)
    rouse_checks = _number(_("Rouse checks to make"), 0, 5)
    condition = select(_("Gives the Condition"))
    lifts = select(_("Lifts the Condition"))

    def prepare(self) -> None:
        rules = self.rules
        moments = _translated(sentences.MOMENTS)
        if not self.is_power:
            moments = {x: words for x, words in moments.items() if x not in idle.OF_POWERS}
        for name in idle.missing_trackers(rules):
            del self.fields[name]
        conditions = [*NONE, *sorted(choices.named(rules.conditions), key=lambda x: x[1])]
        kinds = choices.titled(rules.ruleset.damage_kinds)
        if rules.ruleset.fuel == "vitae":
            kinds = [*kinds, ("vitae", _("Vitae, in place of a wound"))]
        self.set_choices(
            at=choices.worded(moments),
            kind=[("", _("The lightest")), *kinds, ("same", _("The same as the damage dealt"))],
            heal_dots=self.ratings,
            condition=conditions,
            lifts=conditions,
        )
        if self.is_new and self.is_power:
            self.initial["on"] = "target"
        self.fields["at"].initial = next(iter(moments))
        self.fields["dots"].label = _("Damage by the rating of")
        self.fields["duration"].label = _("That Condition lasts")
        unstated = _("As long as the power") if self.is_power else _("Until it is lifted")
        self.offer_durations(unstated, without=("instant", "passive"))

    def clean(self) -> None:
        self.settle_duration()
        super().clean()

    def own_sections(self) -> list[Section]:
        trackers = ["hunger", "hunger_to", "vitae", "willpower", "stains", "humanity"]
        return [
            section(self, "", ["on", "at"]),
            section(self, "", ["damage", "heal", "kind", "condition"]),
            section(self, "", ["duration"]),
            section(self, _("Another length for the Condition"), LENGTH),
            section(self, _("Willpower and other trackers"), [*trackers, "rouse_checks"]),
            section(self, _("Lift a Condition"), ["lifts"]),
            section(self, _("By a rating"), ["dots", "heal_dots", "times"]),
        ]


FORMS: dict[str, type[ClauseForm]] = {
    "modifiers": ModifierForm,
    "reminders": ReminderForm,
    "outcomes": OutcomeForm,
}


def lines_of(rules: Rules, entry: Listing) -> list[tuple[str, str, str]]:
    """Each clause as its form's name, its key and its sentence."""
    names = ["reminders" if x.remark else "modifiers" for x in entry.modifiers]
    names += ["outcomes" for _outcome in entry.outcomes]
    keys = [*map(key_of, entry.modifiers), *map(key_of, entry.outcomes)]
    return list(zip(names, keys, sentences.of_entry(rules, entry), strict=True))

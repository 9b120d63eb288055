"""Forms for the catalogue's entries. The rulebook's own models check the values."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, cast, get_args

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from chronicles.queries.settings import LIST_NAMES
from conflicts.queries.wording import MARK_NAMES, NATURE_NAMES
from rulebook.core.words import no_such, title
from rulebook.play.natures import natures_of
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import MAX_SUMMARY, Action, Listing, Power, Trait
from rulebook.rulesets.rules import Rules
from web.chronicle.forms.choices import NONE, in_stored_order, named, titled
from web.chronicle.forms.durations import LENGTH
from web.chronicle.forms.sections import Section, section
from web.chronicle.forms.workings import POOLS, ROLLED, THROWN, WorkingFields
from web.common.forms import Chips, LinesField, ManyChips, TextField
from web.common.merging import MergingForm

MARKS = {"gaze": _("Needs the target’s attention"), **MARK_NAMES}
NATURES = {
    **NATURE_NAMES,
    "hiding": _("Hiding"),
    "reading": _("A reading of its target"),
    "compelling": _("Holds its target’s attention"),
    "harmful": _("Physical, and an attack"),
    "weapon": _("Needs a weapon"),
}


def _choice(label: Any, slugs: Iterable[str] = (), required: bool = False) -> forms.ChoiceField:
    choices = [(slug, title(slug)) for slug in slugs]
    if not required:
        choices.insert(0, ("", "—"))
    return forms.ChoiceField(label=label, choices=choices, required=required)


def _number(label: Any, least: int, most: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, initial=least)


class SummaryField(forms.CharField):
    def __init__(self, label: Any, required: bool = False) -> None:
        box = forms.Textarea({"rows": 3})
        super().__init__(label=label, max_length=MAX_SUMMARY, required=required, widget=box)

    def offer(self, entry: Listing) -> None:
        self.initial = entry.summary
        if entry.shipped_summary:
            self.required = False
            self.help_text = _("Empty it to get Seneschal’s line back.")


class ListingForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=80)
    summary = SummaryField(_("What it is, in one line"))
    availability = forms.ChoiceField(
        label=_("In this chronicle"),
        choices=[("open", _("Open")), ("restricted", _("Restricted")), ("banned", _("Banned"))],
        initial="open",
        required=False,
        widget=Chips,
        help_text=_("Restricted is flagged to whoever approves. Banned is refused."),
    )
    page = forms.CharField(label=_("Page in your book"), max_length=40, required=False)
    notes = TextField(
        label=_("Notes"),
        required=False,
        max_length=4000,
        help_text=_("Every member can read them."),
    )
    retired = forms.BooleanField(
        label=_("Retired: it stays on the sheets that have it, and nobody new takes it"),
        required=False,
    )

    def __init__(self, data: Any, rules: Rules, listing: Listing | None) -> None:
        super().__init__(data, initial=listing.model_dump() if listing else {})
        self.rules = rules
        if listing:
            cast(SummaryField, self.fields["summary"]).offer(listing)
        self.prepare(listing)
        self.order_fields([name for name in self.fields if name not in ("notes", "retired")])

    def clean_availability(self) -> str:
        return str(self.cleaned_data["availability"] or self.initial.get("availability", "open"))

    def prepare(self, listing: Any) -> None:
        """Fits the form to the ruleset and the entry."""

    def facts(self) -> dict[str, Any]:
        optional = (name for name, x in self.fields.items() if type(x) is forms.ChoiceField)
        facts = dict(self.cleaned_data)
        facts |= {name: facts[name] or None for name in optional if name in facts}
        for name, field in self.fields.items():
            if type(field) is forms.MultipleChoiceField:
                facts[name] = in_stored_order(facts[name], self.initial.get(name) or ())
        return facts

    def sections(self) -> list[Section]:
        return [section(self, "", self.fields)]


class ClanForm(ListingForm):
    disciplines = forms.MultipleChoiceField(
        label=_("In-clan Disciplines"), required=False, widget=ManyChips
    )
    blood = forms.ChoiceField(
        label=_("Learns as"),
        choices=[("clan", _("A clan")), ("caitiff", _("Caitiff")), ("thin", _("A thin-blood"))],
    )
    bane = forms.CharField(label=_("Bane"), max_length=200, required=False)
    compulsion = forms.CharField(label=_("Compulsion"), max_length=200, required=False)
    favoured = forms.MultipleChoiceField(
        label=_("Favoured Attributes"),
        required=False,
        widget=ManyChips,
        help_text=_("A new character may add a dot to one of them."),
    )

    def prepare(self, listing: Any) -> None:
        attributes = [(slug, title(slug)) for slug in self.rules.ruleset.attribute_slugs]
        self.set_choices(disciplines=named(self.rules.disciplines), favoured=attributes)


class DisciplineForm(ListingForm):
    type = _choice(_("Type"), ("mental", "social", "physical"), required=True)
    masquerade_risk = forms.CharField(label=_("Masquerade risk"), max_length=40, required=False)
    resonance = forms.ChoiceField(label=_("Resonance"))
    needs_teacher = forms.BooleanField(
        label=_("The first dot out-of-clan needs a teacher"), required=False
    )

    def prepare(self, listing: Any) -> None:
        resonances = self.rules.ruleset.resonances
        self.set_choices(resonance=[("variable", _("Any")), *resonances.items()])
        if not resonances:
            del self.fields["resonance"], self.fields["masquerade_risk"]


class PowerForm(ListingForm, WorkingFields):
    kind = _choice(_("Kind"), ("power", "devotion", "rite"), required=True)
    discipline = _choice(_("Discipline"))
    level = _number(_("Level"), 1, 5)
    amalgam = forms.CharField(
        label=_("Amalgam"), required=False, max_length=100, help_text=_("Such as “Obfuscate 2”.")
    )
    prerequisite_dots = TextField(
        label=_("Dots needed first"),
        required=False,
        rows=2,
        help_text=_("One a line, such as “Dominate 3” or “Celerity 1 or Vigor 1”."),
    )
    prerequisite_powers = TextField(
        label=_("Powers needed first"),
        required=False,
        rows=2,
        help_text=_("One a line. Put “or” between names where either will do."),
    )
    xp = _number(_("A Devotion’s price in XP"), 0, 1000)
    action = _choice(_("Action"), get_args(Action))
    rouse_checks = _number(_("Rouse checks"), 0, 5)
    vitae = forms.CharField(label=_("Vitae"), required=False, help_text=_("Such as “1” or “1-5”."))
    willpower = forms.CharField(label=_("Willpower"), required=False)
    words = forms.CharField(
        label=_("It keeps words, called"),
        max_length=40,
        required=False,
        help_text=_("Such as “Command”. Leave it empty if it has none."),
    )
    challenge_remark = forms.CharField(
        label=_("A remark on its challenge"), max_length=200, required=False
    )
    optional_rouse_checks = _number(_("Further checks for some uses"), 0, 5)
    stains = _number(_("Stains"), 0, 5)
    remark = forms.CharField(
        label=_("Where cost or duration varies"), max_length=200, required=False
    )
    marks = forms.MultipleChoiceField(
        label=_("Marks"), choices=MARKS.items(), required=False, widget=ManyChips
    )
    natures = forms.MultipleChoiceField(
        label=_("Natures"),
        choices=NATURES.items(),
        required=False,
        widget=ManyChips,
        help_text=_("They decide what it clashes with. A new power with none goes by Discipline."),
    )

    def prepare(self, listing: Power | None) -> None:
        rules = self.rules
        ruleset = self.rules.ruleset
        self.set_choices(discipline=NONE + named(rules.disciplines))
        self.offer_workings(listing)
        used = dict.fromkeys(("rouse_checks", "optional_rouse_checks"), ruleset.fuel == "hunger")
        used |= {"vitae": ruleset.fuel == "vitae", "stains": ruleset.has_stains}
        used |= {"amalgam": ruleset.has_amalgams}
        self.fields = {name: x for name, x in self.fields.items() if used.get(name, True)}
        if listing:
            self.initial.update(
                amalgam=describe.dots(rules, (listing.amalgam,)) if listing.amalgam else "",
                prerequisite_dots="\n".join(
                    describe.dots(rules, x) for x in listing.prerequisite_dots
                ),
                prerequisite_powers="\n".join(
                    describe.powers(rules, x) for x in listing.prerequisite_powers
                ),
                natures=natures_of(rules, listing),
                vitae=describe.span(listing.vitae),
                willpower=describe.span(listing.willpower),
            )

    def facts(self) -> dict[str, Any]:
        facts = super().facts()
        if "natures" not in self.changed_data:  # so that it goes on following the ruleset
            del facts["natures"]
        return facts

    def _slug(self, name: str, listings: Mapping[str, Listing]) -> str:
        by_name = {slugify(x.name): slug for slug, x in listings.items()}
        if slugify(name) not in by_name:
            raise forms.ValidationError(no_such(name))
        return by_name[slugify(name)]

    def _dots(self, text: str) -> dict[str, Any]:
        name, _space, dots = text.strip().rpartition(" ")
        if dots not in ("1", "2", "3", "4", "5"):
            raise forms.ValidationError(_("Give a Discipline and its dots, from 1 to 5."))
        return {"discipline": self._slug(name, self.rules.disciplines), "dots": int(dots)}

    def _choices(self, field: str) -> list[list[str]]:
        lines = filter(str.strip, self.cleaned_data[field].splitlines())
        return [line.split(str(_(" or "))) for line in lines]

    def _span(self, field: str) -> list[int]:
        span = re.fullmatch(
            r"([0-9]{1,2})(?: ?[-–] ?([0-9]{1,2}))?", self.cleaned_data[field] or "0"
        )
        if not span:
            raise forms.ValidationError(_("Give a number, or a range such as “1-5”."))
        return [int(span[1]), int(span[2] or span[1])]

    def clean_amalgam(self) -> dict[str, Any] | None:
        return self._dots(text) if (text := self.cleaned_data["amalgam"]) else None

    def clean_prerequisite_dots(self) -> list[list[dict[str, Any]]]:
        return [[self._dots(x) for x in choice] for choice in self._choices("prerequisite_dots")]

    def clean_prerequisite_powers(self) -> list[list[str]]:
        choices = self._choices("prerequisite_powers")
        return [[self._slug(x, self.rules.powers) for x in choice] for choice in choices]

    def clean_vitae(self) -> list[int]:
        return self._span("vitae")

    def clean_willpower(self) -> list[int]:
        return self._span("willpower")

    def sections(self) -> list[Section]:
        first = [*POOLS["traits"][:2], *POOLS["against"][:2], "difficulty"]
        if self.rules.ruleset.rolls_dice:
            first = ["attribute", "skill", "opposition", "opposed_attribute"]
        challenge = [*ROLLED, *POOLS["traits"], *POOLS["against"], *THROWN, "challenge_remark"]
        rarer = [name for name in challenge if name not in first]
        cost = ["action", "rouse_checks", "optional_rouse_checks", "vitae", "willpower", "stains"]
        learning = ["amalgam", "prerequisite_dots", "prerequisite_powers", "xp"]
        found = [
            section(self, "", ["name", "summary"]),
            section(self, "", ["discipline", "level", "kind"]),
            section(self, "", first),
            section(self, "", ["duration"]),
            section(self, _("Another length"), LENGTH),
            section(self, _("More about its challenge"), rarer, open_if_filled=False),
            section(self, _("Its cost"), [*cost, "remark"], open_if_filled=False),
            section(self, _("What kind of power it is"), ["words", "marks", "natures"], False),
            section(self, _("Learning it"), learning, open_if_filled=False),
        ]
        placed = {field.name for each in found for field in each.fields}
        rest = [name for name in self.fields if name not in placed]
        return [*found, section(self, _("In this chronicle"), rest, open_if_filled=False)]


class TraitForm(ListingForm):
    kind = forms.ChoiceField(label=_("List"))
    category = forms.CharField(
        label=_("Group"),
        max_length=80,
        required=False,
        help_text=_("An advantage’s Background, a level’s loresheet, or any heading."),
    )
    dots = forms.TypedMultipleChoiceField(
        label=_("Legal ratings"),
        choices=[(n, n) for n in range(1, 6)],
        coerce=int,
        initial=[1],
        widget=ManyChips,
    )
    repeatable = forms.BooleanField(label=_("Can be held several times"), required=False)
    needs_sphere = forms.BooleanField(label=_("Has a sphere"), required=False)
    labelled = forms.BooleanField(label=_("Takes a label"), required=False)
    prerequisites = LinesField(
        label=_("Prerequisites"),
        required=False,
        rows=3,
        help_text=_(
            "One a line: “Wits 3 or Dexterity 3”, “not Ventrue”, “Blood Potency at most 2”. "
            "A line in other words is flagged to whoever approves."
        ),
    )
    excludes = LinesField(label=_("Rules out"), required=False, rows=2, help_text=_("One a line."))
    grants = LinesField(
        label=_("Grants"),
        required=False,
        rows=3,
        help_text=_("Of a predator type or a loresheet. One a line: “Haven 2”, “Herd or Fame 3”."),
    )
    humanity = forms.IntegerField(label=_("Change to Humanity"), required=False)
    max_potency = forms.IntegerField(label=_("Highest Blood Potency, or 0"), required=False)
    figures = forms.CharField(label=_("Figures"), max_length=200, required=False)

    def prepare(self, listing: Trait | None) -> None:
        self.set_choices(kind=[(x, LIST_NAMES[x]) for x in self.rules.ruleset.list_kinds])
        if not listing:
            return
        self.initial.update(
            {x: list(getattr(listing, x)) for x in ("prerequisites", "excludes", "grants")}
        )
        used = {*ListingForm.base_fields, "figures", "prerequisites"}
        if listing.kind in self.rules.ruleset.named_kinds:
            used |= {"category", "dots", "repeatable", "needs_sphere", "labelled", "excludes"}
        if listing.kind in ("loresheet", "predator_type"):
            used.add("grants")
        if listing.kind == "predator_type":
            used |= {"humanity", "max_potency"}
        self.fields = {name: x for name, x in self.fields.items() if name in used}

    def facts(self) -> dict[str, Any]:
        return {name: 0 if x is None else x for name, x in self.cleaned_data.items()}


class GearForm(ListingForm):
    attacks = forms.MultipleChoiceField(
        label=_("It is wielded with"),
        required=False,
        widget=ManyChips,
        help_text=_("With none, it is worn."),
    )

    def prepare(self, listing: Any) -> None:
        self.set_choices(attacks=titled(self.rules.tables.attacks))
        del self.fields["availability"], self.fields["retired"]


class ConditionForm(ListingForm):
    unnoticed = forms.BooleanField(
        label=_("Its bearer sees it only if she knows of the power that gave it"), required=False
    )

    def prepare(self, listing: Any) -> None:
        del self.fields["availability"], self.fields["retired"]
        if listing:  # those who have it know it by its slug
            del self.fields["name"]


FORMS: dict[str, type[ListingForm]] = {
    "clans": ClanForm,
    "disciplines": DisciplineForm,
    "powers": PowerForm,
    "traits": TraitForm,
    "conditions": ConditionForm,
    "gear": GearForm,
}

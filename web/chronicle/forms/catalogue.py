"""Forms for the catalogue's entries. The rulebook's own models check the values."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.queries.roster import askable
from chronicles.queries.settings import LIST_NAMES
from conflicts.queries.wording import MARK_NAMES, NATURE_NAMES
from rulebook.core.words import title
from rulebook.play.natures import natures_of
from rulebook.rulesets.catalogue import Listing, Power, Trait
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules
from web.chronicle.forms.choices import NONE, in_stored_order, named, select, titled
from web.chronicle.forms.durations import LENGTH
from web.chronicle.forms.power_needs import NeedFields
from web.chronicle.forms.sections import Section, section
from web.chronicle.forms.summaries import SummaryField
from web.chronicle.forms.trait_lines import HEADINGS, LineFields
from web.chronicle.forms.workings import POOLS, ROLLED, THROWN, WorkingFields
from web.common.forms import Chips, ManyChips, TextField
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
ACTIONS = {
    "none": _("No action"),
    "simple": _("Simple"),
    "standard": _("Standard"),
    "simple+standard": _("Simple and standard"),
}
POWER_KINDS = {"power": _("Power"), "devotion": _("Devotion"), "rite": _("Rite")}
TYPES = {"mental": _("Mental"), "social": _("Social"), "physical": _("Physical")}
POINTS = ("vitae", "willpower")  # a power may cost from one number of these to another
IN_THIS_CHRONICLE = ("availability", "page", "notes", "retired")


def _number(label: Any, least: int, most: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, initial=least)


def _points(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=75, required=False)


class ListingForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=80)
    summary = SummaryField(_("What it is, in one line"))
    availability = forms.ChoiceField(
        label=_("In this chronicle"),
        choices=[("open", _("Open")), ("restricted", _("Restricted")), ("banned", _("Banned"))],
        initial="open",
        required=False,
        widget=Chips,
        help_text=_("A storyteller is warned before approving what is restricted."),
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
        SummaryField.fill(self, listing)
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
        usual = [name for name in self.fields if name not in IN_THIS_CHRONICLE]
        return self.with_the_rest([section(self, "", usual)])

    def with_the_rest(self, found: list[Section]) -> list[Section]:
        placed = {field.name for each in found for field in each.fields}
        rest = [name for name in self.fields if name not in placed]
        heading = _("Ban it, retire it or add notes")
        return [*found, section(self, heading, rest, open_if_filled=False)]


class ClanForm(ListingForm):
    disciplines = forms.MultipleChoiceField(
        label=_("In-clan Disciplines"), required=False, widget=ManyChips
    )
    blood = forms.ChoiceField(
        label=_("Learns Disciplines as"),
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
    type = forms.ChoiceField(label=_("Type"), choices=TYPES.items())
    masquerade_risk = forms.CharField(label=_("Masquerade risk"), max_length=40, required=False)
    resonance = forms.ChoiceField(label=_("Resonance"))
    needs_teacher = forms.BooleanField(
        label=_("The first dot out-of-clan needs a teacher"), required=False
    )

    def prepare(self, listing: Any) -> None:
        resonances = self.rules.ruleset.resonances
        self.set_choices(
            resonance=[
                ("variable", _("Any")),
                *((slug, translated(x)) for slug, x in resonances.items()),
            ]
        )
        if not resonances:
            del self.fields["resonance"], self.fields["masquerade_risk"]


class PowerForm(ListingForm, WorkingFields, NeedFields):
    kind = forms.ChoiceField(label=_("Kind"), choices=POWER_KINDS.items())
    discipline = select(_("Discipline"))
    level = _number(_("Level"), 1, 5)
    xp = _number(_("A Devotion’s price in XP"), 0, 1000)
    action = forms.ChoiceField(label=_("Action"), choices=[*NONE, *ACTIONS.items()], required=False)
    rouse_checks = _number(_("Rouse checks"), 0, 5)
    vitae = _points(_("Vitae"))
    most_vitae = _points(_("Or up to this much Vitae"))
    willpower = _points(_("Willpower"))
    most_willpower = _points(_("Or up to this much Willpower"))
    words = forms.CharField(
        label=_("Words that the user must give"),
        max_length=40,
        required=False,
        help_text=_("Name them, such as “Command”. Most powers have none."),
    )
    challenge_remark = forms.CharField(
        label=_("A remark on its challenge"), max_length=200, required=False
    )
    optional_rouse_checks = _number(_("Extra Rouse checks for some uses"), 0, 5)
    stains = _number(_("Stains"), 0, 5)
    remark = forms.CharField(
        label=_("Where cost or duration varies"), max_length=200, required=False
    )
    marks = forms.MultipleChoiceField(
        label=_("What it does in a scene"), choices=MARKS.items(), required=False, widget=ManyChips
    )
    natures = forms.MultipleChoiceField(
        label=_("In a Clash of Wills it counts as"),
        choices=NATURES.items(),
        required=False,
        widget=ManyChips,
        help_text=_("Leave it empty to go by its Discipline."),
    )

    def prepare(self, listing: Power | None) -> None:
        rules = self.rules
        ruleset = self.rules.ruleset
        self.set_choices(discipline=NONE + named(rules.disciplines))
        self.offer_workings(listing)
        self.offer_needs(listing)
        used = dict.fromkeys(("rouse_checks", "optional_rouse_checks"), ruleset.fuel == "hunger")
        used |= dict.fromkeys(("vitae", "most_vitae"), ruleset.fuel == "vitae")
        used |= {"stains": ruleset.has_stains, "amalgam": ruleset.has_amalgams}
        self.fields = {name: x for name, x in self.fields.items() if used.get(name, True)}
        if listing:
            self.initial["natures"] = natures_of(rules, listing)
            for name in POINTS:
                least, most = getattr(listing, name)
                self.initial[name] = least
                self.initial[f"most_{name}"] = most if most > least else None

    def clean(self) -> None:
        super().clean()
        self.settle_needs()
        data = self.cleaned_data
        for name in POINTS:
            if name in data:
                least = data[name] or 0
                data[name] = [least, data.pop(f"most_{name}", None) or least]

    def facts(self) -> dict[str, Any]:
        facts = super().facts()
        if "natures" not in self.changed_data:  # so that it goes on following the ruleset
            del facts["natures"]
        return facts

    def sections(self) -> list[Section]:
        first = [*POOLS["traits"][:2], *POOLS["against"][:2], "difficulty"]
        if self.rules.ruleset.rolls_dice:
            first = ["attribute", "skill", "opposition", "opposed_attribute"]
        challenge = [*ROLLED, *POOLS["traits"], *POOLS["against"], *THROWN, "challenge_remark"]
        rarer = [name for name in challenge if name not in first]
        cost = ["action", "rouse_checks", "optional_rouse_checks", "stains"]
        cost += ["vitae", "most_vitae", "willpower", "most_willpower"]
        learning = ["amalgam", "xp", *self.need_names()]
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
        return self.with_the_rest(found)


class TraitForm(ListingForm, LineFields):
    kind = forms.ChoiceField(label=_("List"))
    category = forms.CharField(
        label=_("Group"),
        max_length=80,
        required=False,
        help_text=_("A heading in the list. For an advantage, give its Background."),
    )
    dots = forms.TypedMultipleChoiceField(
        label=_("Dots that it can have"),
        choices=[(n, n) for n in range(1, 6)],
        coerce=int,
        initial=[1],
        widget=ManyChips,
    )
    repeatable = forms.BooleanField(label=_("Can be taken several times"), required=False)
    needs_sphere = forms.BooleanField(label=_("Needs a sphere of influence"), required=False)
    labelled = forms.BooleanField(label=_("Needs a detail, such as whose or where"), required=False)
    humanity = forms.IntegerField(label=_("Change to Humanity"), required=False)
    max_potency = forms.IntegerField(
        label=_("Highest Blood Potency, or 0 for no limit"), required=False
    )
    figures = forms.CharField(label=_("Its numbers, in brief"), max_length=200, required=False)

    def prepare(self, listing: Trait | None) -> None:
        self.set_choices(kind=[(x, LIST_NAMES[x]) for x in self.rules.ruleset.list_kinds])
        used = {*self.fields, *HEADINGS}
        if listing:
            used = {*ListingForm.base_fields, "figures", "prerequisites"}
            if listing.kind in self.rules.ruleset.named_kinds:
                used |= {"category", "dots", "repeatable", "needs_sphere", "labelled", "excludes"}
            if listing.kind in ("loresheet", "predator_type"):
                used.add("grants")
            if listing.kind == "predator_type":
                used |= {"humanity", "max_potency"}
        self.fields = {name: x for name, x in self.fields.items() if name in used}
        self.offer_lines(listing, [fact for fact in HEADINGS if fact in used])

    def trait_names(self) -> list[str]:
        return askable(self.rules)

    def facts(self) -> dict[str, Any]:
        facts = self.with_lines(self.cleaned_data)
        return {name: 0 if x is None else x for name, x in facts.items()}

    def sections(self) -> list[Section]:
        rarer = ["figures", "category", "repeatable", "needs_sphere", "labelled"]
        return self.with_the_rest(
            [
                section(self, "", ["name", "summary", "kind", "dots"]),
                *(section(self, HEADINGS[x], names) for x, names in self.line_fields.items()),
                section(self, _("More about it"), [*rarer, "humanity", "max_potency"], False),
            ]
        )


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

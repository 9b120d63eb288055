"""One form for all the gaps in a sheet."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from characters.models.character import named_trait
from characters.queries import story
from chronicles.queries.settings import KIND_NAMES
from disciplines.models import GapRequest
from disciplines.queries.buyer import Buyer
from disciplines.queries.gaps import may_have_gaps, untold
from rulebook.character.sheet import Sheet, skill_of
from rulebook.core.words import title
from rulebook.learning import gaps
from rulebook.learning.prices import RITUAL_KINDS
from web.common.forms import Form
from web.drafts.forms.cards import FIELD_TEMPLATE, Card, ManyCards, explain, show_as_cards
from web.sheets.forms.editing import story_field
from web.sheets.forms.sheet import listing_choices
from web.sheets.forms.traits import labelled


class GapsForm(Form):
    def __init__(self, data: Any, buyer: Buyer, sent: GapRequest | None) -> None:
        super().__init__(data)
        self.rules = buyer.rules
        self.sheet = buyer.sheet
        self.sent = sent or GapRequest()
        self.before = Sheet(traits=self.sent.traits)
        self.skills: list[tuple[str, ...]] = []  # for each specialty
        self.powers: list[forms.BoundField] = []
        self.choices: list[forms.BoundField] = []
        self.words: list[forms.BoundField] = []
        if may_have_gaps(buyer.character):
            self._add_powers()
            self._add_choices()
            self._add_specialties()
            for part in untold(self.rules, buyer.character):
                self._add(self.words, part, story_field(part), self.sent.story.get(part))

    def _add(
        self, section: list[forms.BoundField], name: str, field: forms.Field, initial: Any
    ) -> None:
        field.required = False
        explain(self.rules, field, name)
        field.initial = initial
        self.fields[name] = field
        section.append(self[name])

    def _add_powers(self) -> None:
        empty = gaps.empty_dots(self.rules, self.sheet)
        for slug, powers in gaps.powers_to_pick(self.rules, self.sheet).items():
            levels = {x.slug: _("Level %(level)d") % {"level": x.level} for x in powers}
            field = forms.MultipleChoiceField(
                label=f"{self.rules.disciplines[slug].name} {self.sheet.dots(slug)}",
                choices=[(x.slug, x.name) for x in powers],
                help_text=gaps.how_to_pick(empty[slug]),
                template_name=FIELD_TEMPLATE,  # type: ignore[call-arg]
            )
            field.widget = ManyCards(
                choices=[(x.slug, Card(x.name, x.summary, levels[x.slug])) for x in powers]
            )
            self._add(self.powers, f"power:{slug}", field, list(self.before.of_kind("power")))

    def _add_choices(self) -> None:
        rules = self.rules
        if generations := gaps.open_generations(rules, self.sheet):
            choices = [("", "—"), *((str(n), str(n)) for n in generations)]
            field = forms.ChoiceField(label=_("Generation"), choices=choices)
            self._add(self.choices, "generation", field, self.before.rating("generation"))
        rituals = {kind: gaps.free_rituals(rules, self.sheet, kind) for kind in RITUAL_KINDS}
        labels = {**KIND_NAMES, **story.CHOICE_NAMES}
        for kind, entries in (gaps.open_choices(rules, self.sheet) | rituals).items():
            if entries:
                field = forms.ChoiceField(label=labels[kind], choices=listing_choices(entries))
                show_as_cards(rules, field, kind, folded=True)
                if kind == "predator_type":
                    field.help_text = _("It adds no dots to a sheet that is in play.")
                self._add(self.choices, kind, field, self.before.choice(kind))

    def _add_specialties(self) -> None:
        self.skills = gaps.open_specialties(self.rules, self.sheet)
        earlier = {x: skill_of(self.rules, x) for x in self.sent.names}
        for place, skills in enumerate(self.skills):
            trait = next((x for x, skill in earlier.items() if skill in skills), "")
            skill = earlier.pop(trait, "")
            typed = self.sent.names.get(trait, "").rpartition(" (")[0]
            label = _("A specialty")
            if len(skills) == 1:
                label = _("A specialty in %(skill)s") % {"skill": title(skills[0])}
            name = forms.CharField(label=label, max_length=50)
            self._add(self.words, f"specialty:{place}", name, typed)
            if len(skills) > 1:
                choices = [(x, title(x)) for x in skills]
                field = forms.ChoiceField(label=_("Its Skill"), choices=choices)
                self._add(self.words, f"skill:{place}", field, skill)

    def names(self) -> dict[str, str]:
        """Of the specialties, by trait."""
        found = {}
        for place, skills in enumerate(self.skills):
            if typed := " ".join(self.cleaned_data[f"specialty:{place}"].split()):
                skill = self.cleaned_data.get(f"skill:{place}") or skills[0]
                name = labelled(typed, label=title(skill))
                found[named_trait("specialty", name)] = name
        return found

    def traits(self) -> dict[str, int]:
        data = self.cleaned_data
        found = dict.fromkeys(self.names(), 1)
        for field in self.powers:
            found |= {f"power:{slug}": 1 for slug in data[field.name]}
        for kind in (field.name for field in self.choices if data[field.name]):
            found |= (
                {kind: int(data[kind])} if kind == "generation" else {f"{kind}:{data[kind]}": 1}
            )
        return found

    def told(self) -> story.Story:
        return {part: x for part, x in self.cleaned_data.items() if part in story.STORY_NAMES}

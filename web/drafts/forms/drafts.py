from functools import cached_property
from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.queries.story import STORY_NAMES
from characters.services.sheets import PLAYERS_FIELDS, edited
from chronicles.models import Member
from disciplines.queries.steps import step_of
from rulebook.character.sheet import Sheet, is_in_clan, is_thin_blooded, kind_of
from rulebook.core.refusals import Refusal
from rulebook.core.words import title
from rulebook.learning.allowances import FOR_XP_ONLY, given_ratings, starting_ratings
from rulebook.learning.creation import check_pick
from rulebook.learning.prices import RITUAL_KINDS
from rulebook.rulesets.catalogue import Listing
from web.common.dots import Dots
from web.common.forms import Chips, Form
from web.common.merging import normalised
from web.drafts.forms.cards import explain, show_as_cards
from web.drafts.forms.tabs import Tabs, encoded
from web.sheets.forms.sheet import SheetForm, listing_choices
from web.sheets.forms.traits import BoundTraits, TraitsField

CREATURES = [("vampire", _("Vampire")), ("ghoul", _("Ghoul"))]


class NewDraftForm(Form):
    name = forms.CharField(label=_("Name"), max_length=120)
    creature = forms.ChoiceField(
        label=_("Creature"),
        choices=CREATURES,
        initial="vampire",
        required=False,
        widget=Chips,
        help_text=_("A ghoul is a mortal who serves a vampire, and takes that vampire’s clan."),
    )
    clan = forms.ChoiceField(
        label=_("Clan"),
        required=False,
        help_text=_("You can change it later, and lose nothing."),
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.set_choices(
            clan=listing_choices(member.rules.clans.values(), offers=lambda x: x.is_offered)
        )
        show_as_cards(member.rules, self.fields["clan"], "clan")

    def clean_creature(self) -> str:
        return str(self.cleaned_data["creature"] or "vampire")


class DotsForm(SheetForm):
    """The sheet, less what a new character does not choose. An imported extra can be removed."""

    def __init__(self, data: Any, member: Member, character: Character) -> None:
        if data and "predator" in data:  # a button, since choosing one changes the rest
            data = data.copy()
            data["predator_type"] = data["predator"]
        super().__init__(data, member, character)
        self.tabs = Tabs(QueryDict())
        for name in PLAYERS_FIELDS if character.rewrite_of_id else ():
            self.fields.pop(name, None)  # they stay on the sheet that is being played
        for name in ("clan", "generation", *member.rules.ruleset.choices, *STORY_NAMES):
            if name in self.fields:
                explain(member.rules, self.fields[name], name)

    def _offers(self, listing: Listing) -> bool:
        return listing.is_offered

    def add_fields(self) -> None:
        super().add_fields()
        rules = self.member.rules
        sheet = self.character.sheet
        given = [x for x, dots in given_ratings(rules, sheet).items() if sheet.rating(x) == dots]
        kinds = [x for x in rules.ruleset.named_kinds if x != "specialty" and not sheet.of_kind(x)]
        unused = [f"named:{x}" for x in kinds if x in FOR_XP_ONLY or not rules.traits.of_kind(x)]
        for name in ("player", "listed", "storyteller_notes", "reason", "refund", *given, *unused):
            del self.fields[name]
        if not self.fields.get("powers:", forms.Field()).initial:
            self.fields.pop("powers:", None)  # Devotions
        creatures: list[tuple[str, Any]] = list(CREATURES)
        if sheet.creature not in dict(CREATURES):
            creatures.append((sheet.creature, title(sheet.creature)))
        self.fields["creature"].widget = Chips()
        self.set_choices(creature=creatures)
        self._offer_only_legal_dots()
        for kind in ("clan", *rules.ruleset.choices):
            is_optional = kind not in ("clan", *rules.ruleset.creation.required)
            show_as_cards(rules, self.fields[kind], kind, folded=is_optional)
        for field in self.fields.values():
            if isinstance(field, TraitsField):
                field.check = self.refusals_of
                field.help_text = rules.summary_of(field.kind)

    def _offer_only_legal_dots(self) -> None:
        """A rating that she has already stays on offer, so that it can be seen and changed."""
        for name, field in self.fields.items():
            if legal := starting_ratings(self.member.rules, kind_of(name)):
                now = self.character.sheet.rating(name)
                ratings = range(min(legal[0], now), max(legal[-1], now) + 1)
                field.widget = Dots(str(field.label), ratings)

    def _generations(self, sheet: Sheet) -> list[tuple[int, str]]:
        house = self.member.rules.house
        table = self.member.rules.ruleset.generations
        offered = {*range(house.lowest_generation, house.highest_generation + 1)}
        names = {0: "—"}
        for generation, (least, most) in table.items():
            name = _("%(n)d (Blood Potency %(least)d to %(most)d)")
            facts = {"n": generation, "least": least, "most": most}
            names[generation] = name % facts if most else _("%d (thin-bloods only)") % generation
        return [
            (n, names.get(n, str(n))) for n in sorted(offered | {0, sheet.rating("generation")})
        ]

    def refusals_of(self, trait: str) -> list[Refusal]:
        """Why the picker does not offer this."""
        return check_pick(self.member.rules, self.so_far, trait)

    @classmethod
    def as_left(cls, typed: str, member: Member, character: Character) -> "DotsForm | None":
        """What the player typed and did not save. What has been saved since, anywhere, wins."""
        data = QueryDict(typed, mutable=True)
        if not typed or data.get("by", str(member.pk)) != str(member.pk):  # an earlier player's
            return None
        left = cls(data, member, character)
        conflicts = left.merge()
        data = left.data.copy()  # type: ignore[attr-defined]
        for name, theirs in conflicts.items():
            data.setlist(name, theirs)
        data["opened"] = left.stored
        form = cls(data, member, character)
        return form if form.to_keep() else None

    def take_in(self, left: "DotsForm | None") -> None:
        """Adds what was typed and not saved in another tab. Call it before the form is cleaned."""
        unsaved = {}
        if left:
            stored = QueryDict(self.stored)
            self.tabs = Tabs(left.sent)
            typed = {name: normalised(left.sent.getlist(name)) for name in self.fields}
            unsaved = {name: x for name, x in typed.items() if x != stored.getlist(name)}
        self.tabs.combine(self, self.sent, unsaved)

    @property
    def sent(self) -> QueryDict:
        return cast(QueryDict, self.data)

    def this_tab(self) -> SafeString:
        """For a page that saves as she types: a name for its tab, and what it shows at first."""
        drawn = encoded(self, self.sent) if self.is_bound else self.stored
        hidden = forms.HiddenInput()
        return hidden.render("tab", Tabs.new_name()) + hidden.render("drawn", drawn)

    def to_keep(self) -> str:
        """Empty when nothing has been changed."""
        fields = [(name, self.sent.getlist(name)) for name in self.fields]
        fields += [
            ("by", [str(self.member.pk)]),
            ("opened", [self.data.get("opened") or self.stored]),
            *self.tabs.to_keep(),
        ]
        return urlencode(fields, doseq=True) if self.errors or self.edits() else ""

    @cached_property
    def so_far(self) -> Sheet:
        """The sheet as it is typed, without the fields that are not valid yet."""
        if not self.is_bound:
            return self.character.sheet
        self.is_valid()
        return edited(self.member.rules, self.character, self.edits())

    def _is_of_another_art(self, name: str) -> bool:
        """Rituals or ceremonies, whose Discipline neither she nor her clan has."""
        rules = self.member.rules
        sheet = self.so_far
        kind = name.removeprefix("named:")
        arts = [slug for slug, x in rules.disciplines.items() if x.rites == kind]
        is_hers = any(sheet.dots(slug) or is_in_clan(rules, sheet, slug) for slug in arts)
        return bool(arts) and not (is_hers or sheet.of_kind(kind))

    def parted(self, step: str) -> dict[str, list[forms.BoundField]]:
        """The step's own fields, its lists of traits, and the fields that it carries hidden."""
        rules = self.member.rules
        sheet = self.so_far
        idle = set()
        if sheet.creature == "ghoul":  # for a vampire, any dot on this page may bring one
            idle |= {f"named:{x}" for x in RITUAL_KINDS if not sheet.of_kind(x)}
        if not (is_thin_blooded(rules, sheet) or sheet.chosen_discipline):
            idle.add("chosen_discipline")
        has_generation = sheet.rating("generation") or "generation" in self.changed_data
        if sheet.creature == "ghoul" and not has_generation:
            idle.add("generation")
        shown = [
            x
            for x in self
            if step_of(rules, x.name) == step and x.name not in {*idle, "predator_type"}
        ]
        cards = [x for x in shown if x.widget_type == "cards"]
        lists: list[forms.BoundField] = [x for x in shown if isinstance(x, BoundTraits)]
        plain = [x for x in shown if x not in (*cards, *lists)]
        asked = {"generation", "chosen_discipline", "potency", "humanity", *STORY_NAMES}
        if sheet.creature == "ghoul":
            asked.add("domitor")
        # Her name was asked for on the way in, and the rest of these can wait.
        folded = [x for x in plain if step in ("blood", "story") and x.name not in asked]
        return {
            "own": [x for x in plain if x not in folded],
            "folded": folded,
            "cards": cards,
            "lists": lists,
            "other_arts": [x for x in lists if self._is_of_another_art(x.name)],
            "carried": [x for x in self if x not in shown],
        }

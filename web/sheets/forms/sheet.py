from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from characters.models import Character, Status
from characters.queries import ledger
from characters.queries.layout import CATEGORY_NAMES
from characters.queries.roster import domitor_for
from characters.queries.story import CHOICE_NAMES
from characters.services.sheets import FIELDS
from chronicles.models import Member, User
from rulebook.character.sheet import (
    BLANK,
    IDENTITY,
    Sheet,
    comes_with_dots,
    highest,
    is_in_clan,
    kind_of,
    slug_of,
)
from rulebook.core.names import name_of
from rulebook.learning.listed import listings_of
from rulebook.rulesets.catalogue import Listing, Power
from rulebook.rulesets.rules import Rules
from web.common.dots import dots_field
from web.common.forms import ManyChips, ReasonField, XpField
from web.common.picker import CharacterField
from web.sheets.forms.editing import NEW_DETAIL, NotesForm
from web.sheets.forms.traits import BoundTraits, TraitsField


def listing_choices(
    listings: Iterable[Listing],
    keep: str = "",
    offers: Callable[[Listing], bool] = lambda x: not x.retired,
) -> list[tuple[str, str]]:
    def name(listing: Listing) -> str:
        restricted = listing.availability == "restricted"
        return _("%s (restricted)") % listing.name if restricted else listing.name

    offered = [(x.slug, name(x)) for x in listings if offers(x) or x.slug == keep]
    return [("", "—"), *sorted(offered, key=lambda choice: choice[1])]


@dataclass(frozen=True)
class DisciplineFields:
    name: str
    summary: str
    dots: forms.BoundField | None
    powers: forms.BoundField | None
    taken: bool
    rules: Rules

    def boxes(self) -> tuple[tuple[Power, str, bool], ...]:
        """Each power on offer, its label, and whether it is ticked."""
        field: Any = self.powers
        ticked = field.value() or ()
        return tuple((self.rules.powers[x], label, x in ticked) for x, label in field.field.choices)


class ListedField(forms.TypedChoiceField):
    """For a new character, whose default the service decides, as it does for the API."""

    def __init__(self) -> None:
        super().__init__(
            label=_("Other players see the name and public notes"),
            choices=[("", _("Only if it has a player")), ("on", _("Yes")), ("off", _("No"))],
            coerce=lambda choice: choice == "on",
            empty_value=None,
            required=False,
        )

    def prepare_value(self, value: object) -> object:
        return value or ""  # a blank character's False is no choice


class SheetForm(NotesForm):
    """The whole sheet. Each trait's field is named after the trait."""

    player = forms.CharField(
        label=_("Player"),
        required=False,
        widget=forms.TextInput({"list": "usernames", "autocapitalize": "none"}),
        help_text=_("A member’s username. Leave it empty for a storyteller character."),
    )
    listed = forms.BooleanField(
        label=_("Other players see the name and public notes"), required=False
    )
    visitor = forms.BooleanField(
        label=_("Visitor from another club: earns and spends no XP here"), required=False
    )
    reason = ReasonField(
        label=_("Reason for changing traits"),
        required=False,
        help_text=_("The player can read it, and the audit lists the change."),
    )

    refund = XpField(
        label=_("XP to refund"),
        required=False,
        min_value=Decimal(0),
        help_text=_("If you are taking away a trait that was bought before the import."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["player"] = self._whose()
        self.initial["domitor"] = domitor_for(self.member, self.character)
        if self.is_bound:
            self.data = sent = self.data.copy()  # type: ignore[attr-defined]
            for field in self.named():
                if f"new:{field.field.kind}" in sent or sent.get("add"):
                    sent[field.name] = field.field.gather(sent)
        if "refund" in self.fields and not ledger.refundable(self.character):
            self.fields["refund"].widget = forms.HiddenInput()

    def _whose(self) -> str:
        return self.character.whose if self.character.player else ""

    def add_fields(self) -> None:
        rules = self.member.rules
        sheet = self.character.sheet
        add = self.fields.__setitem__
        creatures = [(slug, creature.name) for slug, creature in rules.creatures.items()]
        clans = self._choices(rules.clans.values(), sheet.clan)
        add("creature", forms.ChoiceField(label=_("Creature"), choices=creatures))
        add("clan", forms.ChoiceField(label=_("Clan"), choices=clans, required=False))
        if any(clan.blood == "thin" for clan in rules.clans.values()):
            chosen = forms.ChoiceField(
                label=_("A thin-blood’s chosen Discipline"),
                choices=self._choices(rules.disciplines.values(), sheet.chosen_discipline),
                required=False,
            )
            add("chosen_discipline", chosen)
        self.initial.update({key: sheet.value(key) for key in IDENTITY})
        for kind in rules.ruleset.choices:
            add(kind, self._choice_field(kind, sheet.choice(kind)))
        known = Character.objects.visible_to(self.member).exclude(pk=self.character.pk)
        known = known.filter(Q(status=Status.ACTIVE) | Q(pk=self.character.domitor_id))
        hint = _("Of a ghoul. The domitor’s player can read this sheet.")
        add(
            "domitor",
            CharacterField(self.member, known, label=_("Domitor"), required=False, help_text=hint),
        )
        add("potency", dots_field(str(_("Blood Potency")), sheet.potency, 10))
        add("humanity", dots_field(name_of("humanity"), sheet.rating("humanity"), 10))
        if rules.ruleset.generations or sheet.rating("generation"):
            generation = forms.TypedChoiceField(
                label=_("Generation"),
                choices=self._generations(sheet),
                coerce=int,
                initial=sheet.rating("generation"),
            )
            add("generation", generation)
        for kind, slugs in (
            ("attribute", rules.ruleset.attribute_slugs),
            ("skill", rules.ruleset.skill_slugs),
            (
                "discipline",
                [k for k, x in rules.disciplines.items() if sheet.dots(k) or self._offers(x)],
            ),
        ):
            for trait in (f"{kind}:{slug}" for slug in slugs):
                add(trait, dots_field(self.character.trait_name(rules, trait), sheet.rating(trait)))
        powers = defaultdict(list)
        for power in rules.powers.values():
            powers[power.discipline].append(power)
        for discipline in (*rules.disciplines, None):
            self._add_powers(discipline, powers[discipline], sheet)
        for kind in rules.ruleset.named_kinds:
            add(f"named:{kind}", TraitsField(rules, self.character, kind))

    def _generations(self, sheet: Sheet) -> list[tuple[int, str]]:
        return [(n, str(n or "—")) for n in range(highest("generation") + 1)]

    def _offers(self, listing: Listing) -> bool:
        """A storyteller may give what is banned."""
        return not listing.retired

    def _choices(self, listings: Iterable[Listing], keep: str) -> list[tuple[str, str]]:
        return listing_choices(listings, keep, self._offers)

    def _choice_field(self, kind: str, chosen: str) -> forms.ChoiceField:
        rules = self.member.rules
        choices = self._choices(rules.traits.of_kind(kind), chosen)
        if chosen not in dict(choices):
            choices.append((chosen, self.character.trait_name(rules, f"{kind}:{chosen}")))
        label = CHOICE_NAMES[kind]
        return forms.ChoiceField(label=label, choices=choices, initial=chosen, required=False)

    def _add_powers(self, discipline: str | None, listed: list[Power], sheet: Sheet) -> None:
        rules = self.member.rules
        held = sheet.of_kind("power")

        def offered(power: Power) -> bool:
            listings = (
                [power] if sheet.dots(discipline) else listings_of(rules, f"power:{power.slug}")
            )
            open_ = all(map(self._offers, listings)) and not comes_with_dots(rules, power)
            return power.slug in held or open_

        powers = [x for x in listed if offered(x)]
        if powers:
            self.fields[f"powers:{discipline or ''}"] = forms.MultipleChoiceField(
                label=_("Powers") if discipline else _("Devotions"),
                choices=[
                    (x.slug, f"{x.name} ({x.level})" if discipline else x.name)
                    for x in sorted(powers, key=lambda power: (power.level, power.name))
                ],
                initial=[power.slug for power in powers if power.slug in held],
                required=False,
                widget=ManyChips,
            )

    def clean_player(self) -> Member | None:
        if (name := self.cleaned_data["player"]) == self._whose():
            return self.character.player  # who may have no account, and so no username
        return player_named(self.member, name) if name else None

    def as_typed(self) -> dict[str, Any]:
        rules = self.member.rules
        typed = super().as_typed()
        if "domitor" in typed and typed["domitor"] == self.initial["domitor"]:
            del typed["domitor"]  # which may be empty only because she is unknown to this member
        for name, value in self.cleaned_data.items():
            kind = kind_of(name)
            held = self.character.traits
            if kind == "powers":  # what was there and is no longer ticked has been removed
                offered = (f"power:{slug}" for slug, _name in self.fields[name].choices)  # type: ignore[attr-defined]
                typed |= {
                    x: int(slug_of(x) in value) for x in offered if x in held or slug_of(x) in value
                }
            elif kind == "named":
                typed |= {x: 0 for x in held if kind_of(x) == slug_of(name)}
                typed |= {trait: dots for trait, (_name, dots) in value.items()}
            elif name in rules.ruleset.choices:
                typed |= {x: 0 for x in held if kind_of(x) == name}
                typed |= {f"{name}:{value}": 1} if value else {}
            elif name not in (*FIELDS, "reason", "refund", *NEW_DETAIL, *self.details):
                typed[name] = value
        return typed

    def names(self) -> dict[str, str]:
        """Those that differ from what the trait would be called anyway."""
        named = [value for name, value in self.cleaned_data.items() if kind_of(name) == "named"]
        typed = {trait: name for each in named for trait, (name, _dots) in each.items()}
        rules = self.member.rules
        character = self.character
        return {x: name for x, name in typed.items() if name != character.trait_name(rules, x)}

    def typed_sheet(self) -> Sheet:
        return BLANK.after({k: [0, v] for k, v in self.as_typed().items() if k not in FIELDS})

    def _grouped(self, kind: str, groups: dict[str, tuple[str, ...]]) -> dict[Any, list[Any]]:
        return {
            CATEGORY_NAMES[category]: [self[f"{kind}:{slug}"] for slug in slugs]
            for category, slugs in groups.items()
        }

    def attributes(self) -> dict[Any, list[Any]]:
        return self._grouped("attribute", self.member.rules.ruleset.attributes)

    def skills(self) -> dict[Any, list[Any]]:
        return self._grouped("skill", self.member.rules.ruleset.skills)

    def disciplines(self) -> Iterable[DisciplineFields]:
        rules = self.member.rules
        sheet = Sheet(clan=self["clan"].value() or "")
        slugs = sorted(rules.disciplines, key=lambda slug: not is_in_clan(rules, sheet, slug))
        names = {slug: rules.disciplines[slug].name for slug in slugs}
        for slug, name in (names | {"": str(_("Devotions"))}).items():
            keys = (f"discipline:{slug}", f"powers:{slug}")
            dots, powers = (self[key] if key in self.fields else None for key in keys)
            if dots or powers:
                taken = bool(powers and powers.value()) or bool(self.character.sheet.dots(slug))
                own = self.character.is_unapproved and is_in_clan(rules, sheet, slug)
                summary = rules.summary_of(f"discipline:{slug}")
                yield DisciplineFields(name, summary, dots, powers, own or taken, rules)

    def named(self) -> list[BoundTraits]:
        return [
            field
            for field in (self[name] for name in self.fields if kind_of(name) == "named")
            if isinstance(field, BoundTraits)
        ]

    def choice_fields(self) -> list[forms.BoundField]:
        return [self[kind] for kind in self.member.rules.ruleset.choices]


def player_named(member: Member, username: str) -> Member:
    found = Member.objects.visible_to(member).filter(user__handle=User.handle_of(username)).first()
    if not found:
        raise ValidationError(_("No member is called “%(name)s”.") % {"name": username})
    return found

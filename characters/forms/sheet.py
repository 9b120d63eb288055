from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from characters.forms.editing import LinesField, NotesForm
from characters.forms.typed_traits import read_traits, write_traits
from characters.models.character import named_trait
from characters.queries import ledger
from characters.queries.layout import CATEGORY_NAMES, KIND_NAMES
from characters.services.sheets import FIELDS
from chronicles.core.web.forms import ManyChips, ReasonField, XpField
from chronicles.core.web.merging import three_way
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
from rulebook.core.words import title
from rulebook.learning.checks import is_retired
from rulebook.rulesets.catalogue import Listing, Power


def dots_field(label: str, rating: int = 0, most: int = 5) -> forms.TypedChoiceField:
    most = max(most, rating)
    marks = [
        (n, "●" * n + "○" * (most - n) if most <= 5 else str(n or "—")) for n in range(most + 1)
    ]
    return forms.TypedChoiceField(  # type: ignore[call-arg]
        label=label,
        choices=marks,
        coerce=int,
        initial=rating,
        widget=forms.Select({"class": "rating"}),
        template_name="forms/rating.html",
    )


def listing_choices(listings: Iterable[Listing], keep: str = "") -> list[tuple[str, str]]:
    offered = [(x.slug, x.name) for x in listings if not x.retired or x.slug == keep]
    return [("", "—"), *sorted(offered, key=lambda choice: choice[1])]


class NamedTraitsField(LinesField):
    """Lines such as “Haven 2”, cleaned to {trait: (name, dots)}."""

    def __init__(self, kind: str, **options: Any) -> None:
        self.kind = kind
        hint = _("One a line, with its dots: “Haven 2”.") if kind == "merit" else ""
        super().__init__(label=KIND_NAMES[kind], required=False, rows=3, help_text=hint, **options)

    def clean(self, value: Any) -> Any:
        found = {}
        for name, dots in read_traits("\n".join(super().clean(value)), self.kind):
            trait = named_trait(self.kind, name)
            if not slug_of(trait) or len(name) > 80 or dots > highest(trait) or trait in found:
                message = _("“%(line)s” needs a short name of its own, and at most %(most)d dots.")
                raise ValidationError(message % {"line": f"{name} {dots}", "most": highest(trait)})
            found[trait] = (name, dots)
        return found

    def merge(self, *versions: list[str]) -> list[str] | None:
        try:
            merged = three_way(*(self.clean("".join(version)) for version in versions))
        except ValidationError:
            return None
        return None if merged is None else ["\n".join(write_traits(merged.values(), self.kind))]


@dataclass(frozen=True)
class DisciplineFields:
    name: str
    dots: forms.BoundField | None
    powers: forms.BoundField | None
    taken: bool


class SheetForm(NotesForm):
    """The whole sheet. Each trait's field is named after the trait."""

    player = forms.CharField(
        label=_("Player"),
        required=False,
        widget=forms.TextInput({"list": "usernames", "autocapitalize": "none"}),
        help_text=_("A member’s username. Leave it empty for a storyteller character."),
    )
    listed = forms.BooleanField(
        label=_("Listed: other players see the name and public notes"), required=False
    )
    reason = ReasonField(
        label=_("Reason for changing traits"),
        required=False,
        help_text=_("The player can read it, and the audit lists the change as an override."),
    )

    refund = XpField(
        label=_("XP to refund"),
        required=False,
        min_value=Decimal(0),
        help_text=_("For a trait that older books paid for, and that this edit takes away."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["player"] = self._whose()
        if not ledger.refundable(self.character):
            self.fields["refund"].widget = forms.HiddenInput()

    def _whose(self) -> str:
        return self.character.whose if self.character.player else ""

    def add_fields(self) -> None:
        rules, sheet, add = self.member.rules, self.character.sheet, self.fields.__setitem__
        creatures = [(slug, creature.name) for slug, creature in rules.creatures.items()]
        clans = listing_choices(rules.clans.values(), sheet.clan)
        add("creature", forms.ChoiceField(label=_("Creature"), choices=creatures))
        add("clan", forms.ChoiceField(label=_("Clan"), choices=clans, required=False))
        if any(clan.blood == "thin" for clan in rules.clans.values()):
            chosen = forms.ChoiceField(
                label=_("A thin-blood’s chosen Discipline"),
                choices=listing_choices(rules.disciplines.values(), sheet.chosen_discipline),
                required=False,
            )
            add("chosen_discipline", chosen)
        self.initial.update({key: sheet.value(key) for key in IDENTITY})

        add("potency", dots_field(str(_("Blood Potency or equivalent")), sheet.potency, 10))
        for trait in ("humanity", "generation"):
            add(trait, dots_field(title(trait), sheet.rating(trait), highest(trait)))
        for kind, slugs in (
            ("attribute", rules.ruleset.attribute_slugs),
            ("skill", rules.ruleset.skill_slugs),
            (
                "discipline",
                [k for k, x in rules.disciplines.items() if sheet.dots(k) or not x.retired],
            ),
        ):
            for trait in (f"{kind}:{slug}" for slug in slugs):
                add(trait, dots_field(self.character.trait_name(rules, trait), sheet.rating(trait)))
        for discipline in (*rules.disciplines, None):
            self._add_powers(discipline, sheet)
        for kind in rules.ruleset.named_kinds:
            held = [
                (self.character.trait_name(rules, f"{kind}:{slug}"), dots)
                for slug, dots in sheet.of_kind(kind).items()
            ]
            add(f"named:{kind}", NamedTraitsField(kind, initial=write_traits(held, kind)))

    def _add_powers(self, discipline: str | None, sheet: Sheet) -> None:
        rules, held = self.member.rules, sheet.of_kind("power")

        def offered(power: Power) -> bool:
            retired = power.retired if sheet.dots(discipline) else is_retired(rules, power)
            return power.slug in held or not (retired or comes_with_dots(rules, power))

        powers = [x for x in rules.powers.values() if x.discipline == discipline and offered(x)]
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
        # A power or merit that was there and is no longer typed has been removed.
        typed = {key: 0 for key in self.character.traits if ":" in key} | super().as_typed()
        for name, value in self.cleaned_data.items():
            if kind_of(name) == "powers":
                typed |= {f"power:{slug}": 1 for slug in value}
            elif kind_of(name) == "named":
                typed |= {trait: dots for trait, (_name, dots) in value.items()}
            elif name not in (*FIELDS, "reason", "refund"):
                typed[name] = value
        return typed

    def names(self) -> dict[str, str]:
        named = [value for name, value in self.cleaned_data.items() if kind_of(name) == "named"]
        return {trait: name for each in named for trait, (name, _dots) in each.items()}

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
        rules, sheet = self.member.rules, Sheet(clan=self["clan"].value() or "")
        slugs = sorted(rules.disciplines, key=lambda slug: not is_in_clan(rules, sheet, slug))
        names = {slug: rules.disciplines[slug].name for slug in slugs}
        for slug, name in (names | {"": str(_("Devotions"))}).items():
            keys = (f"discipline:{slug}", f"powers:{slug}")
            dots, powers = (self[key] if key in self.fields else None for key in keys)
            if dots or powers:
                yield DisciplineFields(name, dots, powers, bool(powers and powers.value()))

    def named(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if kind_of(name) == "named"]


def player_named(member: Member, username: str) -> Member:
    found = Member.objects.visible_to(member).filter(user__handle=User.handle_of(username)).first()
    if not found:
        raise ValidationError(_("No member is called “%(name)s”.") % {"name": username})
    return found

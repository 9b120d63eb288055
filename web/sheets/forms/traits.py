"""The merits, Backgrounds or other traits of one kind, as rows and a list to pick more from.

The field's value is lines such as “Haven 2”, which can be merged and kept. `gather` turns what the
rows send into those lines.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import named_trait
from chronicles.queries.settings import KIND_NAMES
from rulebook.character.sheet import UNRATED, Sheet, highest, kind_of, slug_of, trait_name
from rulebook.core.refusals import Refusal
from rulebook.core.typed_traits import read_traits, write_traits
from rulebook.core.words import title
from rulebook.learning.listed import next_copy
from rulebook.rulesets.catalogue import Trait
from rulebook.rulesets.rules import Rules
from web.common.dots import dots_label
from web.common.forms import LinesField
from web.common.fragments import fragment
from web.common.merging import three_way


def labelled(name: str, sphere: str = "", label: str = "") -> str:
    """“Contacts (Police: the desk sergeant)”."""
    label = " ".join(label.replace("(", " ").replace(")", " ").split())
    inside = ": ".join(filter(None, (sphere, label)))
    return f"{name} ({inside})" if inside else name


@dataclass(frozen=True)
class Row:
    trait: str
    name: str
    dots: int
    ratings: list[int]
    entry: Trait | None
    sphere: str
    label: str

    @property
    def dots_to_tap(self) -> list[tuple[int, str]]:
        """Each dot up to its highest rating, though it may not stop at every one."""
        return [(dots, dots_label(dots)) for dots in range(1, self.ratings[-1] + 1)]


@dataclass(frozen=True)
class Pick:
    entry: Trait
    kind: str
    value: str  # of its button
    refusal: str

    def html(self) -> SafeString:
        return fragment("forms/pick.html", pick=self)


class TraitsField(LinesField):
    """Cleaned to {trait: (name, dots)}."""

    def __init__(self, rules: Rules, character: Character, kind: str) -> None:
        self.rules = rules
        self.kind = kind
        own = {x: dots for x, dots in character.traits.items() if kind_of(x) == kind}
        self.held = {character.trait_name(rules, trait): trait for trait in own}
        self.check: Callable[[str], Iterable[Refusal]] | None = None  # set where the rules bind
        super().__init__(
            label=KIND_NAMES[kind],
            required=False,
            initial=write_traits([(name, own[x]) for name, x in self.held.items()], kind),
            template_name="forms/traits.html",
        )

    def trait(self, name: str) -> str:
        """One that is on the sheet keeps its key, whatever the list now calls it."""
        as_listed = self.rules.traits.spelling(typed := named_trait(self.kind, name))
        return self.held.get(name) or (as_listed if kind_of(as_listed) == self.kind else typed)

    def clean(self, value: Any) -> Any:
        found = {}
        for name, dots in read_traits("\n".join(super().clean(value)), self.kind):
            trait = self.trait(name)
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

    def row(self, name: str, dots: int) -> Row:
        found = self.rules.traits.match(trait := self.trait(name))
        entry = found.entry if found else None
        sphere = ""
        label = ""
        if found and found.entry.takes_label:
            label = name.partition("(")[2].removesuffix(")") or title(found.label)
            first, _colon, rest = label.partition(":")
            if found.entry.needs_sphere and (named := self.rules.traits.sphere(first)):
                sphere = named.name
                label = rest.strip() if first == named.name else label
        offered = entry.dots if entry and self.check else range(1, 6)
        ratings = sorted({dots, *((1,) if self.kind in UNRATED else offered)})
        return Row(trait, name, dots, ratings, entry, sphere, label)

    def gather(self, data: QueryDict) -> str:
        """The lines that the rows stand for, with whatever has just been picked or named."""
        lines = read_traits(data.get(f"named:{self.kind}", "")[:20_000], self.kind)
        for key in (x for x in data if x.startswith(f"name:{self.kind}:")):
            sent = {
                x: data.get(x + key.removeprefix("name"), "") for x in ("dots", "sphere", "label")
            }
            row = self.row(
                data.get(key, "")[:200], int(sent["dots"][:2]) if sent["dots"].isdecimal() else 1
            )
            name = row.name
            if (
                row.entry
                and row.entry.takes_label
                and (sent["sphere"], sent["label"]) != (row.sphere, row.label)
            ):
                name = labelled(row.entry.name, sent["sphere"], sent["label"])
            if row.dots:
                lines.append((name, row.dots))
        if name := " ".join(data.get(f"new:{self.kind}", "").split())[:200]:
            name = labelled(name, label=data.get(f"skill-of:{self.kind}", ""))
            entry = self.rules.traits.entry(self.trait(name))
            lines.append((name, entry.dots[0] if entry else 1))
        dots, _colon, trait = data.get("add", "").partition(":")
        if kind_of(trait) == self.kind and dots in ("1", "2", "3", "4", "5"):
            name = next((x for x, _dots in lines if self.trait(x) == trait), "")
            lines = [line for line in lines if line[0] != name]
            lines.append((name or trait_name(self.rules, trait[:100]), int(dots)))
        return "\n".join(write_traits(lines, self.kind))

    def get_bound_field(self, form: Any, field_name: str) -> "BoundTraits":
        return BoundTraits(form, self, field_name)


class BoundTraits(forms.BoundField):
    field: TraitsField

    def rows(self) -> list[Row]:
        field = self.field
        return [field.row(*line) for line in read_traits(self.value() or "", field.kind)]

    def picks(self) -> list[Pick]:
        """What could be added: first the open ones, and then the others with why not."""
        field = self.field
        rules = self.field.rules
        rows = self.rows()
        sheet = Sheet(traits={x.trait: x.dots for x in rows})
        held = {x.entry.key for x in rows if x.entry}
        picks = []
        for entry in rules.traits.of_kind(field.kind):
            has_room = entry.repeatable or entry.key not in held
            if has_room and (entry.is_offered or not field.check):
                trait = next_copy(rules, sheet, entry.key)
                refusals = list(field.check(trait)) if field.check else []
                refusal = refusals[0].message if refusals else ""
                picks.append(Pick(entry, field.kind, f"{entry.dots[0]}:{trait}", refusal))
        return sorted(picks, key=lambda pick: (bool(pick.refusal), pick.entry.name))

    def spheres(self) -> list[str]:
        return [x.name for x in self.field.rules.traits.of_kind("sphere") if x.is_offered]

    def skills(self) -> list[str]:
        ruleset = self.field.rules.ruleset
        own = ruleset.specialised_skills if self.field.check else ()
        return sorted(map(title, own or ruleset.skill_slugs))

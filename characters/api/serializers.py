"""A character in JSON, and back to the rulebook's traits."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from characters import models
from characters.forms.sheet import player_named
from characters.models.character import named_trait
from characters.services.sheets import FIELDS, editable_fields
from chronicles.core.web.serializers import Reason, Serializer, Xp
from chronicles.models import Member, Role
from rulebook.character.sheet import (
    BARE_TRAITS,
    IDENTITY,
    Sheet,
    comes_with_dots,
    kind_of,
    known_powers,
)
from rulebook.rulesets.rules import Rules

RATED = {
    "attributes": "attribute",
    "skills": "skill",
    "disciplines": "discipline",
    "merits": "merit",
    "flaws": "flaw",
    "backgrounds": "background",
    "specialties": "specialty",
    "rituals": "ritual",
    "ceremonies": "ceremony",
}
TRACKERS = ("health", "willpower", "hunger", "vitae")


def _number(most: int) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=most, required=False)


def _rated() -> s.DictField:
    return s.DictField(child=_number(10), required=False, help_text="{slug: dots}")


def _text() -> s.CharField:
    return s.CharField(required=False, allow_blank=True, max_length=20_000)


@extend_schema_field({"type": "string"})
class OptionalSlug(s.CharField):
    """Null outside where the sheet has an empty string."""

    def __init__(self) -> None:
        super().__init__(required=False, allow_null=True, allow_blank=True, max_length=80)

    def run_validation(self, data: Any = s.empty) -> Any:
        return super().run_validation(data) or ""


class Balance(Serializer):
    earned = Xp()
    spent = Xp()
    held = Xp()
    available = Xp()


class NewCharacter(Serializer):
    name = s.CharField(max_length=120)
    creature = s.CharField(required=False, max_length=40)
    clan = OptionalSlug()
    chosen_discipline = OptionalSlug()
    player = s.CharField(required=False, allow_null=True, help_text="A member's username.")
    listed = s.BooleanField(required=False)
    potency = _number(10)
    humanity = _number(10)
    generation = _number(16)
    attributes = _rated()
    skills = _rated()
    disciplines = _rated()
    merits = _rated()
    flaws = _rated()
    backgrounds = _rated()
    specialties = _rated()
    rituals = _rated()
    ceremonies = _rated()
    powers = s.ListField(child=s.CharField(max_length=80), required=False, max_length=500)
    health = _number(100)
    willpower = _number(100)
    hunger = _number(5)
    vitae = _number(100)
    details = s.DictField(child=s.CharField(max_length=1800, allow_blank=True), required=False)
    signs = s.ListField(child=s.CharField(max_length=2000), required=False)
    public_notes = _text()
    notes = _text()
    storyteller_notes = _text()

    def validate_player(self, username: str | None) -> Member | None:
        self.member.require(Role.STORYTELLER)
        return player_named(self.member, username) if username else None

    def validate_details(self, details: dict[str, str]) -> dict[str, str]:
        """Each is one line, “label: text”, on the page that edits them."""
        tidy = {" ".join(label.split()): " ".join(text.split()) for label, text in details.items()}
        if any(":" in label or not 0 < len(label) <= 120 for label in tidy):
            raise s.ValidationError("A label has 1 to 120 characters, and no colon.")
        return tidy


class CharacterChange(NewCharacter):
    """Ratings are merged in, and 0 removes one. `powers` replaces the whole list."""

    reason = Reason(required=False, allow_blank=True, help_text="Needed to change a trait.")
    version = s.CharField(required=False, help_text="As last read. If it is stale: 409.")
    status = s.ChoiceField(["active", "retired", "dead"], required=False)
    refund = Xp(
        required=False,
        min_value=Decimal(0),
        help_text="XP that older books spent on a trait which this change takes away.",
    )
    ownership = s.ChoiceField(
        models.Ownership.values,
        required=False,
        help_text="As last read. Beside it, a null `player` leaves the character as it is.",
    )

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        read = data.pop("ownership", None)
        if read in (models.Ownership.UNCLAIMED, models.Ownership.LEFT) and not data.get("player"):
            data.pop("player", None)
        return data


class Character(NewCharacter):
    """Another player gets `id`, `name` and `public_notes` alone."""

    id = s.UUIDField()
    status = s.ChoiceField(models.Status.values, required=False)
    ownership = s.ChoiceField(models.Ownership.values, required=False)
    awaits = s.CharField(required=False, allow_null=True, help_text="Who has yet to claim it.")
    xp = Balance(required=False)
    version = s.CharField(required=False)

    def to_representation(self, facts: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in super().to_representation(facts).items() if k in facts}


def version(member: Member, character: models.Character) -> str:
    """Covers only what this member can see, or it would betray a storyteller's note."""
    own = vars(character) | {"player": str(character.player_id or "")}
    fields = [own[key] for key in editable_fields(member, character)]
    facts = [sorted(x.items()) if isinstance(x, dict) else x for x in (*fields, character.traits)]
    facts += [character.sheet.value(key) for key in IDENTITY]
    return salted_hmac("character", repr(facts), algorithm="sha256").hexdigest()[:20]


def sheet_facts(rules: Rules, sheet: Sheet) -> dict[str, Any]:
    return {
        **{key: sheet.value(key) or None for key in IDENTITY},
        **{trait: sheet.rating(trait) for trait in BARE_TRAITS},
        **{field: dict(sorted(sheet.of_kind(kind).items())) for field, kind in RATED.items()},
        "powers": [power.slug for power in known_powers(rules, sheet)],
    }


def facts(member: Member, character: models.Character, xp: Any) -> dict[str, Any]:
    public = {"id": character.id, "name": character.name, "public_notes": character.public_notes}
    if not character.is_open_to(member):
        return public
    secret = {"storyteller_notes": character.storyteller_notes} if member.is_storyteller else {}
    return {
        **public,
        **secret,
        **sheet_facts(member.rules, character.sheet),
        **{tracker.slug: level for tracker, level in character.levels(member.rules).items()},
        **{
            key: getattr(character, key)
            for key in ("status", "listed", "details", "signs", "notes")
        },
        "ownership": character.ownership,
        "player": character.player if character.ownership == models.Ownership.PLAYED else None,
        "awaits": character.player if character.ownership == models.Ownership.UNCLAIMED else None,
        "xp": xp,
        "version": version(member, character),
    }


def edited_sheet(rules: Rules, sheet: Sheet, data: dict[str, Any]) -> Sheet:
    changes = {key: [None, data[key]] for key in (*IDENTITY, *BARE_TRAITS) if key in data}
    for field, kind in RATED.items():
        changes |= {_trait(rules, kind, x): [None, n] for x, n in data.get(field, {}).items()}
    sheet = sheet.after(changes)
    if "powers" not in data:
        return sheet
    implied = {
        power.slug
        for power in known_powers(rules, sheet)
        if comes_with_dots(rules, power) and not sheet.rating(f"power:{power.slug}")
    }
    powers = dict.fromkeys(sheet.of_kind("power"), 0) | dict.fromkeys(
        {*data["powers"]} - implied, 1
    )
    return sheet.with_ratings({f"power:{slug}": held for slug, held in powers.items()})


def _trait(rules: Rules, kind: str, name: str) -> str:
    return named_trait(kind, name) if kind in rules.ruleset.named_kinds else f"{kind}:{name}"


def own_fields(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key in FIELDS}


def levels(data: dict[str, Any]) -> dict[str, int]:
    return {key: value for key, value in data.items() if key in TRACKERS}


@contextmanager
def faults_by_field() -> Iterator[None]:
    """Services name the trait at fault; a program needs the field that it sent."""
    fields = {kind: field for field, kind in RATED.items()} | {"power": "powers"}
    try:
        yield
    except ValidationError as error:
        by_field: dict[str, list[ValidationError]] = {}
        for key, faults in error.update_error_dict({}).items():
            by_field.setdefault(fields.get(kind_of(key), key), []).extend(faults)
        raise ValidationError(by_field) from None

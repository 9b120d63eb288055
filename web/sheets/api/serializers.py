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
from characters.models.character import named_trait
from characters.queries import story
from characters.queries.roster import domitor_for
from characters.services.sheets import FIELDS, editable_fields
from chronicles.core.dates import check_year
from chronicles.models import Member, Role
from rulebook.character.sheet import (
    BARE_TRAITS,
    IDENTITY,
    Sheet,
    comes_with_dots,
    kind_of,
    known_powers,
    slug_of,
)
from rulebook.rulesets.rules import Rules
from rulebook.story.boons import MAX_STATUS, MAX_TITLE
from web.common.serializers import Prose, Reason, Ref, Serializer, Xp
from web.sheets.forms.editing import check_lines
from web.sheets.forms.sheet import player_named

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
    "advantages": "advantage",
    "disadvantages": "disadvantage",
    "loresheets": "loresheet",
    "coils": "coil",
    "scales": "scale",
    "banes": "bane",
}
AT_COURT = ("court_status", "titles", "declared_clan")
ALIVE = {"died_on": None, "cause_of_death": "", "death_confirmed": False}
TRACKERS = ("health", "willpower", "hunger", "vitae", "stains", "damage")


def _number(most: int) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=most, required=False)


def _rated() -> s.DictField:
    return s.DictField(child=_number(10), required=False, help_text="{slug: dots}")


def _line() -> s.CharField:
    return s.CharField(required=False, allow_blank=True, max_length=story.MAX_LENGTH)


def _lines() -> s.ListField:
    return s.ListField(child=_line(), required=False, max_length=100, validators=[check_lines])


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
    visitor = s.BooleanField(required=False, help_text="No XP here, and outside the audit.")
    court_status = _number(MAX_STATUS)
    titles = s.ListField(child=s.CharField(max_length=MAX_TITLE), required=False)
    declared_clan = OptionalSlug()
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
    advantages = _rated()
    disadvantages = _rated()
    loresheets = _rated()
    coils = _rated()
    scales = _rated()
    banes = _rated()
    predator_type = OptionalSlug()
    sect = OptionalSlug()
    covenant = OptionalSlug()
    mask = OptionalSlug()
    dirge = OptionalSlug()
    mystery = OptionalSlug()
    domitor = Ref(models.Character.objects.visible_to, required=False, allow_null=True)
    powers = s.ListField(child=s.CharField(max_length=80), required=False, max_length=500)
    health = _number(100)
    willpower = _number(100)
    hunger = _number(5)
    vitae = _number(100)
    stains = _number(10)
    damage = s.DictField(child=_number(100), required=False, help_text="{kind: boxes}")
    details = s.DictField(
        child=s.CharField(max_length=story.MAX_LENGTH, allow_blank=True),
        required=False,
        help_text="{label: text} for what has no field. A label such as “Sire” goes to its field.",
    )
    signs = s.ListField(child=s.CharField(max_length=2000), required=False)
    public_notes = Prose()
    notes = Prose()
    storyteller_notes = Prose()

    def get_fields(self) -> dict[str, Any]:
        told = {part: _lines() if part in story.LISTS else _line() for part in story.STORY_NAMES}
        return super().get_fields() | told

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
    override = Reason(required=False, allow_blank=True, help_text="For one's own `court_status`.")
    version = s.CharField(required=False, help_text="As last read. If it is stale: 409.")
    status = s.ChoiceField(["active", "retired", "dead"], required=False)
    died_on = s.DateField(required=False, allow_null=True, validators=[check_year])
    cause_of_death = Reason(required=False, allow_blank=True, help_text="Her player can read it.")
    death_confirmed = s.BooleanField(
        required=False, help_text="As last read. Unless false, `status: dead` confirms a death."
    )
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
    """Another player gets `id`, `name`, `public_notes`, and any of these that she has:
    `portrait`, `court_status`, `titles`, `declared_clan`.
    A domitor's player also gets the sheet, without its notes and XP.
    A narrator who moves a tracker gets the trackers, and nothing else of the sheet.
    """

    id = s.UUIDField()
    status = s.ChoiceField(models.Status.values, required=False)
    ownership = s.ChoiceField(models.Ownership.values, required=False)
    awaits = s.CharField(required=False, allow_null=True, help_text="Who has yet to claim it.")
    portrait = s.UUIDField(required=False, help_text="It changes with the picture.")
    unplaced = s.DictField(required=False, help_text="{loresheet level: free dots left}")
    died_on = s.DateField(required=False, allow_null=True)
    cause_of_death = s.CharField(required=False, allow_blank=True)
    death_confirmed = s.BooleanField(required=False)
    predecessor = s.UUIDField(required=False, allow_null=True)
    rewrite_of = s.UUIDField(required=False, allow_null=True)
    tally = s.IntegerField(required=False, help_text="Rouse checks that wait for a throw.")
    xp = Balance(required=False)
    version = s.CharField(required=False)

    def to_representation(self, facts: dict[str, Any]) -> dict[str, Any]:
        """Only the fields that `facts` has, which for most readers are a few of the eighty."""
        return {
            name: None if facts[name] is None else field.to_representation(facts[name])
            for name, field in self.fields.items()
            if name in facts
        }


def version(member: Member, character: models.Character) -> str:
    """Covers only what this member can see, or it would betray a storyteller's note."""
    own = vars(character) | {"player": str(character.player_id or "")}
    own["domitor"] = getattr(domitor_for(member, character), "pk", None)
    fields = [
        own[key] for key in (*editable_fields(member, character), *story.STORY_NAMES, "details")
    ]
    facts = [sorted(x.items()) if isinstance(x, dict) else x for x in (*fields, character.traits)]
    facts += [character.sheet.value(key) for key in IDENTITY]
    return salted_hmac("character", repr(facts), algorithm="sha256").hexdigest()[:20]


def sheet_facts(rules: Rules, sheet: Sheet) -> dict[str, Any]:
    return {
        **{key: sheet.value(key) or None for key in IDENTITY},
        **{trait: sheet.rating(trait) for trait in BARE_TRAITS},
        **{field: dict(sorted(sheet.of_kind(kind).items())) for field, kind in RATED.items()},
        **{x: sheet.choice(x) or None for x in story.CHOICE_NAMES},
        "unplaced": sheet.of_kind("unplaced"),
        "powers": [power.slug for power in known_powers(rules, sheet)],
    }


def death_facts(character: models.Character) -> dict[str, Any]:
    if not character.is_dead:
        return ALIVE
    return {x: getattr(character, x) for x in ALIVE}


def _trackers(member: Member, character: models.Character, boxes: int) -> dict[str, Any]:
    return {
        **{tracker.slug: level for tracker, level in character.levels(member.rules, boxes).items()},
        "damage": character.wounds(member.rules, boxes).damage,
        "tally": character.trackers.get("tally", 0),
    }


def facts(member: Member, character: models.Character, xp: Any, boxes: int) -> dict[str, Any]:
    """`boxes` is her whole Health, as the member may know it."""
    public = character.public
    found: dict[str, Any] = {
        "id": public.id,
        "name": public.name,
        "public_notes": public.public_notes,
    }
    if public.portrait_id:
        found["portrait"] = public.portrait_id
    at_court = {key: getattr(public, key) for key in AT_COURT}
    if not character.is_readable_by(member):
        return found | {key: x for key, x in at_court.items() if x}
    if member.narration:
        return found | _trackers(member, character, boxes) | {"status": character.status}
    found |= {
        **at_court,
        **sheet_facts(member.rules, character.sheet),
        **story.story_of(character),
        **{key: getattr(character, key) for key in ("status", "details", "signs")},
        "domitor": domitor_for(member, character),
    }
    if not character.is_open_to(member):
        return found
    secret = {"storyteller_notes": character.storyteller_notes} if member.is_storyteller else {}
    return {
        **found,
        **secret,
        **death_facts(character),
        **_trackers(member, character, boxes),
        **{key: getattr(character, f"{key}_id") for key in ("predecessor", "rewrite_of")},
        "listed": character.listed,
        "visitor": character.visitor,
        "notes": character.notes,
        "ownership": character.ownership,
        "player": character.player if character.ownership == models.Ownership.PLAYED else None,
        "awaits": character.player if character.ownership == models.Ownership.UNCLAIMED else None,
        "xp": xp,
        "version": version(member, character),
    }


def news(member: Member, character: models.Character, data: dict[str, Any]) -> dict[str, Any]:
    """Without the fields that the member may not change, and has only sent back."""
    read: dict[str, Any] = {**story.story_of(character)}
    read |= {"domitor": domitor_for(member, character), "visitor": character.visitor}
    return {key: x for key, x in data.items() if key not in read or x != read[key]}


def edited_sheet(rules: Rules, sheet: Sheet, data: dict[str, Any]) -> Sheet:
    changes = {key: [None, data[key]] for key in (*IDENTITY, *BARE_TRAITS) if key in data}
    for field, kind in RATED.items():
        changes |= {_trait(rules, kind, x): [None, n] for x, n in data.get(field, {}).items()}
    sheet = sheet.after(changes)
    for kind in story.CHOICE_NAMES.keys() & data.keys():
        entry = rules.traits.entry(trait := named_trait(kind, data[kind]))
        sheet = sheet.with_choice(kind, entry.slug if entry else slug_of(trait))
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


def levels(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key in TRACKERS}


@contextmanager
def faults_by_field() -> Iterator[None]:
    """Services name the trait at fault; a program needs the field that it sent."""
    fields = {kind: field for field, kind in RATED.items()} | {"power": "powers"}
    fields |= {kind: kind for kind in story.CHOICE_NAMES}
    try:
        yield
    except ValidationError as error:
        by_field: dict[str, list[ValidationError]] = {}
        for key, faults in error.update_error_dict({}).items():
            by_field.setdefault(fields.get(kind_of(key), key), []).extend(faults)
        raise ValidationError(by_field) from None

"""Fields that several of game night's routes share."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers as s

from characters.models import Character
from chronicles.core.services import parse
from rulebook.core.dice import Part, Roll
from rulebook.play import clash
from rulebook.play.challenges import THROWS
from rulebook.rulesets.durations import DURATION
from web.common.serializers import Serializer


class Term(Serializer):
    name = s.CharField()
    dice = s.IntegerField()


def pool_facts(parts: Iterable[Part]) -> dict[str, Any]:
    parts = list(parts)
    return {"parts": parts, "pool": sum(part.dice for part in parts) if parts else None}


def roll_facts(roll: Roll | None) -> dict[str, Any]:
    return roll._asdict() if roll else {"dice": None, "successes": None}


class Pooled(Serializer):
    pool = s.IntegerField(allow_null=True, help_text="0 or less rolls a chance die.")
    parts = Term(many=True)


class Thrown(Serializer):
    dice = s.ListField(
        child=s.IntegerField(), allow_null=True, help_text="Each die is followed by its rerolls."
    )
    successes = s.IntegerField(allow_null=True)


class Basis(Serializer):
    """What a power outside the catalogue rolls in a clash. Give one of the three."""

    dots = s.IntegerField(required=False, min_value=0, max_value=10)
    trait = s.CharField(required=False, max_length=80)
    resistance = s.BooleanField(required=False)

    def validate(self, attrs: dict[str, Any]) -> clash.Basis:
        try:
            return parse(clash.Basis, {k: v for k, v in attrs.items() if v is not False})
        except ValidationError as error:
            raise s.ValidationError(error.messages) from None


def duration() -> s.RegexField:
    return s.RegexField(DURATION, required=False, help_text="By default, the power’s.")


def successes(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=200, **options)


def modifier() -> s.IntegerField:
    return s.IntegerField(required=False, min_value=-60, max_value=60, help_text="Extra dice.")


def specialty() -> s.BooleanField:
    return s.BooleanField(required=False, help_text="In `requiem`: a Specialty fits, for one die.")


def again() -> s.ChoiceField:
    text = "In `requiem`: dice that show this or more roll again. For storytellers."
    return s.ChoiceField((8, 9, 10), required=False, help_text=text)


def rote() -> s.BooleanField:
    text = "In `requiem`: each die that fails is rolled once more. For storytellers."
    return s.BooleanField(required=False, help_text=text)


def throw() -> s.ChoiceField:
    return s.ChoiceField(THROWS, required=False, help_text="In `lotn`, for the one who starts it.")


def difficulty() -> s.IntegerField:
    text = "In `lotn`, in place of a defender’s pool."
    return s.IntegerField(required=False, min_value=0, max_value=60, help_text=text)


def ticks() -> s.ListField:
    """Slugs of what only the table knows."""
    child = s.CharField(max_length=80)
    return s.ListField(child=child, required=False, max_length=20, help_text="From a preview.")


class Tick(Serializer):
    slug = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    source = s.CharField(help_text="The power, Condition or item that asks.")  # type: ignore[assignment]
    kind = s.CharField(help_text="Of one source’s `choice`s one counts, by default the first.")


class Befallen(Serializer):
    character = s.UUIDField()
    lines = s.ListField(child=s.CharField())


def change_facts(changes: Iterable[tuple[Character, list[str]]]) -> list[dict[str, Any]]:
    return [{"character": who.pk, "lines": lines} for who, lines in changes]

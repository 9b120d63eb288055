"""The kinds of record that a phone makes, and the facts of each."""

from typing import Annotated, Any, Literal
from uuid import UUID

import pydantic
from pydantic import Field

from rulebook.core.value import Value
from rulebook.play.clash import MAX_CONTESTANTS
from rulebook.play.using import MAX_WORDS
from story.models import boons

MAX_TAP_WORDS = 200
MAX_NOTE = 2000  # characters
Slug = Annotated[str, Field(min_length=1, max_length=80)]
Slugs = Annotated[list[Slug], Field(max_length=20)]
Ids = Annotated[list[UUID], Field(max_length=50)]
Count = Annotated[int, Field(ge=0, le=200)]
Dice = Annotated[int, Field(ge=-60, le=60)]


class Facts(Value):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """As everywhere in the API, null means that it is left out."""
        if isinstance(given, dict):
            return {name: x for name, x in given.items() if x is not None}
        return given

    @property
    def parties(self) -> list[UUID]:
        """The characters whom it names."""
        raise NotImplementedError


class OfOne(Facts):
    character: UUID

    @property
    def parties(self) -> list[UUID]:
        return [self.character]


class CheckIn(OfOne):
    game: UUID


class Paid(OfOne):
    game: UUID
    paid: bool = True


class Wound(OfOne):
    amount: int = Field(ge=1, le=100)
    kind: Slug


class Tracker(OfOne):
    tracker: Slug
    step: int = Field(ge=-100, le=100)


class Condition(OfOne):
    condition: Slug


class Lift(OfOne):
    condition: Slug


class Contest(OfOne):
    """What a challenge and a power share."""

    throw: Literal["win", "tie", "loss"] | None = None
    succeeded: bool | None = None
    successes: Count | None = None
    difficulty: Annotated[int, Field(ge=0, le=60)] | None = None
    modifier: Dice = 0
    target_modifier: Dice = 0
    spend_willpower: bool = False
    specialty: bool = False
    ticks: Slugs = []


class Challenge(Contest):
    target: UUID | None = None
    attack: str = Field("", max_length=20)
    item: UUID | None = None
    weapon: Slug | None = None
    traits: Slugs = []
    against: Slugs = []
    frenzy: bool = False
    target_successes: Count | None = None

    @property
    def parties(self) -> list[UUID]:
        return [x for x in (self.character, self.target) if x]


class Power(Contest):
    power: Slug
    targets: Ids = []
    relenting: Ids = []
    resisting: Ids = []
    rouse_failures: Count | None = None
    vitae: Count | None = None
    willpower: Count | None = None
    words: str = Field("", max_length=MAX_WORDS)
    body_location: str = Field("", max_length=200)
    openly: bool = False
    had_attention: bool = True  # it was decided at the table

    @property
    def parties(self) -> list[UUID]:
        return [self.character, *self.targets]


class Contestant(OfOne):
    power: Slug
    willpower: bool = False


class Clash(Facts):
    contestants: list[Contestant] = Field(min_length=2, max_length=MAX_CONTESTANTS)
    winner: UUID

    @property
    def parties(self) -> list[UUID]:
        return [x.character for x in self.contestants]


class Boon(Facts):
    creditor: UUID
    debtor: UUID
    level: boons.Boon.Level
    reason: str = Field("", max_length=500)
    secret: bool = False

    @property
    def parties(self) -> list[UUID]:
        return [self.creditor, self.debtor]


class Note(Facts):
    text: str = Field(min_length=1, max_length=MAX_NOTE)
    character: UUID | None = None

    @property
    def parties(self) -> list[UUID]:
        return [self.character] if self.character else []


class Action(OfOne):
    text: str = Field(max_length=20_000)


class Tap(Facts):
    """A button's words. It came too late to be pressed, and a storyteller can only read it."""

    words: str = Field("", max_length=MAX_TAP_WORDS)
    characters: Ids = []

    @property
    def parties(self) -> list[UUID]:
        return self.characters


# These are deeds of the night: what comes of each depends on what came before it.
DEEDS: dict[str, type[Facts]] = {
    "wound": Wound,
    "tracker": Tracker,
    "condition": Condition,
    "lift": Lift,
    "challenge": Challenge,
    "power": Power,
    "clash": Clash,
    "tap": Tap,
}
KINDS: dict[str, type[Facts]] = {
    "check-in": CheckIn,
    "paid": Paid,
    **DEEDS,
    "boon": Boon,
    "note": Note,
    "action": Action,
}

"""What a chronicle may set for itself."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer, model_validator

from rulebook.core import xp
from rulebook.core.value import Value
from rulebook.core.words import _

Amount = Annotated[
    Decimal,
    Field(ge=0, le=1000, decimal_places=2),
    PlainSerializer(lambda amount: xp.number(xp.hundredths(amount)), when_used="json"),
]


class HouseRules(Value):
    prices: dict[str, Amount] = Field(default_factory=dict)  # laid over the ruleset's
    actions: Annotated[int, Field(ge=0, le=99)] = 3
    action_kinds: Annotated[
        tuple[Annotated[str, Field(min_length=1, max_length=40)], ...], Field(max_length=30)
    ] = ("Feed", "Investigate", "Influence", "Patrol", "Build")
    lesson_is_extra_action: bool = True
    signature_needs_teacher: bool = True
    amalgam_slot: Literal["listed", "either"] = "listed"  # whose dot can bring an amalgam
    starting_xp: Amount | None = None  # in place of the ruleset's
    monthly_xp_cap: Amount | None = None
    boundary_miles: Annotated[float, Field(gt=0, le=25_000)] | None = None
    dawn_hour: Annotated[int, Field(ge=0, le=23)] = 6  # where there is no sunrise to go by
    rouse_success_chance: Annotated[float, Field(ge=0, le=1)] = 2 / 3
    tally_rouse_checks: bool = False  # in combat, for one throw at the turn's end
    tally_lost_on_tie: Annotated[int, Field(ge=1, le=20)] = 3  # from this many checks
    equal_pools: Literal["defender", "attacker"] = "defender"
    critical: Literal["double", "higher", "never"] = "double"
    clash_by: Literal["dice", "throw"] = "dice"
    frenzy_difficulty: Annotated[int, Field(ge=0, le=20)] = 3
    lowest_generation: Annotated[int, Field(ge=1, le=16)] = 9  # of a new character
    highest_generation: Annotated[int, Field(ge=1, le=16)] = 16
    ready_made: bool = True  # a player with no character may take one, with no approval
    carry_over: Annotated[float, Field(ge=0, le=1)] = 0  # the share of a dead character's XP

    @model_validator(mode="after")
    def check_generations(self) -> Self:
        if self.lowest_generation > self.highest_generation:
            raise ValueError(_("The lowest generation cannot be above the highest."))
        return self

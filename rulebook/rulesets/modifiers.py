"""What a power, Discipline, merit, bane, Condition or item does, as data.

A *modifier* changes a figure while its source holds. An *outcome* happens once.
"""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rulebook.core.value import Value
from rulebook.core.words import _
from rulebook.rulesets.durations import Duration

MAX_EACH = 20  # modifiers, or outcomes, of one entry

Amount = Annotated[int, Field(ge=-20, le=20)]
Points = Annotated[int, Field(ge=0, le=20)]
Word = Annotated[str, Field(pattern=r"^([a-z0-9][a-z0-9_-]*)?$", max_length=80)]
Circumstances = Annotated[tuple[Word, ...], Field(max_length=20)]
Label = Annotated[str, Field(max_length=80)]

# These take an amount. `sentences.figures` says what each means.
Number = Literal[
    "pool",
    "other-pool",
    "stand-in",
    "again",
    "defence",
    "difficulty",
    "critical",
    "initiative",
    "health",
    "size",
    "wound-penalty",
    "injured-boxes",
    "potency",
    "damage",
    "most-damage",
    "piercing",
    "armour",
    "ballistic",
    "aggravated-eased",
    "damage-taken",
    "most-damage-taken",
    "hunger-taken",
    "mending",
    "mending-checks",
    "feeding",
]
# These hold or do not.
Switch = Literal[
    "immunity",
    "succeeds",
    "fails",
    "always-critical",
    "never-critical",
    "no-again",
    "rote",
    "no-defence",
    "half-defence",
    "defended",
    "lethal",
    "aggravated",
    "never-aggravated",
    "ignores-armour",
    "free-surge",
    "reminder",
]
Figure = Literal[Number, Switch]
# What she can be immune to, besides a Condition.
HARMS = ("damage", "wounds")
# What `dots` can name, besides a trait. `own` is the rating of the merit or Discipline itself.
MEASURES = ("own", "potency", "surge", "bane-severity", "successes")
Moment = Literal["works", "challenge", "turn", "rouse", "feed", "end"]


class Clause(Value):
    """Whom it falls on, how much, and in what circumstances."""

    on: Literal["user", "target"] = "user"  # a merit's or an item's user is whoever has it
    dots: Word = ""  # a trait of the user's, whose rating is added to the amount
    times: Annotated[float, Field(ge=-5, le=5)] = 1  # that rating; a fraction rounds away from 0
    when: Circumstances = ()
    unless: Circumstances = ()

    # Only if somebody ticks it in play, each as the words that the ruling shows.
    tick: Label = ""  # it counts if this is ticked
    unless_tick: Label = ""
    choice: Label = ""  # of an entry's choices, one counts
    option: Label = ""  # ticked as the power is used, and then holds while it lasts


class Modifier(Clause):
    changes: Figure
    by: Amount = 0
    to: Word = ""  # of an immunity: a Condition, or one of `HARMS`
    remark: Annotated[str, Field(max_length=200)] = ""  # of a reminder

    @model_validator(mode="after")
    def check_complete(self) -> Self:
        if (self.changes == "immunity") != bool(self.to):
            raise ValueError(_("Say what an immunity is to, and leave that empty otherwise."))
        if self.changes == "potency" and self.dots in MEASURES[1:]:
            raise ValueError(_("Blood Potency cannot go by itself."))
        if self.changes == "again" and (self.dots or self.by not in (8, 9)):
            raise ValueError(_("Dice roll again from 8 or from 9."))
        if self.changes == "stand-in" and (self.by or self.dots in ("", *MEASURES)):
            raise ValueError(_("Choose the Attribute or Skill that stands in, and no number."))
        if (self.changes == "reminder") != bool(self.remark):
            raise ValueError(_("Give a reminder its words, and leave them empty otherwise."))
        return self

    @property
    def takes_amount(self) -> bool:
        return self.changes in get_args(Number)


class Outcome(Clause):
    """`dots` is added to its damage. In a challenge, the target is whoever is on the other side."""

    at: Moment = "works"
    damage: Points = 0
    heal: Points = 0
    heal_dots: Word = ""  # as `dots`, for healing
    # Of either. By default the lightest. `same` is the kind that she took, and `vitae` is no wound.
    kind: Word = ""
    hunger: Amount = 0
    hunger_to: Annotated[int, Field(ge=0, le=5)] | None = None
    vitae: Amount = 0
    willpower: Amount = 0
    stains: Amount = 0
    humanity: Annotated[int, Field(ge=-1, le=1)] = 0
    rouse_checks: Annotated[int, Field(ge=0, le=5)] = 0
    condition: Word = ""
    duration: Duration | None = None  # the Condition's own. Otherwise it ends with the power
    lifts: Word = ""

    @model_validator(mode="after")
    def check_complete(self) -> Self:
        figures = (self.hunger, self.vitae, self.willpower, self.stains, self.humanity)
        others = (self.damage, self.heal, self.rouse_checks, self.condition, self.lifts)
        if not any((*figures, *others, self.hunger_to is not None, self.dots, self.heal_dots)):
            raise ValueError(_("Say what happens."))
        if (self.damage or self.dots) and (self.heal or self.heal_dots):
            raise ValueError(_("Add damage and healing separately."))
        if self.duration and not self.condition:
            raise ValueError(_("Only a Condition has a duration."))
        return self


Modifiers = Annotated[tuple[Modifier, ...], Field(max_length=MAX_EACH)]
Outcomes = Annotated[tuple[Outcome, ...], Field(max_length=MAX_EACH)]

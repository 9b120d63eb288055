"""Clans, Disciplines, powers, listed traits, Conditions and gear, as shipped or a chronicle's."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rulebook.core.value import Value
from rulebook.core.words import _, slugify
from rulebook.rulesets.durations import Duration
from rulebook.rulesets.modifiers import Modifiers, Outcomes

MAX_SUMMARY = 160

Summary = Annotated[str, Field(max_length=MAX_SUMMARY)]
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=80)]
Name = Annotated[str, Field(min_length=1, max_length=80)]
ANY_AMOUNT = 75  # the most Vitae that a vampire holds
Points = Annotated[int, Field(ge=0, le=ANY_AMOUNT)]
Action = Literal["none", "simple", "standard", "simple+standard"]
Availability = Literal["open", "restricted", "banned"]
DisciplineType = Literal["mental", "social", "physical"]
Short = Annotated[str, Field(max_length=200)]
Lines = Annotated[tuple[Annotated[Short, Field(min_length=1)], ...], Field(max_length=10)]
Mark = Literal["gaze", "transformative", "obscuring", "out-of-body", "far-sight"]
NatureName = Literal[
    "command", "memory", "hiding", "mask", "sense", "reading", "compelling", "harmful", "weapon"
]


class Listing(Value):
    slug: Slug
    name: Name
    shipped_summary: Summary = ""  # in English
    own_summary: Summary = ""  # the chronicle's, in its place
    notes: Annotated[str, Field(max_length=4000)] = ""
    retired: bool = False  # stays on the sheets that have it, but cannot be learned
    availability: Availability = "open"
    page: Annotated[str, Field(max_length=40)] = ""  # in the chronicle's own book
    modifiers: Modifiers = ()
    outcomes: Outcomes = ()

    @model_validator(mode="before")
    @classmethod
    def read_summary(cls, facts: Any) -> Any:
        """A `summary` that is blank, or is the shipped one sent back, is not the chronicle's."""
        if not isinstance(facts, dict) or not isinstance(facts.get("summary"), str):
            return facts
        facts = dict(facts)
        line = " ".join(facts.pop("summary").split())
        shipped = facts.get("shipped_summary")
        is_shipped = shipped and line in (shipped, _(shipped))
        return facts | {"own_summary": "" if is_shipped else line}

    @property
    def summary(self) -> str:
        """One line for a newcomer. Ours is translated, and a chronicle's stays as it was typed."""
        return self.own_summary or (self.shipped_summary and _(self.shipped_summary))

    @property
    def label(self) -> str:
        """Its name on a screen."""
        return self.name

    @property
    def key(self) -> str:
        return self.slug

    @property
    def is_offered(self) -> bool:
        return not self.retired and self.availability != "banned"


class Clan(Listing):
    disciplines: Annotated[tuple[Slug, ...], Field(max_length=5)] = ()
    blood: Literal["clan", "caitiff", "thin"] = "clan"
    bane: Short = ""
    compulsion: Short = ""
    favoured: Annotated[tuple[Slug, ...], Field(max_length=9)] = ()  # Attributes


class Discipline(Listing):
    type: DisciplineType = "mental"
    masquerade_risk: Annotated[str, Field(max_length=40)] = ""
    resonance: str = "variable"  # accepts any
    needs_teacher: bool = False  # for the first dot, out-of-clan
    stains: bool = False  # a failed Rouse check for it adds one
    price: Literal["alchemy", "sorcery"] | None = None  # the same whatever the clan
    rites: Literal["ritual", "ceremony", "rite"] | None = None


class Dots(Value):
    discipline: Slug
    dots: Annotated[int, Field(ge=1, le=5)]


class Power(Listing):
    kind: Literal["power", "devotion", "rite"] = "power"
    discipline: Slug | None = None  # a Devotion has none
    level: Annotated[int, Field(ge=1, le=5)] = 1
    amalgam: Dots | None = None
    # Each inner tuple is a choice, and one of every choice is needed.
    prerequisite_powers: Annotated[
        tuple[Annotated[tuple[Slug, ...], Field(min_length=1, max_length=4)], ...],
        Field(max_length=3),
    ] = ()
    prerequisite_dots: Annotated[
        tuple[Annotated[tuple[Dots, ...], Field(min_length=1, max_length=3)], ...],
        Field(max_length=4),
    ] = ()
    xp: Annotated[int, Field(ge=0, le=1000)] = 0  # a Devotion's price

    action: Action | None = None
    rouse_checks: Annotated[int, Field(ge=0, le=5)] = 0
    optional_rouse_checks: Annotated[int, Field(ge=0, le=5)] = 0  # for some of its uses
    stains: Annotated[int, Field(ge=0, le=5)] = 0
    remark: Short = ""  # where its cost or duration varies
    type: DisciplineType | None = None  # where it is not its Discipline's
    vitae: tuple[Points, Points] = (0, 0)  # least and most; chosen on activation
    willpower: tuple[Points, Points] = (0, 0)

    # Its challenge, as a list of traits. With none, and no `attribute`, it simply works.
    traits: Annotated[tuple[Slug, ...], Field(max_length=4)] = ()
    against: Annotated[tuple[Slug, ...], Field(max_length=4)] = ()
    attack: Slug | None = None  # the Skill, where both pools are an ordinary attack's
    difficulty: Annotated[int, Field(ge=0, le=20)] | None = None
    harder_by: Slug | None = None  # one of the user's own traits
    challenge_remark: Short = ""

    # Or as a roll that adds the dots of its Discipline.
    attribute: Slug | None = None
    skill: Slug | None = None
    pool_disciplines: tuple[Slug, ...] = ()  # where the pool does not add `discipline`
    pool_takes: Literal["higher", "lower"] = "higher"
    opposition: Literal["contested", "resisted"] | None = None
    opposed_attribute: Slug | None = None
    target_successes: Annotated[int, Field(ge=0, le=100)] = 0

    duration: Duration | None = None
    words: Annotated[str, Field(max_length=40)] = ""  # what its words are called, if it has any
    marks: tuple[Mark, ...] = ()
    natures: Annotated[tuple[NatureName, ...], Field(max_length=9)] | None = None  # or as shipped

    @model_validator(mode="after")
    def check_consistent(self) -> Self:
        if self.kind == "devotion" and not self.prerequisite_dots:
            raise ValueError(_("A Devotion needs prerequisite dots."))
        if self.kind != "devotion" and not self.discipline:
            raise ValueError(_("Choose the Discipline that this belongs to."))
        if self.amalgam and self.amalgam.discipline == self.discipline:
            raise ValueError(_("An amalgam needs a second, different Discipline."))
        if self.opposition and not self.opposed_attribute:
            raise ValueError(_("Choose the Attribute that opposes this power."))
        if (self.against or self.attack) and not self.traits:
            raise ValueError(_("Choose the user’s traits too."))
        if self.vitae[0] > self.vitae[1] or self.willpower[0] > self.willpower[1]:
            raise ValueError(_("The least cost cannot be more than the most."))
        return self

    @property
    def disciplines(self) -> tuple[str, ...]:
        """Every Discipline that it belongs to: two for an amalgam, a Devotion's prerequisites."""
        named = [self.discipline, self.amalgam and self.amalgam.discipline]
        named += [option.discipline for choice in self.prerequisite_dots for option in choice]
        return tuple(dict.fromkeys(slug for slug in named if slug))


class Trait(Listing):
    """An entry of any other list: a merit, a ritual, a predator type, a sphere…

    Prerequisites, exclusions and grants are lines that `rulebook.character.needs` reads.
    """

    kind: Slug
    category: Annotated[str, Field(max_length=80)] = ""  # an advantage's Background, and so on
    dots: Annotated[
        tuple[Annotated[int, Field(ge=1, le=5)], ...], Field(min_length=1, max_length=5)
    ] = (1,)
    repeatable: bool = False
    needs_sphere: bool = False
    labelled: bool = False  # it may say what it is about, though it is held only once
    prerequisites: Lines = ()
    excludes: Lines = ()
    grants: Lines = ()
    figures: Short = ""
    figures_by_dots: Lines = ()  # the same for each of `dots` alone, which is what a sheet shows
    humanity: Annotated[int, Field(ge=-3, le=3)] = 0
    max_potency: Annotated[int, Field(ge=0, le=10)] = 0
    free_advantages: Annotated[tuple[Points, ...], Field(max_length=5)] = ()  # by its dots
    levels: Lines = ()  # what each dot is called
    also: Annotated[tuple[Slug, ...], Field(max_length=10)] = ()  # other spellings

    @model_validator(mode="after")
    def check_consistent(self) -> Self:
        if len(self.key) > 80:
            raise ValueError(_("Give it a shorter name."))
        if list(self.dots) != sorted(set(self.dots)):
            raise ValueError(_("Give each rating once, from the lowest up."))
        return self

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.slug}"

    @property
    def takes_label(self) -> bool:
        return self.repeatable or self.needs_sphere or self.labelled


class Condition(Listing):
    """One that does something. Any other name can be given as a Condition too."""

    unnoticed: bool = False  # by its bearer, unless she knows of the power that gave it


class Gear(Listing):
    """A weapon, an armour, or in Laws of the Night a quality of an item."""

    attacks: Annotated[tuple[Slug, ...], Field(max_length=4)] = ()  # with none, it is worn

    @property
    def armour(self) -> int:
        return sum(x.by for x in self.modifiers if x.changes == "armour")


class Term(Listing):
    """A word of the game, an Attribute or a Skill. It has only a name and a summary."""

    @property
    def label(self) -> str:
        is_ours = self.shipped_summary and slugify(self.name) == self.slug
        return _(self.name) if is_ours else self.name


class Creature(Value):
    slug: Slug
    name: Name
    potency: str = ""  # what it calls its Blood Potency; a mortal has none
    fuel: str = ""
    mortal: bool = False

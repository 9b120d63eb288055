"""One side of a challenge: her traits, and all that is in force on her, term by term."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rulebook.character.sheet import Sheet
from rulebook.character.trackers import trackers, wounds
from rulebook.core.dice import Part, size
from rulebook.core.words import _, title
from rulebook.play import harm
from rulebook.play.clash import find_trait, rated
from rulebook.rulesets.rules import Rules
from rulebook.rulesets.tables import Bonus

UNSKILLED_MENTAL = -3
UNSKILLED = -1
SURGE = "blood-surge"  # a Condition, which the next challenge that counts it ends


@dataclass(frozen=True)
class State:
    """How a character stands, apart from her sheet."""

    counters: Mapping[str, int] = field(default_factory=dict)  # as they are stored
    conditions: Collection[str] = ()
    powers: Collection[str] = ()  # in force on her
    worn: Collection[str] = ()  # gear


@dataclass(frozen=True)
class Pool:
    parts: list[Part] = field(default_factory=list)
    bonuses: Sequence[tuple[str, Bonus]] = ()  # all that apply, each with the name of its source

    @property
    def size(self) -> int:
        return size(self.parts)

    @property
    def reminders(self) -> list[str]:
        return [f"{name}: {bonus.remark}" for name, bonus in self.bonuses if bonus.remark]

    @property
    def surged(self) -> bool:
        return any(bonus.surge for _name, bonus in self.bonuses)

    def sum_of(self, figure: str) -> int:
        return sum(getattr(bonus, figure) for _name, bonus in self.bonuses)


def term(rules: Rules, sheet: Sheet, slug: str) -> Part:
    part = rated(rules, sheet, find_trait(rules, sheet, slug) or slug)
    if part.dice or not (rules.ruleset.rolls_dice and slug in rules.ruleset.skill_slugs):
        return part
    penalty = UNSKILLED_MENTAL if slug in rules.ruleset.skills["mental"] else UNSKILLED
    return Part(_("Unskilled (%(skill)s)") % {"skill": part.name}, penalty)


def terms(rules: Rules, sheet: Sheet, slugs: Iterable[str]) -> list[Part]:
    return [term(rules, sheet, slug) for slug in slugs]


def willpower(rules: Rules, sheet: Sheet, state: State) -> int:
    most = trackers(rules, sheet)["willpower"].maximum
    return min(state.counters.get("willpower", most), most)


def _sources(
    rules: Rules, sheet: Sheet, state: State, wielded: Collection[str]
) -> Iterator[tuple[str, Sequence[Bonus]]]:
    tables = rules.tables
    conditions = {*state.conditions}
    if state.counters.get("willpower") == 0:
        conditions.add("impaired")
    yield from ((title(x), each) for x, each in tables.conditions.items() if x in conditions)
    for slug, each in tables.bonuses.items():
        power = rules.powers[slug]
        always = power.duration in ("passive", "instant") and sheet.rating(f"power:{slug}")
        if always or slug in state.powers:
            yield power.name, each
    worn = [tables.gear[x] for x in sorted({*state.worn}) if not tables.gear[x].attacks]
    best = max(worn, key=lambda x: x.armour, default=None)  # armour does not stack
    used = [x for x in worn if x is best or not x.armour] + [tables.gear[x] for x in wielded]
    yield from ((x.name, x.bonuses) for x in used)


def pool_of(
    rules: Rules,
    sheet: Sheet,
    state: State,
    base: Iterable[Part],
    tags: Iterable[str],
    modifier: int = 0,
    wielded: Collection[str] = (),
    hindered: bool = True,
) -> Pool:
    """`tags` are the words of `Bonus`. Wounds count unless she is not `hindered`."""
    known = {*tags}
    sources = _sources(rules, sheet, state, wielded)
    bonuses = [(name, x) for name, each in sources for x in each if x.applies(known)]
    extra = [
        Part(name, x.pool + sheet.dots(x.dots) + (x.surge and harm.blood(rules, sheet).surge))
        for name, x in bonuses
    ]
    penalty = harm.penalty(rules, wounds(rules, sheet, state.counters)) if hindered else 0
    extra += [Part(_("Wounds"), penalty or 0), Part(_("Modifier"), modifier)]
    return Pool([*base, *(part for part in extra if part.dice)], bonuses)

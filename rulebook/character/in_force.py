"""Which of a character's modifiers and outcomes count, in given circumstances."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from math import ceil, copysign
from typing import Literal, NamedTuple, Self, TypeVar

from rulebook.character import state as states
from rulebook.character.sheet import Sheet
from rulebook.character.state import Source, State, source_of
from rulebook.core.dice import Part
from rulebook.core.words import slugify
from rulebook.rulesets import circumstances
from rulebook.rulesets.circumstances import group_of, hold
from rulebook.rulesets.modifiers import Clause, Modifier, Outcome
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Blood, Rules

C = TypeVar("C", bound=Clause)
RESULTS = frozenset(circumstances.RESULTS)


class Tick(NamedTuple):
    """Something that only the table knows. Those with the same words are one."""

    label: str
    source: str  # its name
    kind: Literal["tick", "choice", "option"]  # of one source's choices, the first is the default

    @property
    def slug(self) -> str:
        return tick_slug(self.label)

    @property
    def words(self) -> str:
        return translated(self.label)


class Applied(NamedTuple):
    source: Source
    modifier: Modifier
    amount: int


def tick_slug(label: str) -> str:
    return slugify(label) if label.replace("’", "").isascii() and slugify(label) else label


def distinct(ticks: Iterable[Tick]) -> list[Tick]:
    found: dict[str, Tick] = {}
    for tick in ticks:
        found.setdefault(tick.slug, tick)
    return list(found.values())


def ticks_of(source: Source, clauses: Iterable[Clause]) -> Iterator[Tick]:
    for clause in clauses:
        if clause.choice:
            yield Tick(clause.choice, source.name, "choice")
        for label in filter(None, (clause.tick, clause.unless_tick)):
            yield Tick(label, source.name, "tick")


def might_hold(clause: Clause, facts: Set[str]) -> bool:
    """Whatever the result turns out to be."""
    return hold(clause.when, {*clause.unless} - RESULTS, facts | RESULTS)


def counting(clauses: Sequence[C], facts: Set[str], ticks: Collection[str]) -> list[C]:
    """Those of one source's clauses whose circumstances and ticks hold."""
    choices = [tick_slug(x.choice) for x in clauses if x.choice and might_hold(x, facts)]
    chosen = [slug for slug in choices if slug in ticks] + choices
    return [
        x
        for x in clauses
        if hold(x.when, x.unless, facts)
        and (not x.tick or tick_slug(x.tick) in ticks)
        and (not x.unless_tick or tick_slug(x.unless_tick) not in ticks)
        and (not x.choice or tick_slug(x.choice) == chosen[0])
    ]


@dataclass(frozen=True)
class InForce:
    """All that bears on one character in one situation. `facts` are its circumstances."""

    rules: Rules
    sheet: Sheet
    state: State
    sources: Sequence[Source]
    facts: Set[str] = frozenset()
    ticks: Collection[str] = ()
    successes: int = 1  # of the power that she has just used

    def given(self, *facts: str) -> Self:
        return replace(self, facts={*self.facts, *facts})

    def with_sources(self, *more: Source) -> Self:
        return replace(self, sources=[*self.sources, *more]) if more else self

    def _rating(self, source: Source, measure: str) -> int:
        if measure == "own":
            return source.rating
        if measure == "successes":
            return self.successes
        if measure == "potency":
            return self.potency
        if measure in ("surge", "bane-severity"):
            if not self.rules.ruleset.blood_potency:
                return 0
            return self.given("surge").blood.surge if measure == "surge" else self.blood.bane
        kinds = ("attribute", "skill", "discipline")
        return max(self.sheet.rating(f"{kind}:{measure}") for kind in kinds)

    def scaled(self, source: Source, measure: str, times: float) -> int:
        if not measure:
            return 0
        return int(copysign(ceil(abs(self._rating(source, measure) * times)), times))

    def of(self, *figures: str) -> list[Applied]:
        found = []
        for source in self.sources:
            if source.modifiers and not source.figures.isdisjoint(figures):
                for x in counting(source.modifiers, self.facts, self.ticks):
                    if x.changes in figures:
                        amount = x.by + self.scaled(source, x.dots, x.times)
                        found.append(Applied(source, x, amount))
        return found

    def parts(self, *figures: str) -> list[Part]:
        return [Part(x.source.name, x.amount) for x in self.of(*figures) if x.amount]

    def total(self, figure: str) -> int:
        return sum(x.amount for x in self.of(figure))

    def because(self, figure: str) -> str:
        """The name of the first source that throws a switch, if any does."""
        return next((x.source.name for x in self.of(figure)), "")

    def immunity(self, to: str) -> str:
        """Likewise."""
        return next((x.source.name for x in self.of("immunity") if x.modifier.to == to), "")

    @property
    def potency(self) -> int:
        return max(self.sheet.potency + self.total("potency"), 0)

    @property
    def blood(self) -> Blood:
        table = self.rules.ruleset.blood_potency
        return table[min(self.potency, max(table))]

    def settled(self, source: Source, outcome: Outcome) -> Outcome:
        """With its dots worked out."""
        damage = outcome.damage + self.scaled(source, outcome.dots, outcome.times)
        heal = outcome.heal + self.scaled(source, outcome.heal_dots, outcome.times)
        figures = {"damage": max(damage, 0), "heal": max(heal, 0)}
        return outcome.model_copy(update={**figures, "dots": "", "heal_dots": "", "times": 1})

    def outcomes(self, at: str) -> list[tuple[Source, Outcome]]:
        return [
            (source, self.settled(source, outcome))
            for source in self.sources
            for outcome in counting(
                [x for x in source.outcomes if x.at == at], self.facts, self.ticks
            )
        ]

    def offers(self, figures: Collection[str], harms: Collection[str] = ()) -> list[Tick]:
        """The ticks that bear on these figures, or on an immunity to these harms."""
        threats = {*harms, *states.conditions_of(self.state)}
        found: list[Tick] = []
        for source in self.sources:
            bearing = [x for x in source.modifiers if x.changes in figures or x.to in threats]
            # An outcome with an immunity's tick is its price, so it is offered with that alone.
            prices = {x.tick for x in source.modifiers if x.to}
            following = [x for x in source.outcomes if x.at == "challenge"]
            following = [x for x in following if not (x.tick and x.tick in prices)]
            clauses = [x for x in (*bearing, *following) if might_hold(x, self.facts)]
            found += ticks_of(source, clauses)
        return distinct(found)

    def awaiting_target(self, figure: str) -> list[Applied]:
        """Those that would count against some targets, where no target is given."""
        found = []
        for source in self.sources:
            for modifier in (x for x in source.modifiers if x.changes == figure):
                targets = {x for x in modifier.when if group_of(x) == "target"}
                if targets and not any(group_of(x) == "target" for x in self.facts):
                    alone = replace(self, sources=[replace(source, modifiers=[modifier])])
                    found += alone.given(*targets).of(figure)
        return found


def in_force(
    rules: Rules,
    sheet: Sheet,
    state: State,
    facts: Iterable[str] = (),
    ticks: Collection[str] = (),
    wielded: Collection[str] = (),
) -> InForce:
    """A Condition to which she is immune counts for nothing."""
    known = {*facts}
    if "frenzy" in state.conditions:
        known.add("in-frenzy")
    if state.transformed:
        known.add("transformed")
    sources = [
        *states.of_sheet(rules, sheet),
        *state.effects,
        *states.of_gear(rules, state, wielded),
        *(source_of(rules.gear[slug]) for slug in wielded),
    ]
    found = InForce(rules, sheet, state, sources, known, ticks)
    held = sorted(states.conditions_of(state) & rules.conditions.keys())
    conditions = [source_of(rules.conditions[slug]) for slug in held if not found.immunity(slug)]
    return replace(found, sources=[*conditions, *sources]) if conditions else found

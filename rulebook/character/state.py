"""How a character stands, and every source of modifiers and outcomes that she has."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rulebook.character.sheet import Sheet, kind_of, slug_of
from rulebook.rulesets.catalogue import Listing, Power
from rulebook.rulesets.modifiers import Modifier, Outcome
from rulebook.rulesets.rules import Rules

READIED = ("initiative", "defence")  # what a weapon changes while it is only in her hand


@dataclass(frozen=True)
class Source:
    slug: str
    name: str
    modifiers: Sequence[Modifier] = ()
    outcomes: Sequence[Outcome] = ()
    rating: int = 1  # of a merit or a Discipline
    effect: Hashable = None  # the id of the effect that it is
    secret: bool = False  # from her


@dataclass(frozen=True)
class State:
    """All that is not on her sheet. It is the truth, or else as much of it as she knows."""

    counters: Mapping[str, int] = field(default_factory=dict)  # as they are stored
    conditions: Collection[str] = ()
    effects: Sequence[Source] = ()  # the part of each that falls on her
    worn: Collection[str] = ()  # gear that she wears, or has ready
    transformed: bool = False


AT_REST = State()


def source_of(entry: Listing, rating: int = 1) -> Source:
    return Source(entry.slug, entry.name, entry.modifiers, entry.outcomes, rating)


def _of_known_power(power: Power) -> Source | None:
    """A passive power is always on. An instant one is used in a challenge, by its tick."""
    if power.duration not in ("passive", "instant"):
        return None
    modifiers = [x for x in power.modifiers if x.on == "user"]
    outcomes = [x for x in power.outcomes if x.at != "works"]
    if power.duration == "instant":
        modifiers = [x for x in modifiers if x.tick]
        outcomes = [x for x in outcomes if x.tick]
    return Source(power.slug, power.name, modifiers, outcomes)


def _entries_for(rules: Rules, trait: str, dots: int) -> Iterator[Listing | None]:
    kind = kind_of(trait)
    if kind == "power":
        yield rules.powers.get(slug_of(trait))
    elif kind == "discipline":
        yield rules.disciplines.get(slug_of(trait))
        if not rules.ruleset.picks_powers:
            granted = rules.powers_in_play.get(slug_of(trait), ())
            yield from (x for x in granted if x.kind == "power" and x.level <= dots)
    elif kind not in ("attribute", "skill"):
        yield rules.traits.entry(trait)


def of_sheet(rules: Rules, sheet: Sheet) -> list[Source]:
    found = {}
    if (clan := rules.clans.get(sheet.clan)) and sheet.creature == "vampire":
        found["clan"] = replace(source_of(clan), name=clan.bane or clan.name)
    for trait, dots in sheet.traits.items():
        for entry in _entries_for(rules, trait, dots):
            if not (entry and (entry.modifiers or entry.outcomes)):
                continue
            if not isinstance(entry, Power):
                found[trait] = source_of(entry, dots)
            elif source := _of_known_power(entry):
                found[f"power:{entry.slug}"] = source
    return [found[key] for key in sorted(found)]  # a database may store the traits in any order


def of_gear(rules: Rules, state: State, wielded: Collection[str]) -> Iterator[Source]:
    if state.transformed:
        return
    held = [rules.gear[slug] for slug in sorted({*state.worn} - {*wielded})]
    best = max(held, key=lambda x: x.armour, default=None)  # armour does not stack
    for gear in held:
        if gear.attacks:
            yield Source(gear.slug, gear.name, [x for x in gear.modifiers if x.changes in READIED])
        elif gear is best or not gear.armour:
            yield source_of(gear)


def conditions_of(state: State) -> set[str]:
    """With those that follow from her trackers."""
    held = {*state.conditions}
    if state.counters.get("willpower") == 0:
        held.add("impaired")
    if state.counters.get("hunger") == 0:
        held.add("hunger-0")
    return held

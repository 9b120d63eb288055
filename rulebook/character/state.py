"""How a character stands, and every source of modifiers and outcomes that she has."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from rulebook.character.sheet import Sheet, kind_of, slug_of
from rulebook.rulesets.catalogue import Listing, Power
from rulebook.rulesets.modifiers import Modifier, Outcome
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class Source:
    slug: str
    name: str
    modifiers: Sequence[Modifier] = ()
    outcomes: Sequence[Outcome] = ()
    rating: int = 1  # of a merit or a Discipline
    effect: Hashable = None  # the id of the effect that it is
    secret: bool = False  # from her

    @cached_property
    def figures(self) -> frozenset[str]:
        """Those that it may change."""
        return frozenset(x.changes for x in self.modifiers)


@dataclass(frozen=True)
class State:
    """All that is not on her sheet. It is the truth, or else as much of it as she knows."""

    counters: Mapping[str, int] = field(default_factory=dict)  # as they are stored
    conditions: Collection[str] = ()
    effects: Sequence[Source] = ()  # the part of each that falls on her
    worn: Collection[str] = ()  # gear that she wears, or has ready
    transformed: bool = False
    attacks_faced: int = 0  # in this turn of a combat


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


def _of_trait(entry: Listing, trait: str, dots: int) -> Source:
    """Defensive Combat (Brawl) lets no other Skill stand in."""
    named = [x for x in entry.modifiers if x.changes == "stand-in" and trait.endswith(x.dots)]
    others = [x for x in entry.modifiers if x.changes != "stand-in"]
    source = source_of(entry, dots)
    return replace(source, modifiers=[*named, *others]) if named else source


def of_sheet(rules: Rules, sheet: Sheet) -> Sequence[Source]:
    clan = sheet.clan if sheet.creature == "vampire" else ""
    return _of_clan_and_traits(rules, clan, tuple(sheet.traits.items()))


@lru_cache(64)  # every figure of a character's asks again
def _of_clan_and_traits(
    rules: Rules, clan_slug: str, traits: tuple[tuple[str, int], ...]
) -> Sequence[Source]:
    found = {}
    if clan := rules.clans.get(clan_slug):
        found["clan"] = replace(source_of(clan), name=clan.bane or clan.name)
    for trait, dots in traits:
        for entry in _entries_for(rules, trait, dots):
            if not (entry and (entry.modifiers or entry.outcomes)):
                continue
            if not isinstance(entry, Power):
                found[trait] = _of_trait(entry, trait, dots)
            elif source := _of_known_power(entry):
                found[f"power:{entry.slug}"] = source
    return tuple(found[key] for key in sorted(found))  # a database may store traits in any order


def _counts_while_ready(modifier: Modifier) -> bool:
    """Of a weapon that is only in her hand."""
    guards = ("initiative", "defence", "other-pool")
    return modifier.changes in guards or "attack" in modifier.unless


def of_gear(rules: Rules, state: State, wielded: Collection[str]) -> Iterator[Source]:
    if state.transformed:
        return
    held = [rules.gear[slug] for slug in sorted({*state.worn} - {*wielded})]
    best = max(held, key=lambda x: x.armour, default=None)  # armour does not stack
    for gear in held:
        if gear.attacks:
            yield Source(gear.slug, gear.name, [*filter(_counts_while_ready, gear.modifiers)])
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

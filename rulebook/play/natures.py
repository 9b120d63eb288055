"""What a power does, as far as the general rules care, and which powers oppose which."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Literal

from rulebook.core.value import Value
from rulebook.rulesets.catalogue import Mark, Power
from rulebook.rulesets.rules import Rules, load, read_data


class Nature(Value):
    powers: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    own_powers_of: tuple[str, ...] = ()  # a chronicle's own powers take after their Discipline


class Opposition(Value):
    between: tuple[str, str]
    meet: Literal["on-target", "in-scene"]
    exclusive: bool = False  # only one can endure; otherwise the first sees through the second


@cache
def natures(ruleset: str) -> dict[str, Nature]:
    return {name: Nature(**fields) for name, fields in read_data(f"{ruleset}/natures").items()}


@cache
def oppositions() -> list[Opposition]:
    return [Opposition(**fields) for fields in read_data("oppositions")["opposition"]]


def natures_of(rules: Rules, power: Power) -> list[str]:
    """From the chronicle's entry, or else the shipped data. Some marks imply a nature."""
    own = power.slug not in load(rules.ruleset.slug).powers

    def has(name: str, nature: Nature) -> bool:
        if power.natures is not None:
            return name in power.natures
        return power.slug in nature.powers or (own and power.discipline in nature.own_powers_of)

    return [
        name
        for name, nature in natures(rules.ruleset.slug).items()
        if has(name, nature) or set(power.marks) & set(nature.marks)
    ]


def opposing(own: Collection[str]) -> Iterator[tuple[Opposition, str]]:
    """What a power of these natures clashes with when it is used, and where."""
    for opposition in oppositions():
        first, second = opposition.between
        if first in own:
            yield opposition, second
        elif second in own and opposition.meet == "in-scene":
            yield opposition, first


def is_exclusive(one: Collection[str], other: Collection[str]) -> bool:
    return any(opposition.exclusive and rival in other for opposition, rival in opposing(one))


def is_veil(own: Collection[str]) -> bool:
    """A veil hides or falsifies something. Whoever wins a clash against it sees through it."""
    return any(not x.exclusive and x.between[1] in own for x in oppositions())


def sees_through(seer: Collection[str], veil: Collection[str]) -> bool:
    return any(
        not x.exclusive and x.between[0] in seer and x.between[1] in veil for x in oppositions()
    )


def opposes(one: Collection[str], other: Collection[str]) -> bool:
    return is_exclusive(one, other) or sees_through(one, other) or sees_through(other, one)


def meets_in_scene(own: Collection[str]) -> bool:
    return any(opposition.meet == "in-scene" for opposition, _rival in opposing(own))


def only_one_endures(one: Collection[str], other: Collection[str], rivals: bool) -> bool:
    """`rivals` is whether two users have put them on the same victim."""
    return rivals and is_exclusive(one, other)


def losers_fate(
    winner: Collection[str] | None, loser: Collection[str], rivals: bool
) -> Literal["ends", "pierced", "stands"]:
    """A power that loses a clash fails in that conflict alone, unless only one can endure.

    `winner` is None for a power of which nothing is known but that a storyteller set it against
    the loser.
    """
    if winner is None:
        return "pierced" if is_veil(loser) else "stands"
    if only_one_endures(winner, loser, rivals):
        return "ends"
    return "pierced" if sees_through(winner, loser) else "stands"

"""Which effects clash. `natures` says which kinds oppose; this adds who has put them on whom."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from rulebook.play.natures import is_veil, meets_in_scene, only_one_endures, opposing, sees_through


@dataclass(frozen=True)
class PowerAtWork:
    """A running effect, or a use that leaves none. Any value will do to name a character."""

    user: Hashable
    target: Hashable
    natures: tuple[str, ...]
    id: Hashable = None  # of the effect
    suspended: bool = False  # by a later use of the same power


@dataclass(frozen=True)
class Meeting:
    """One clash, between a power and these."""

    rivals: tuple[PowerAtWork, ...]
    exclusive: bool  # only one can endure


def are_rivals(one: PowerAtWork, other: PowerAtWork) -> bool:
    """Whether two users have put them on the same victim."""
    return one.target == other.target and one.user != other.user


def compete(one: PowerAtWork, other: PowerAtWork) -> bool:
    return only_one_endures(one.natures, other.natures, are_rivals(one, other))


def _one_for_each_user(rivals: Sequence[PowerAtWork]) -> tuple[PowerAtWork, ...]:
    """The effect that the new power pushed aside, or else that user's latest."""
    chosen = {}
    for rival in sorted(rivals, key=lambda x: x.suspended):
        if rival.user != rival.target:
            chosen[rival.user] = rival
    return tuple(chosen.values())


def meetings(
    power: PowerAtWork, running: Sequence[PowerAtWork], in_scene: Collection[Hashable]
) -> Iterator[Meeting]:
    """The clashes that a power brings about. `running` is in the order that they began."""
    others = [x for x in running if x.user != power.user]
    for opposition, nature in opposing(power.natures):
        reached = {power.target} if opposition.meet == "on-target" else set(in_scene)
        reached.discard(power.user)
        rivals = [x for x in others if x.target in reached and nature in x.natures]
        if not opposition.exclusive:
            for rival in rivals:
                yield Meeting((rival,), exclusive=False)
        elif contenders := _one_for_each_user(rivals):
            yield Meeting(contenders, exclusive=True)


def brought_into_scene(natures: Collection[str]) -> list[str]:
    """Those of an effect's natures that can clash when its bearer merely walks in."""
    return [
        nature
        for nature in natures
        if all(opposition.meet == "in-scene" for opposition, _rival in opposing([nature]))
    ]


def sense_meets(seer: Hashable, sense: Collection[str], veil: PowerAtWork) -> bool:
    """Whether an always-on sense clashes with a veil in its scene."""
    if seer in (veil.user, veil.target):
        return False
    return meets_in_scene(veil.natures) and sees_through(sense, veil.natures)


def effect_at_stake(
    own: Sequence[PowerAtWork], everybodys: Sequence[PowerAtWork]
) -> PowerAtWork | None:
    """Which of a contestant's effects a clash is about, where she has named only the power."""
    for effect in own:
        if any(compete(effect, other) for other in everybodys):
            return effect
    veils = sorted((x for x in own if is_veil(x.natures)), key=lambda x: x.target != x.user)
    # Among several altered memories, a guess could reveal a secret.
    if len(veils) == 1 or (veils and meets_in_scene(veils[0].natures)):
        return veils[0]
    return None
